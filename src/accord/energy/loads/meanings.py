"""What a heading says that its column measures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from accord.energy.loads.options import USES
from accord.energy.loads.units import unit_in_name
from accord.energy.loads.vocabulary import Word, concepts, plain, spelled_out, words

FLOWS = ("export", "import", "battery", "generation", "net")
"""In the order in which they decide: "Solar export" is export."""

_NO_LOAD = {
    "fuel": "fuel or heat",
    "reactive": "reactive or apparent power",
    "price": "a price",
    "derived": "a calculated figure",
    "aggregate": "a sum over a longer time",
    "extreme": "a maximum or minimum",
    "measurement": "another kind of measurement",
}
_FOREIGN_UNIT = re.compile(
    r"btu|°|%|[(\[](?:[cfval]|deg.?[cf]?)[)\]]|(?<![a-z])(?:m|ft)3(?!\d)|cubic|(?<![a-z])"
    r"(?:therms?|tons?|lit(?:re|er)s?|gal(?:lons?)?|[cm]cf|kg"
    r"|gpm|cfm|hz|[hk]?pa|psi|ppm|deg.?[cf])(?![a-z])"
)
# "Variable speed" in "Variable speed fans" is a kind of fan, not a measurement.
_KIND_OF_DEVICE = re.compile(
    r"(?:variable|constant|fixed|two|multi|high|medium|low).?"
    r"(?:speed|pressure|voltage|frequency|temp(?:erature)?)(?![a-z])",
    re.IGNORECASE,
)
_NAMES_NOTHING = {"filler", "time", "start", "end", "meter", "register", "consumption", "total"}


class Meaning(NamedTuple):
    role: str | None
    """A use, a flow, "total" or "ignore". None where the heading does not say."""
    reason: str = ""
    """Why it is ignored, or may have to be."""
    label: tuple[str, ...] = ()
    """The words that are the column's own, such as a building's name."""
    subject: tuple[str, ...] = ()
    """The words that tell it from another column of its role: tariff, phase or use."""


def unit_of(heading: str) -> str | None:
    return unit_in_name(heading) or unit_in_name(spelled_out(heading))


def has_foreign_unit(heading: str) -> bool:
    return not unit_of(heading) and _FOREIGN_UNIT.search(plain(heading)) is not None


def meaning_of(heading: str) -> Meaning:
    if has_foreign_unit(heading):
        return Meaning("ignore", "not in a unit of electric load")
    if concepts(rest := _KIND_OF_DEVICE.sub(" ", heading)) & {*USES, "motor"}:
        heading = rest
    found, has_unit = concepts(heading), unit_of(heading) is not None
    named = [word for word in words(heading) if not word.concepts or word.concepts - _NAMES_NOTHING]
    if has_unit and named and "motor" in named[-1].concepts:
        return Meaning("hvac", subject=tuple(word.text for word in named))
    for topic, reason in _NO_LOAD.items():
        if topic in found:
            return Meaning("ignore" if _is_about(topic, heading) else None, reason)
    if not has_unit and _describes_row(heading):
        return Meaning("ignore", "not a load")
    if "negation" in found or ("joining" in found and found & {*FLOWS, *USES}):
        return Meaning(None, "a sum or a difference")

    # Beside a tariff, a digit or a letter says which one.
    label = tuple(
        word.text
        for word in named
        if not word.concepts
        and not ("tariff" in found and (len(word.text) == 1 or word.text.isdigit()))
    )
    if "tariff" not in found and re.search(r"(?<=[ _-])A(?![a-zA-Z])|^A(?![a-zA-Z])", heading):
        label += ("a",)  # As a capital it is a name, as in "Building A".
    subject = tuple(word.text for word in named if word.concepts != {"net"})
    subject += label[-1:] * (label[-1:] == ("a",))
    role = _role(found, named, bool(label))
    if [word.text for word in named] == ["heat"] and "electric" not in heading.lower():
        return Meaning(None, _NO_LOAD["fuel"])  # The usual name of a heat meter.
    is_mixed = role is None and bool(found & {*USES, *FLOWS, "device"})
    return Meaning(role, "more than one thing" * is_mixed, label, subject)


def _role(found: frozenset[str], named: Sequence[Word], has_label: bool) -> str | None:
    if {"import", "export"} <= found:
        return "net"
    if flow := next((flow for flow in FLOWS if flow in found), None):
        # "Solar consumed" is the part of the load that the panels cover.
        is_used = any(w.concepts & {*USES} and w.text != "ac" for w in named)
        return None if flow == "generation" and (is_used or "consumption" in found) else flow
    uses = {use for use in USES if use in found} | ({"hvac"} if "motor" in found else set())
    if "device" in found:
        if any(word.text.startswith("generator") for word in named):
            return None
        uses.add("hvac")
    if uses in ({"hvac", "equipment"}, {"hvac", "other"}):
        return "other" if "other" in uses else "hvac"
    if uses:
        return uses.pop() if len(uses) == 1 else None
    return "total" if not has_label or found & {"total", "consumption"} else None


def _is_about(topic: str, heading: str) -> bool:
    """Whether the topic is what the heading names: "Kitchen gas" is gas, "Gas oven" an oven."""
    found, every = concepts(heading), words(heading)
    if topic == "fuel" and (found & {"negation", "joining"} or "electri" in heading.lower()):
        return False
    if topic in ("reactive", "derived") or not (topic == "fuel" or unit_of(heading)):
        return True
    last = max(index for index, word in enumerate(every) if topic in word.concepts)
    for word in every[last + 1 :]:
        if word.text == "|":
            break
        if word.concepts & {"device", "motor"} or not (word.concepts or len(word.text) == 1):
            return False
    return True


def _describes_row(heading: str) -> bool:
    """Whether it names a status or a part of the date, and nothing that is measured."""
    found = concepts(heading)
    if "status" in found:
        return True
    is_time = all(word.concepts & {"time", "start", "end"} for word in words(heading))
    return "time" in found and is_time
