"""Units of power and energy, and how files name them."""

import re
from collections.abc import Iterable

_KW = {"W": 1e-3, "kW": 1.0, "MW": 1e3, "GW": 1e6}
_KWH = {
    **{f"{unit}h": size for unit, size in _KW.items()},
    **{"J": 1 / 3.6e6, "kJ": 1 / 3.6e3, "MJ": 1 / 3.6, "GJ": 1e3 / 3.6},
}
UNITS = {unit.lower(): unit for unit in (*_KW, *_KWH)}

# A lone W or J is a unit only in brackets, after "in" or "unit", or at the end of a name.
_PREFIXED = r"kwh?(?=s?(?![a-z]))|(?<![a-z])(?:[mg]wh?|wh|[kmg]j)(?![a-z])"
_INTRODUCED = r"(?<=[(\[])[wj](?=[)\]])|(?:(?<=\bin )|(?<=unit )|(?<=units ))[wj]\b"
_IN_NAME = re.compile(rf"{_PREFIXED}|{_INTRODUCED}|(?<![a-z0-9])[wj]$")
_IN_TITLE = re.compile(rf"{_PREFIXED}|{_INTRODUCED}")
# "Peak: 450 kW" and "Price per kWh" say nothing about the readings.
_QUANTITY = re.compile(rf"(?:\d|/|\bper) ?(?:{_PREFIXED})|(?:{_PREFIXED})[)\]]? [\d.,]+$")
_SPELLED = re.compile(
    r"(?<![a-z])"
    r"(?:(?:(k)(?:ilo)?|(m)ega|(g)iga)[ _-]?)?(?:(w)att(?:[ _-]?(h)our)?|(j)oule)s?(?![a-z])"
)
_SPACED = re.compile(r"(?<![a-z])([kmg])[ _-]?(w|j)(?:[ ·._-]?(h))?(?![a-z])")
# A multiple of a unit. "Chiller 10 kW" names a chiller, so a small factor needs brackets or a sign.
_TIMES = r"(?:(?<![a-z])x|[*\N{MULTIPLICATION SIGN}])"
_FACTOR = r"(?:10 ?\^ ?-?\d|10[²³⁶]|1e[+-]?\d|1[,. ']?0[0,. ']*|0[.,]0*1)"
_UNIT = r"(?:[kmg]?(?:wh?|j))(?![a-z])"
_LARGE = r"(?:(?<![\d.,])(?:1[,. ']?|')?000s?|10 ?\^ ?\d|thousands?|millions?|tausend|tsd\.?)"
_SCALED = re.compile(
    rf"(?:(?:[(\[]|\bin |\bunits?:? ) ?{_FACTOR}|{_LARGE}|{_TIMES} ?[\d.,]+|[\d.,]+ ?{_TIMES})"
    rf"(?: of)?[ _(\[]*{_UNIT}"
    rf"|(?<![a-z]){_UNIT}[ _,()\[\]]*"
    rf"(?:{_TIMES} ?\d[\d.,^]*|/ ?{_FACTOR}(?![\d ]*[a-z\d])|(?:in )?{_LARGE}(?!\d))"
)


def is_power(unit: str) -> bool:
    return unit in _KW


def kwh_per_reading(unit: str, hours: float) -> float:
    """The energy that a reading of 1 stands for, over an interval of so many hours."""
    return _KW[unit] * hours if is_power(unit) else _KWH[unit]


def unit_in_name(name: str) -> str | None:
    """The unit in a column's name, such as `hvac_kw` or `Fans [J](Hourly)`."""
    found = _IN_NAME.findall(_abbreviate(name))
    return UNITS[found[-1]] if found else None


def without_unit(name: str) -> str:
    return _IN_NAME.sub(" ", _SCALED.sub(" ", _abbreviate(name)))


def bare_name(name: str) -> str:
    """A column's name as it is written, without a unit at either end."""
    return re.sub(rf"(?i)^[kmg]wh? |[ _(\[]+(?:{'|'.join(UNITS)})[)\]]?$", "", name)


def scales_unit(text: str) -> bool:
    """Whether the text gives a multiple of a unit, such as `(1000 kW)` or `kWh x 10`."""
    return _SCALED.search(_abbreviate(text)) is not None


def unit_in_title(lines: Iterable[str]) -> str | None:
    """The unit that the lines above the header give for the readings, if they give just one."""
    found = set()
    for line in lines:
        words = " ".join(_abbreviate(line).replace(":", " ").split())
        found.update(_IN_TITLE.findall(_QUANTITY.sub("", words)))
    return UNITS[found.pop()] if len(found) == 1 else None


def _abbreviate(text: str) -> str:
    """The text in lower case, with "kilowatt hours" and "k Wh" as "kwh", and "kWh/h" as "kw"."""
    short = text.lower().strip()
    for spelling in (_SPELLED, _SPACED):
        short = spelling.sub(lambda match: "".join(match.groups("")), short)
    return re.sub(r"wh ?/ ?h(?:our|r)?\b", "w", short)
