"""One building's channels as its net load by use, with nothing counted twice."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.errors import quote
from accord.energy.loads.channels import Channel
from accord.energy.loads.load import Kind, filled
from accord.energy.loads.options import USES
from accord.energy.loads.series import listed
from accord.energy.loads.shapes import agree, alternate, follows_sun, is_solar_shaped
from accord.energy.loads.source import Source, column_option
from accord.energy.loads.vocabulary import concepts

# Sub-meters that exceed the total by less than this are within metering error.
_TOLERATED_SHARE, _TOLERATED_KW = 0.02, 0.05
_TRUST = ("energy", "register", "power")
"""Of two columns for one load, the first kind counts: a kW column may hold peaks, not means."""


@dataclass(frozen=True, eq=False)
class Balance:
    kw: Floats
    """Indexed [stamp, use]. What no other use explains is in the last, so that is signed."""
    seconds: Ints
    net_kwh: float
    kind: Kind


def balance(channels: Sequence[Channel], hours: Ints, title: list[str], source: Source) -> Balance:
    roles = _by_role(channels, hours, title, source)
    added, taken = _terms(roles, hours, source)
    parts = [channel for use in USES for channel in roles[use]]
    used = [*added, *taken, *(each for each in parts if each not in added)]
    if len({int(each.seconds.max()) for each in used}) > 1:
        raise source.error(
            f"{listed([each.name for each in used])} have different intervals. Export them at one "
            "interval, or each in a file of its own and join the files with +."
        )
    _describe(added, taken, roles, [each for each in channels if each not in used], source)
    drawn, given = (_summed(side, source) for side in (added, taken))
    if added and taken:
        # A meter that is exporting may leave its import empty, and panels are silent at night.
        if taken[0].role == "export":
            drawn = np.where(np.isnan(drawn) & (given > 0), 0, drawn)
        if (np.isnan(given) & ~np.isnan(drawn)).any():
            source.note(f"An empty cell in {listed([each.name for each in taken])} counts as 0.")
        given = np.nan_to_num(given)
    kw = np.zeros((len(hours), len(USES)), order="F")
    for index, use in enumerate(USES[:-1]):
        for channel in roles[use]:
            kw[:, index] += np.nan_to_num(channel.kw)
    kw[:, -1] = drawn - given - kw[:, :-1].sum(axis=1)
    if roles["total"] and roles["total"][0] in added:
        _check_total(roles["total"][0], drawn, parts, source)
    net_kwh = sum(each.kwh for each in added) - sum(each.kwh for each in taken)
    return Balance(kw, used[0].seconds, net_kwh, _kind(added, taken))


def _kind(added: list[Channel], taken: list[Channel]) -> Kind:
    if not added:
        return "export" if taken[0].role == "export" else "generation"
    if taken or added[0].role == "net":
        return "net"
    return "import" if added[0].role == "import" else "use"


def _summed(channels: Sequence[Channel], source: Source) -> Floats:
    """Tariffs take turns, so an empty cell beside a filled one is 0. Any other is a gap."""
    if not channels:
        return np.zeros(1)
    kw = np.array([each.kw for each in channels])
    missing = np.isnan(kw)
    if missing.any() and len(kw) > 1 and ((~missing).sum(axis=0) > 1).mean() < 0.1:
        kw[missing & ~missing.all(axis=0)] = 0
    if len(kw) > 1:
        kw = np.array([filled(each, source.options.gaps) for each in kw])
    return np.asarray(kw.sum(axis=0))


def _by_role(
    channels: Sequence[Channel], hours: Ints, title: list[str], source: Source
) -> dict[str | None, list[Channel]]:
    roles: dict[str | None, list[Channel]] = defaultdict(list)
    has_main = any(each.says_total and each.role == "total" for each in channels)
    for channel in channels:
        role = channel.role
        if (
            has_main
            and role == "total"
            and channel.meaning.label
            and not (channel.says_total or channel.chosen)
        ):
            role = None  # "Oven consumption" beside the mains is a part of them, or another meter.
        if role in ("export", "generation") and _is_written_negative(channel, hours):
            channel = replace(channel, kw=-channel.kw, unplaced_kwh=-channel.unplaced_kwh)
        roles[role].append(channel)
    loads = [each for role in (None, "total", "import", "net", *USES) for each in roles[role]]
    if len(loads) == 1 and (only := loads[0]).role in (None, "total") and not only.chosen:
        is_sunlit = follows_sun(only.kw, hours)
        doubt = _doubt(title, is_sunlit)
        if (
            is_sunlit
            and "consumption" not in concepts(only.name)
            and is_solar_shaped(only.kw, hours)
        ):
            doubt = doubt or "solar power, by its shape"
        _check_lone(only, doubt, source)
        roles[None], roles["total"] = [], [only]
    for role in [each for each in roles if each not in (None, "add", "battery")]:
        roles[role] = _without_overlap(roles[role], role or "", source)
    return roles


def _is_written_negative(channel: Channel, hours: Ints) -> bool:
    """Some write what leaves a building with a minus. A signed export is positive at times."""
    kw = np.nan_to_num(channel.kw)
    is_negative = kw.max() <= -0.02 * kw.min()
    return bool(is_negative and (not channel.chosen or follows_sun(np.minimum(kw, 0), hours)))


def _doubt(title: list[str], is_like_solar: bool) -> str:
    """What else than a building's load the title says that the file holds, if anything."""
    # "Export" in a title is mostly the making of the file.
    lines = title if is_like_solar else [re.sub(r"(?i)\w*export\w*", "", line) for line in title]
    found = set().union(*(concepts(line) for line in lines if len(line.split()) < 7))
    if "fuel" in found:
        return "gas or heat, as the title says" * ("lectric" not in " ".join(title))
    flows = sorted(found & {"export", "generation"})
    is_mixed = found & {"consumption", "import"}
    return f"{flows[0]}, as the title says" if flows and not is_mixed else ""


