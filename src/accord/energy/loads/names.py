"""What a column's heading says that it measures."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from accord.energy.loads import vocabulary as words
from accord.energy.loads.options import Role
from accord.energy.loads.table import Column
from accord.energy.loads.units import unit_in_name, without_unit

_IDENTIFIERS = {"meter", "building", "site", "facility"}
# EnergyPlus writes "Heating:Gas", and others "out.natural_gas.oven" or "Oven (gas)".
_FIELD_BREAK = re.compile(r"[:.()\[\]]")
_BRACKETED = re.compile(r"[(\[].*?[)\]]")


class Meaning(NamedTuple):
    """A role of None is unknown. `reason` says why a column is ignored, or may have to be."""

    role: Role | None
    reason: str = ""


def meaning_of(column: Column) -> Meaning:
    heading = column.heading.lower()
    has_unit = unit_in_name(heading) is not None
    if not has_unit and words.FOREIGN_UNIT.search(heading):
        return Meaning("ignore", "not in a unit of electric load")
    if (kind := words.DEVICE_KIND.search(heading)) and _uses_in(heading[kind.end() :]):
        heading = words.DEVICE_KIND.sub(" ", heading)
    if other := _other_topic(heading, column.group.lower(), has_unit):
        return other
    if words.WATER_HEATING.search(heading):
        return Meaning("other")
    uses = _uses_in(heading)
    if uses == ["hvac", "equipment"] and not re.search(r"and|[&+]", heading):
        uses = ["hvac"]
    if not has_unit and words.SELDOM_LOADS.search(heading):
        # "Lights zone 1" is a load and "Heat index" is not; only the user can tell.
        rest = words.SELDOM_LOADS.sub(" ", heading)
        may_be_load = uses or words.TOTAL.search(rest) or words.GENERAL.search(rest)
        return Meaning(None) if may_be_load else Meaning("ignore", "not a load")
    if len(uses) > 1 or words.NEGATED.search(heading):
        return Meaning(None)
    if subject(column) == "heat" and not words.ELECTRIC.search(heading):
        return Meaning(None, words.FUEL.reason)  # The usual name of a heat meter.
    if uses:
        return Meaning(uses[0])
    # "Kitchen total" may be the total of only a part.
    return Meaning(None if words.TOTAL.sub("", subject(column)).strip() else "total")


def _uses_in(heading: str) -> list[Role]:
    return [use for use, pattern in words.USE_WORDS.items() if pattern.search(heading)]


def _names_use(heading: str) -> bool:
    return bool(_uses_in(heading) or words.WATER_HEATING.search(heading))


def _other_topic(heading: str, group: str, has_unit: bool) -> Meaning | None:
    """Ignored if plainly no electric load, unknown if that is in doubt, and otherwise None."""
    if words.FUEL.words.search(group) and _is_about(words.FUEL, group, has_unit):
        return Meaning("ignore", words.FUEL.reason)
    topics = words.TOPICS if has_unit else (*words.TOPICS, words.MEASUREMENT)
    named = [topic for topic in topics if topic.words.search(heading)]
    for topic in topics:
        if topic.proof.search(heading):
            return Meaning("ignore", topic.reason)
    if has_unit and words.ENDS_IN_MOTOR.search(" ".join(_own_words(heading))):
        return None
    for topic in named:
        # "Solar thermal" is no load on either count.
        others = [other for other in named if other is not topic]
        if _is_about(topic, heading, has_unit, others):
            return Meaning("ignore", topic.reason)
    return Meaning(None, named[0].reason) if named else None


def _is_about(
    topic: words.Topic, heading: str, has_unit: bool, others: Sequence[words.Topic] = ()
) -> bool:
    """Whether the topic is what the heading names, and not a word that describes a load."""
    if words.NEGATED.search(heading) or words.JOINING.search(heading):
        return False
    if topic is words.FUEL:
        if words.ELECTRIC.search(heading):
            return False
        fields = [field for field in _FIELD_BREAK.split(heading) if topic.words.search(field)]
        if any(_names_only(field, [topic]) for field in fields):
            return True
    if not has_unit and topic.words.search(bare := _BRACKETED.sub(" ", heading)):
        heading = bare  # The brackets hold the topic's own unit.
    if others and "generator" in heading:
        return False  # A steam generator uses electricity, and a diesel generator makes it.
    if _names_only(heading, [topic, *others]):
        return True
    # The last word says what is measured: "Kitchen gas" is gas, and "Gas kitchen" a kitchen.
    if has_unit and topic is not words.FUEL and _names_use(heading):
        return False  # "Hot water generation (kW)"
    *_, after = topic.words.split(heading)
    return not _own_words(after) and not words.ALSO_DEVICES.search(heading)


def _names_only(text: str, topics: Sequence[words.Topic]) -> bool:
    for topic in topics:
        text = topic.words.sub(" ", text)
    for topic in topics:
        text = topic.companions.sub(" ", text)
    return not _own_words(text)


def _own_words(text: str) -> list[str]:
    """The words that name something: no units, general words, numbers or single letters."""
    rest = words.TOTAL.sub(" ", _without_general_words(text))
    return re.findall(r"[^\W\d_]{2,}", rest)


def _without_general_words(text: str) -> str:
    return words.GENERAL.sub(" ", words.REGISTER.sub(" ", without_unit(text)))


def subject(column: Column) -> str:
    """The heading without its unit and general words: "hvac" for "HVAC demand (kW)"."""
    return " ".join(re.findall(r"[^\W_]+", _without_general_words(column.heading)))


def may_stand_for_total(column: Column) -> bool:
    """Whether an unknown heading has an electric unit, says electricity, or is a mere label."""
    heading = column.heading.lower()
    is_label = set(_own_words(heading)) <= {"column", "channel", "current"}
    return (
        is_label or unit_in_name(heading) is not None or words.ELECTRIC.search(heading) is not None
    )


def names_use(column: Column) -> bool:
    return _names_use(column.heading.lower())


def says_total(column: Column) -> bool:
    return words.TOTAL.search(column.name.lower()) is not None


def says_register(column: Column) -> bool:
    return words.REGISTER.search(column.name.lower()) is not None


def may_identify(column: Column) -> bool:
    """Whether the heading would also suit the number of a meter or a building."""
    return unit_in_name(column.heading) is None and column.name.lower() in _IDENTIFIERS
