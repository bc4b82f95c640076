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
from accord.energy.loads.source import Source, column_option
from accord.energy.loads.units import bare_name
from accord.energy.loads.vocabulary import concepts

_WHOLE = (None, "total", "import", "net")


def by_building(
    channels: Sequence[Channel], hours: Ints, source: Source
) -> dict[str, list[Channel]]:
    """By name. A file with one building gives it none."""
    meters = defaultdict(list)
    for channel in channels:
        meters[channel.meter].append(channel)
    if len(meters) > 1:
        source.note(f"The rows name {len(meters)} meters, and each is a building.")
        return {name or "unnamed": _without_shared_words(own) for name, own in meters.items()}
    channels = _without_shared_words(channels)
    apart = {_name([each]): [each] for each in channels if each.chosen == "building"}
    rest = [each for each in channels if each.chosen != "building"]
    groups = defaultdict(list)
    for channel in rest:
        groups[channel.meaning.label].append(channel)
    if not _are_buildings(groups):
        return {**({_name(rest) if apart else "": rest} if rest else {}), **apart}
    named = {_name(group): group for group in groups.values()}
    if len(named) < len(groups):
        named = {group[0].name: group for group in groups.values()}
    _drop_sum(named, source)
    _check_alike(named, hours, source)
    source.note(f"The columns name {len(named) + len(apart)} buildings.")
    return {
        name: [replace(each, has_unit=True) for each in group] for name, group in named.items()
    } | apart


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


def _are_buildings(groups: dict[tuple[str, ...], list[Channel]]) -> bool:
    """Whether each label has a whole load of its own, and all are of one sort."""
    sorts = []
    for label, group in groups.items():
        whole = [each for each in group if each.role in _WHOLE and not each.meaning.reason]
        if all(each.role == "generation" for each in group):
            continue  # Panels with their own meter.
        if not label or not whole or any(each.chosen not in (None, "register") for each in whole):
            return False
        is_main = any(each.says_total or each.role in ("import", "net") for each in whole)
        if is_main and max(map(len, label)) == 1 and "meter" not in concepts(whole[0].name):
            return False  # "Import 1" and "Mains A" are a tariff and a phase.
        sorts.append(is_main)
    return len(sorts) > 1 and len(set(sorts)) == 1


def _name(group: Sequence[Channel]) -> str:
    """The words that all its columns' names share, without the unit."""
    names = [bare_name(channel.name).replace("_", " ").split() for channel in group]
    shared = [word for word in names[0] if all(word in name for name in names)]
    return bare_name(group[0].name) if len(group) == 1 else " ".join(shared or names[0])


def agree(first: Floats, second: Floats) -> bool:
    """Whether two series measure the same, apart from rounding."""
    both = ~np.isnan(first + second)
    apart, size = np.abs(first - second)[both].sum(), np.abs(first[both]).sum()
    return bool(both.any() and apart <= 0.02 * size)


def follows_sun(kw: Floats, hours: Ints) -> bool:
    """Whether it is nothing in the same five hours of every day, and something at other times."""
    by_hour = np.bincount(hours, np.nan_to_num(np.abs(kw)), 24)
    # The hours are not fixed, since the stamps may be in UTC.
    nights = np.convolve(np.tile(by_hour, 2), np.ones(5), "valid")
    return bool(by_hour.any() and nights.min() <= 0.001 * by_hour.sum())


def alternate(first: Floats, second: Floats) -> bool:
    """Whether one is mostly nothing while the other is something, as import and export are."""
    first, second = np.nan_to_num(np.abs(first)), np.nan_to_num(np.abs(second))
    least = min(first.sum(), second.sum())
    return bool(least > 0 and np.minimum(first, second).sum() < 0.1 * least)


def _drop_sum(named: dict[str, list[Channel]], source: Source) -> None:
    if len(named) > 2 and all(len(group) == 1 for group in named.values()):
        every = np.sum([group[0].kw for group in named.values()], axis=0)
        for name, (channel,) in named.items():
            # A flat load may be the sum of two others by chance.
            if np.nanstd(channel.kw) and _equal(2 * channel.kw, every):
                source.note(f"Ignored {quote(channel.name)}: it adds up the other columns.")
                del named[name]
                return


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