def _check_lone(channel: Channel, title: str, source: Source) -> None:
    """A file's only load is its total, unless its heading or the title raises a doubt."""
    is_label = all(len(word) == 1 or word.isdigit() for word in channel.meaning.label)
    is_electric = channel.has_unit or is_label or channel.role or "lectric" in channel.name
    doubt = channel.meaning.reason or title
    if doubt or not is_electric:
        source.ask(
            f"column {quote(channel.name)} may not be a building's electric load"
            f"{f': it may be {doubt}' if doubt else ''}. Give "
            f"{column_option(channel.name, 'total')} if it is, or put export or generation in "
            "place of total."
        )


def _without_overlap(group: list[Channel], role: str, source: Source) -> list[Channel]:
    """The channels of one role, less any that repeat or add up the others."""
    if role == "total":
        # The plainest total counts: the one chosen, or else the one that says so.
        best = max(((bool(c.chosen), c.says_total) for c in group), default=None)
        group = [c for c in group if (bool(c.chosen), c.says_total) == best or c.meaning.subject]
    kept: list[Channel] = []
    for channel in sorted(group, key=lambda each: _TRUST.index(each.kind)):
        twin = next((each for each in kept if _same_subject(each, channel)), None)
        if twin is None or (channel.chosen and twin.chosen):
            kept.append(channel)
        elif not (~np.isnan(twin.kw + channel.kw)).any():  # The unit changes midway.
            kept[kept.index(twin)] = replace(twin, kw=np.fmax(twin.kw, channel.kw))
        elif channel.chosen:
            kept[kept.index(twin)] = channel
        elif twin.kind == channel.kind and not twin.chosen and not agree(twin.kw, channel.kw):
            source.ask(
                f"columns {quote(twin.name)} and {quote(channel.name)} may measure the same, and "
                f"they differ. Give {column_option(channel.name, 'ignore')}, the same for the "
                f"other, or {column_option(channel.name, 'add')} if it is a separate meter."
            )
    for whole in kept if len(kept) > 1 else []:
        is_general = (
            whole.says_total and not all(each.says_total for each in kept)
        ) or whole.meaning.subject in ((), ("hvac",))
        is_general |= role not in USES and len(whole.meaning.subject) < min(
            len(each.meaning.subject) for each in kept if each is not whole
        )
        rest = np.nansum([each.kw for each in kept if each is not whole], axis=0)
        if not is_general or whole.chosen:
            continue
        if agree(whole.kw, rest) or (whole.says_total and not whole.meaning.subject):
            return [whole]
        if not (whole.kw < 0.99 * rest).any() and rest.any():
            source.ask(
                f"column {quote(whole.name)} may include the other {role} columns. Give "
                f"{column_option(whole.name, role if role != 'net' else 'import')} to add it to "
                "the rest, or --column NAME=ignore for each column that is counted twice."
            )
    return kept


