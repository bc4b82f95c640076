"""Which of a file's channels belong to which building."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.errors import quote
from accord.energy.loads.channels import Channel
from accord.energy.loads.meanings import Meaning
from accord.energy.loads.series import listed
from accord.energy.loads.shapes import follows_sun
from accord.energy.loads.source import Source, column_option
from accord.energy.loads.units import bare_name
from accord.energy.loads.vocabulary import concepts

_WHOLE = (None, "total", "import", "net")
_ALSO_A_PLACE = re.compile(r"produ\w+(?<!ed)")
_Groups = dict[tuple[str, ...], list[Channel]]
"""Channels by their label."""


def by_building(
    channels: Sequence[Channel], hours: Ints, source: Source
) -> dict[str, list[Channel]]:
    """By name. A file with one building gives it none."""
    meters = defaultdict(list)
    for channel in channels:
        meters[channel.meter].append(channel)
    if len(meters) > 1:
        source.note(f"The rows name {len(meters)} meters, and each is a building.")
        return {name or "unnamed": _as_named(own, hours) for name, own in meters.items()}
    channels = _as_named(channels, hours)
    named = {_name([each]): [each] for each in channels if each.chosen == "building"}
    rest = [each for each in channels if each.chosen != "building"]
    groups = defaultdict(list)
    for channel in rest:
        groups[channel.meaning.label].append(channel)
    if not named and len(groups.get((), [])) == 1 and _are_buildings(_labelled(groups)):
        others = np.sum([each.kw for group in _labelled(groups).values() for each in group], axis=0)
        if groups[()][0].role == "total" and _equal(groups[()][0].kw, others):
            source.note(f"Ignored {quote(groups.pop(())[0].name)}: it adds up the other columns.")
    if _are_buildings(groups):
        found = {_name(group): group for group in groups.values()}
        if len(found) < len(groups):
            found = {group[0].name: group for group in groups.values()}
        _check_alike(found, hours, source)
        named |= {name: [replace(c, has_unit=True) for c in own] for name, own in found.items()}
    elif rest:
        named[_name(rest) if named else ""] = rest
    if len(named) > 1:
        _drop_sum(named, source)
        source.note(f"The columns name {len(named)} buildings.")
    place = {channel.name: at for at, channel in enumerate(channels)}
    return dict(sorted(named.items(), key=lambda item: place[item[1][0].name]))


def _labelled(groups: _Groups) -> _Groups:
    return {label: group for label, group in groups.items() if label}


def _as_named(channels: Sequence[Channel], hours: Ints) -> list[Channel]:
    """With "Production" or "Export hall" as a building's name, if it runs all night."""
    is_paired = any(c.role in ("import", "total") and not c.meaning.label for c in channels)
    is_paired |= any(channel.role == "import" for channel in channels)

    def own(channel: Channel) -> Channel:
        role, _, label, subject = channel.meaning
        if role not in ("export", "generation") or channel.chosen not in (None, "building"):
            return channel
        is_ambiguous = label or channel.chosen or any(map(_ALSO_A_PLACE.fullmatch, subject))
        if not is_ambiguous or (is_paired and not channel.chosen) or follows_sun(channel.kw, hours):
            return channel
        is_bare = len(channels) == 1 and not (label or channel.meter or channel.chosen)
        return replace(channel, meaning=Meaning(None, role * is_bare, label or subject, subject))

    return _without_shared_words(list(map(own, channels)))


def _without_shared_words(channels: Sequence[Channel]) -> list[Channel]:
    """A word that is in every heading, such as a logger's name, tells no column from another."""
    shared = set.intersection(*(set(each.meaning.label) for each in channels))
    if len(channels) == 1:
        return list(channels)

    def own(meaning: Meaning) -> Meaning:
        label, subject = (tuple(w for w in each if w not in shared) for each in meaning[2:])
        is_general = meaning.role is None and not (label or meaning.reason)
        return Meaning("total" if is_general else meaning.role, meaning.reason, label, subject)

    return [replace(channel, meaning=own(channel.meaning)) for channel in channels]


def _are_buildings(groups: _Groups) -> bool:
    """Whether each label has a whole load of its own, and none is the main meter of the others."""
    loads = {k: own for k, own in groups.items() if any(c.role != "generation" for c in own)}
    # Among names that say nothing else, "Chiller plant" and "Sports facility" are names too.
    is_campus = sum(len(own) == 1 and own[0].role is None for own in loads.values()) > 1
    every = np.sum([own[0].kw for own in loads.values()], axis=0)
    sorts = []
    for label, group in loads.items():
        whole = [c for c in group if (c.role in _WHOLE or is_campus) and not c.meaning.reason]
        if not label or not whole or any(each.chosen not in (None, "register") for each in whole):
            return False
        if is_campus and any(each.role in ("export", "battery") for each in whole):
            return False
        is_main = any(each.says_total or each.role in ("import", "net") for each in whole)
        if is_main and max(map(len, label)) == 1 and "meter" not in concepts(whole[0].name):
            return False  # "Import 1" and "Mains A" are a tariff and a phase.
        if is_campus and whole[0].role == "total":
            is_main &= (2 * whole[0].kw < 0.99 * every).mean() < 0.1 and not _equal(
                2 * whole[0].kw, every
            )
        sorts.append(is_main)
    return len(sorts) > 1 and len(set(sorts)) == 1


def _name(group: Sequence[Channel]) -> str:
    """The words that all its columns' names share, without the unit."""
    names = [bare_name(channel.name).replace("_", " ").split() for channel in group]
    shared = [word for word in names[0] if all(word in name for name in names)]
    return bare_name(group[0].name) if len(group) == 1 else " ".join(shared or names[0])


def _drop_sum(named: dict[str, list[Channel]], source: Source) -> None:
    if len(named) < 3 or any(len(group) > 1 for group in named.values()):
        return
    every = np.sum([group[0].kw for group in named.values()], axis=0)
    for name, (channel,) in named.items():
        # A flat load may be the sum of two others by chance.
        if (channel.says_total or np.nanstd(channel.kw)) and _equal(2 * channel.kw, every):
            source.note(f"Ignored {quote(channel.name)}: it adds up the other columns.")
            del named[name]
            return
        if channel.says_total and not (channel.chosen or channel.meaning.label):
            source.ask(
                f"column {quote(channel.name)} may include the buildings beside it. Give "
                f"{column_option(channel.name, 'ignore')} if so, or else "
                f"{column_option(channel.name, 'building')}."
            )


def _equal(first: Floats, second: Floats) -> bool:
    return bool(np.nansum(np.abs(first - second)) <= 0.002 * np.nansum(np.abs(first)))


def _check_alike(named: dict[str, list[Channel]], hours: Ints, source: Source) -> None:
    """Headings in an unknown language may be one building's import, export and solar."""
    unknown = [group[0] for group in named.values() if len(group) == 1 and group[0].role is None]
    bare = [channel.name for channel in unknown if not channel.has_unit]
    # Names such as "North hall" and "North library", or "MT_001" and "MT_002", are of one family.
    families = Counter(re.split(r"[\W\d_]", name)[0] for name in bare)
    if bare and (len(bare) < 3 or min(families.values()) < 2):
        source.ask(
            f"nothing says that {listed(bare)} are electric loads. If each is a building's, give "
            "their --unit, such as --unit kWh. Leave out any other with --column NAME=ignore."
        )
    for channel in unknown:
        if follows_sun(channel.kw, hours):
            source.ask(
                f"column {quote(channel.name)} is nothing at night, as solar power is. Give "
                f"{column_option(channel.name, 'building')} if it is a building's load, or put "
                "generation or export in place of building."
            )
