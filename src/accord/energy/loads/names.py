"""What a column's heading says that it measures."""

import re
from typing import NamedTuple

from accord.energy.loads.options import Role
from accord.energy.loads.table import Column
from accord.energy.loads.units import unit_in_name, without_unit


def _any_of(fragments: str, words: str = "") -> re.Pattern[str]:
    """Fragments match anywhere, as in INTERIORLIGHTS. Short words must stand alone."""
    alone = [rf"(?<![a-z]){word}(?![a-z])" for word in words.split()]
    return re.compile("|".join([*fragments.split(), *alone]))


_OTHER_FUEL = _any_of(
    r"(?<!ve)gas(?![a-z]) naturalgas propane diesel fuel district steam btu", "oil therms?"
)
_NEVER_LOADS = {
    "not electricity": _any_of(
        rf"{_OTHER_FUEL.pattern} thermal kwh?th energytransfer \[m[3³] \(m[3³]", "tons?"
    ),
    "not per interval": _any_of("monthly daily weekly annual runperiod"),
    "not real power": _any_of(
        r"reactive apparent kva (?<![a-z])k.va power.?factor", "pf m?varh? mvah?"
    ),
    "a price": _any_of(r"price costs?(?![a-z]) [$€£¢] /.?[km]wh per.[km]wh", "usd eur gbp"),
    "an intensity": _any_of(r"/.?(?:m[2²]|ft[2²]|sq) intensity co2 carbon emission"),
    "generation": _any_of("export generat produced photovolt solar", "pv"),
}
# These two count only in a heading without a unit, so "Current demand (kW)" is a load.
_MEASUREMENTS = _any_of(
    r"temp humidit ° % degree bulb weather irradian setpoint voltage frequency occupan status "
    r"quality flag speed pressure account serial number [(\[][cfva][)\]]",
    "id mode rh oat volts? amps? hz deg[cf]?",
)
_SELDOM_LOADS = _any_of(
    "current estimat tariff holiday week duration offset daylight unnamed",
    "no nr num row index year month day hour minute dst zone period rate wind",
)
_WATER_HEATING = _any_of(r"water.?heat hot.?water watersystems", "dhw")
_USES: dict[Role, re.Pattern[str]] = {
    "hvac": _any_of(
        r"hvac cool heat ventil chiller boiler air.?con air.?hand humidif pump klima",
        r"fans? ahu rtu a/?c",
    ),
    "lights": _any_of("(?<!f)(?<!day)light beleuchtung", "lamps? ltg licht"),
    "equipment": _any_of(r"equip plug appliance receptacle socket outlet small.?power"),
    "other": _any_of("other misc refrigerat elevator", "lifts? rest"),
}
_NEGATED = _any_of("exclud without", "non excl minus")
_TOTAL = _any_of("total facility whole gesamt", "sum mains?")
_GENERAL = _any_of(
    "electric(?:ity|al)? consumption consumed demand usage power energy load value reading "
    "import(?:ed)? delivered building meter(?:ed)? active average hourly timestep interval "
    "verbrauch leistung",
    r"elec uses? site grid net real avg mean in of per all grand wert \d+.?min(?:utes?)?",
)
_IDENTIFIERS = {"meter", "building", "site", "facility"}
_REGISTER = _any_of("cumul register odometer counter zählerstand", "cum")


class Meaning(NamedTuple):
    """A role of None is unknown. `reason` says why a column is ignored."""

    role: Role | None
    reason: str = ""


def meaning_of(column: Column) -> Meaning:
    heading = column.heading.lower()
    if _OTHER_FUEL.search(column.group.lower()):
        return Meaning("ignore", "not electricity")
    for reason, pattern in _NEVER_LOADS.items():
        if pattern.search(heading):
            return Meaning("ignore", reason)
    if _WATER_HEATING.search(heading):
        return Meaning("other")
    uses = [use for use, pattern in _USES.items() if pattern.search(heading)]
    if uses == ["hvac", "equipment"] and not re.search(r"and|[&+]", heading):
        uses = ["hvac"]
    if unit_in_name(heading) is None:
        if _MEASUREMENTS.search(heading):
            return Meaning("ignore", "not a load")
        if _SELDOM_LOADS.search(heading):
            # "Lights zone 1" is a load and "Heat index" is not; only the user can tell.
            rest = _SELDOM_LOADS.sub(" ", heading)
            may_be_load = uses or _TOTAL.search(rest) or _GENERAL.search(rest)
            return Meaning(None) if may_be_load else Meaning("ignore", "not a load")
    if len(uses) > 1 or _NEGATED.search(heading):
        return Meaning(None)
    if uses:
        return Meaning(uses[0])
    # "Kitchen total" may be the total of only a part.
    return Meaning(None if _TOTAL.sub("", subject(column)).strip() else "total")


def subject(column: Column) -> str:
    """The heading without its unit and general words: "hvac" for "HVAC demand (kW)"."""
    words = _GENERAL.sub(" ", _REGISTER.sub(" ", without_unit(column.heading)))
    return " ".join(re.findall(r"[^\W_]+", words))


def says_total(column: Column) -> bool:
    return _TOTAL.search(column.name.lower()) is not None


def says_register(column: Column) -> bool:
    return _REGISTER.search(column.name.lower()) is not None


def may_identify(column: Column) -> bool:
    """Whether the heading would also suit the number of a meter or a building."""
    return unit_in_name(column.heading) is None and column.name.lower() in _IDENTIFIERS