def _same_subject(first: Channel, second: Channel) -> bool:
    one, other = set(first.meaning.subject), set(second.meaning.subject)
    if first.role in USES:
        return one == other
    # "Import" and "Purchased" are one thing in two words, but tariffs and phases are not.
    return first.meaning.label == second.meaning.label and _qualifiers(one) == _qualifiers(other)


def _qualifiers(subject: set[str]) -> set[str]:
    return {word for word in subject if not concepts(word) & {"import", "export"}}


def _terms(
    roles: dict[str | None, list[Channel]], hours: Ints, source: Source
) -> tuple[list[Channel], list[Channel]]:
    """The channels to add and to take away, from those nearest to the connection."""
    total, exports, solar = roles["total"], roles["export"], roles["generation"]
    drawn, net = roles["import"], roles["net"]
    if net and exports and not drawn and not (_sum(net) < 0).any():
        drawn, net = net, []
    if drawn and exports:
        added, taken = drawn, exports
    elif net:
        added, taken = net, []
    elif drawn and total and solar and agree(np.maximum(_sum(total) - _sum(solar), 0), _sum(drawn)):
        added, taken = total, solar
    elif drawn:
        added, taken = drawn, []
        if solar and not total and not solar[0].chosen and alternate(_sum(drawn), _sum(solar)):
            taken = solar  # A grid operator's word for what it receives.
    else:
        added = total or [each for use in USES for each in roles[use]]
        taken = solar or exports
        if (
            added
            and solar
            and exports
            and _is_at_the_meter(_sum(added), _sum(solar), _sum(exports))
        ):
            taken = exports
    is_metered = added is drawn or added is net or (taken is exports and bool(exports))
    for channel in roles["battery"] if not is_metered else []:
        source.ask(
            f"column {quote(channel.name)} is a battery's, and no column gives the flow at the "
            f"meter. Give {column_option(channel.name, 'add')} for what it charges, "
            f"{column_option(channel.name, 'generation')} for what it gives, or ignore."
        )
    if added and not taken and not added[0].chosen:
        _check_sign(added[0], _sum(added), hours, source)
    unknown = [each for each in roles[None] if not _is_covered(each, added, taken, roles, hours)]
    for channel in unknown:
        _ask_role(channel, bool(total or drawn or net), source)
    if len(unknown) > 1 and len(added) == 1:
        apart = column_option(added[0].name, "building")
        source.ask(f"If instead each column is a building of its own, give only {apart}.")
    return [*added, *roles["add"]] or ([] if taken else roles[None] + roles["battery"]), taken


def _sum(channels: Sequence[Channel]) -> Floats:
    return np.asarray(np.nansum([channel.kw for channel in channels], axis=0))


def _is_at_the_meter(load: Floats, solar: Floats, export: Floats) -> bool:
    """Whether "consumption" is what the grid supplies, and so nothing while the site exports."""
    exporting = export > 0
    return bool(load[exporting].sum() < np.abs(load - solar + export)[exporting].sum())


def _check_sign(channel: Channel, kw: Floats, hours: Ints, source: Source) -> None:
    night = kw[hours < 4]
    if (
        len(night)
        and (night < 0).mean() > 0.9
        and kw[(hours > 10) & (hours < 15)].sum() > night.sum()
    ):
        source.ask(
            f"column {quote(channel.name)} is negative at night, so it may count export as "
            f"positive. Give {column_option(channel.name, 'export')} if so, or "
            f"{column_option(channel.name, 'import')} if the site exports at night."
        )


def _is_covered(
    unknown: Channel,
    added: list[Channel],
    taken: list[Channel],
    roles: dict[str | None, list[Channel]],
    hours: Ints,
) -> bool:
    """Whether a column of unknown meaning cannot change the load at the connection."""
    if not added or not np.nan_to_num(unknown.kw).any():
        return bool(added)
    whole, is_grid = _sum(added), added[0].role in ("import", "net")
    if added[0].role == "net" or (is_grid and (taken or (whole < 0).any())):
        return True
    if all(roles[role] for role in ("total", *USES[:-1])):
        return True
    is_plain = all(len(word) == 1 for each in added for word in each.meaning.label)
    if (follows_sun(unknown.kw, hours) and not taken) or alternate(unknown.kw, whole):
        return False
    if not (is_grid or (added[0].role == "total" and is_plain)):
        return False
    parts = _sum([each for each in roles[None] if each.has_unit == unknown.has_unit])
    fits = (parts > whole * (1 + _TOLERATED_SHARE) + _TOLERATED_KW).mean() < 0.01
    is_main = is_grid or added[0].says_total
    return bool((fits and is_main) or (added[0].has_unit and not unknown.has_unit))


def _ask_role(channel: Channel, has_total: bool, source: Source) -> None:
    doubt = (
        f"it may be {channel.meaning.reason}" if channel.meaning.reason else "of what is unclear"
    )
    inside = "the total includes it" if has_total else "it is a part of this building's load"
    separate = f"{column_option(channel.name, 'add')} if it is a separate meter, " * has_total
    source.ask(
        f"column {quote(channel.name)} holds numbers, but {doubt}. Give "
        f"{column_option(channel.name, 'other')} if {inside}, {separate}or in place of other one "
        "of: total, hvac, lights, equipment, import, export, generation, building, ignore."
    )


def _check_total(total: Channel, kw: Floats, parts: Sequence[Channel], source: Source) -> None:
    if not parts:
        return
    least = _sum(parts) * (1 - _TOLERATED_SHARE) - _TOLERATED_KW
    if (short := kw < least).any():
        fault = f"the total {quote(total.name)} is below its parts in {short.sum():,} intervals"
        if short.mean() > 0.01 and not total.chosen:
            source.ask(
                f"{fault}. Check the units. Give {column_option(total.name, 'total')} if it is "
                f"right, {column_option(total.name, 'add')} if it is a separate meter, or "
                "ignore it."
            )
        source.note(f"{fault[0].upper()}{fault[1:]}; the total counts.")


def _describe(
    added: list[Channel],
    taken: list[Channel],
    roles: dict[str | None, list[Channel]],
    unused: list[Channel],
    source: Source,
) -> None:
    def named(channels: Sequence[Channel]) -> list[str]:
        return [
            quote(c.name) + " (a cumulative register)" * (c.kind == "register") for c in channels
        ]

    formula = " - ".join([" + ".join(named(added)), *named(taken)]).strip()
    source.note(f"The load is {formula}.")
    for use in USES[:-1]:
        if roles[use]:
            source.note(f"{use}: {listed([each.name for each in roles[use]])}.")
    counted = {each.name for each in [*added, *taken]}
    if names := [each.name for each in unused if each.name not in counted]:
        source.note(f"Not added, since that load covers them: {listed(names)}.")
