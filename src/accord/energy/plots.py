"""The figures of an energy report. Each is drawn for a page and, if `narrow`, for a phone."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import StrMethodFormatter

from accord.analysis.summary import analyze_listed
from accord.core.arrays import Floats
from accord.energy import words
from accord.energy.day import Day
from accord.energy.loads.dates import DAY, MINUTE
from accord.energy.service import TOLERANCE_KWH
from accord.energy.verdict import Verdict
from accord.games.mediation import settle
from accord.games.result import Result
from accord.rendering.figures import ALERT, COLOURS, INK, shortened

_GREY, _PALE, _EXPORT, _BEYOND_EXPORT = "#bbbbbb", "#f4f8fb", "#e69f00", "#6a3d9a"
_BUILDING_COLOURS = ("#8fbfe0", "#f2c879", "#8fd0b8", "#d9b3d0", "#c9c27a", "#cccccc")
_CURVE_POINTS = 400
_MARKED = 2000
"""More breaches than this show in the heat map without being enlarged."""


def _figure(narrow: bool, height: float, narrow_height: float) -> Figure:
    return Figure(figsize=(3.7, narrow_height) if narrow else (8.4, height))


def load_duration(verdict: Verdict, *, narrow: bool) -> Figure:
    """All the time, and beside it the top of the curve, where the limit matters."""
    figure = _figure(narrow, 3.0, 4.6)
    load, hours = np.sort(verdict.load_kw)[::-1], verdict.campus.minutes / 60
    limit, export_limit = min(verdict.terms.limit_kw), verdict.terms.export_limit_kw
    top = min(max(3 * int((load > limit).sum()), len(load) // 50, 8), len(load))
    spans = {"All the time": len(load)} | (
        {"The busiest hours": top} if 2 * top < len(load) else {}
    )
    shape = (len(spans), 1) if narrow else (1, len(spans))
    for axes, (title, count) in zip(
        figure.subplots(*shape, squeeze=False).flat, spans.items(), strict=True
    ):
        edges = np.unique(np.linspace(0, count, _CURVE_POINTS).astype(int))
        # The last step shows the lowest reading, as the first shows the highest.
        steps = load[[*edges[:-2], count - 1]]
        axes.stairs(
            np.maximum(steps, limit),
            edges * hours,
            baseline=limit,
            fill=True,
            color=ALERT,
            linewidth=0,
        )
        axes.stairs(steps, edges * hours, baseline=None, color=COLOURS[0], linewidth=1.5)
        lowest = "Lowest limit" if len(set(verdict.terms.limit_kw)) > 1 else "Limit"
        _mark_limit(axes, limit, f"{lowest} {words.kw(limit)}", "right")
        if export_limit is not None and count == len(load):
            _mark_limit(axes, -export_limit, f"Export limit {words.kw(export_limit)}", "left")
        if count == len(load):
            axes.update_datalim([(0, 0)])
        axes.use_sticky_edges = False
        axes.margins(y=0.12)
        axes.set(
            title=title, xlabel="Hours at or above this load", ylabel="kW", xlim=(0, count * hours)
        )
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    return figure


def _mark_limit(axes: Axes, kw: float, label: str, side: str) -> None:
    axes.axhline(kw, color=INK, linewidth=1, linestyle="--")
    place = (0.99 if side == "right" else 0.02, kw)
    axes.annotate(label, place, (0, 3), ("axes fraction", "data"), "offset points", ha=side)


def heat_map(verdict: Verdict, *, narrow: bool) -> Figure:
    """A column for each day and a row for each time of day."""
    figure = _figure(narrow, 3.5, 3.9)
    axes, campus = figure.subplots(), verdict.campus
    columns, rows = verdict.days - verdict.days[0], verdict.starts % DAY // MINUTE // campus.minutes
    cells = np.full((24 * 60 // campus.minutes, columns[-1] + 1), np.nan)
    np.fmax.at(cells, (rows, columns), verdict.load_kw)
    low, high = min(verdict.load_kw.min(), 0), max(verdict.peak_kw, TOLERANCE_KWH)
    stops = [(0, _EXPORT)] * bool(low) + [(-low / (high - low), _PALE), (1, COLOURS[0])]
    scale = LinearSegmentedColormap.from_list("load", stops).with_extremes(bad=_GREY)
    shades = Normalize(low, high)
    pixels, keys = scale(shades(np.ma.masked_invalid(cells))), []
    for beyond, colour, label in (
        (verdict.above_export, _BEYOND_EXPORT, "Beyond the export limit"),
        (verdict.above, ALERT, "Above the limit"),
    ):
        if beyond.any():
            keys.append(Patch(color=colour, label=label))
            pixels[rows[beyond], columns[beyond]] = keys[-1].get_facecolor()
            if beyond.sum() <= _MARKED and cells.shape[1] > 60:
                hours = (rows[beyond] + 0.5) * campus.minutes / 60
                axes.plot(columns[beyond] + 0.5, hours, "s", color=colour, markersize=2, mew=0)
    keys += [Patch(color=_GREY, label="Not checked")] * bool(verdict.unchecked.any())
    axes.imshow(pixels, aspect="auto", interpolation="none", extent=(0, cells.shape[1], 24, 0))
    ticks = np.arange(0, cells.shape[1], math.ceil(cells.shape[1] / (3 if narrow else 7)))
    known = set(campus.calendar.days)
    ticks = ticks[[day in known for day in ticks + verdict.days[0]]]
    axes.set_xticks(ticks + 0.5, [campus.calendar.label(day) for day in ticks + verdict.days[0]])
    axes.set_yticks(range(0, 25, 6), [words.clock(60 * hour) for hour in range(0, 25, 6)])
    axes.grid(visible=False)
    label = "kW (negative is export)" if low else "kW"
    place = "bottom" if narrow else "right"
    figure.colorbar(ScalarMappable(shades, scale), ax=axes, label=label, location=place, aspect=25)
    if keys:
        figure.legend(handles=keys, loc="outside upper center", ncols=2 if narrow else 3)
    return figure


def one_day(day: Day, *, narrow: bool) -> Figure:
    """The buildings' loads, stacked, with their sum against the limit."""
    figure = _figure(narrow, 3.6, 4.0)
    axes, loads = figure.subplots(), day.loads
    # Where the clock is put back, the day goes on and the labels stand still.
    minutes = loads.starts + 60 * np.cumsum(np.diff(loads.starts, prepend=-1) <= 0)
    edges = (
        np.arange(max(24 * 60, minutes[-1] + loads.minutes) // loads.minutes + 1) * loads.minutes
    )

    def in_kw(kwh: Floats) -> Floats:
        kw = np.full((*kwh.shape[:-1], len(edges) - 1), np.nan)
        kw[..., minutes // loads.minutes] = kwh * 60 / loads.minutes
        return kw

    kw, labels = (
        in_kw(day.demand.total),
        [shortened(name, 17 if narrow else 24) for name in loads.names],
    )
    if len(labels) > len(_BUILDING_COLOURS):
        order = np.argsort(-np.nansum(np.abs(kw), axis=1), kind="stable")
        largest, rest = np.split(order, [len(_BUILDING_COLOURS) - 1])
        kw = np.vstack([kw[largest], kw[rest].sum(axis=0)])
        labels = [*(labels[index] for index in largest), f"{len(rest)} others"]
    for side in (np.maximum(kw, 0), np.minimum(kw, 0)):
        tops = np.nan_to_num(side).cumsum(axis=0)
        for top, own, colour in zip(tops, np.nan_to_num(side), _BUILDING_COLOURS, strict=False):
            axes.stairs(top, edges, baseline=top - own, fill=True, color=colour, linewidth=0)
    handles: list[Artist] = [Patch(color=colour) for colour in _BUILDING_COLOURS[: len(labels)]]
    total, limit = kw.sum(axis=0), in_kw(day.connection.pool_kwh)
    lines: dict[str, tuple[Floats, str, Literal["-", "--"]]] = {
        "Together": (total, INK, "-"),
        "Limit": (limit, INK, "--"),
    }
    if day.after.shifted_out.sum() > TOLERANCE_KWH:
        lines["As scheduled"] = (in_kw(day.after.served.sum(axis=(0, 2))), COLOURS[0], "-")
    if (total > limit).any():
        top, base = np.nan_to_num(
            [np.maximum(total, limit), np.where(np.isnan(total), total, limit)]
        )
        handles.append(axes.stairs(top, edges, baseline=base, fill=True, color=ALERT, linewidth=0))
        labels.append("Above the limit")
    for label, (values, colour, style) in lines.items():
        axes.stairs(values, edges, baseline=None, color=colour, linestyle=style, linewidth=1.1)
        handles.append(Line2D([], [], color=colour, linestyle=style, linewidth=1.1))
        labels.append(label)
    ticks = np.arange(0, 24 * 60 + 1, 360 if narrow else 180)
    late = np.r_[0, minutes - loads.starts][np.searchsorted(loads.starts, ticks, "right")]
    axes.set_xticks(ticks + late, list(map(words.clock, ticks.tolist())))
    axes.use_sticky_edges = False
    axes.margins(y=0.04)
    axes.set(xlim=(0, edges[-1]), ylabel="kW")
    figure.legend(handles, labels, loc="outside upper center", ncols=2 if narrow else 4)
    return figure


def offers_path(result: Result, names: Sequence[str], unit: str, *, narrow: bool) -> Figure:
    """For a negotiation between two, whose names are by seat."""
    analysis = analyze_listed(result.domain)
    frontier = np.array(analysis.pareto) - analysis.reservation
    path = np.array([settle(result.domain, deal).gains for deal in result.offers]).reshape(-1, 2)
    figure = _figure(narrow, 3.8, 4.0)
    axes = figure.subplots()
    axes.grid(visible=False)
    axes.axhline(0, color=_GREY, linewidth=0.8)
    axes.axvline(0, color=_GREY, linewidth=0.8)
    handles = axes.plot(*frontier.T, ".", color="#888888", markersize=4)
    labels = ["Best possible deals"]
    axes.plot(*path.T, "-", color=_GREY, linewidth=0.8)
    for seat, marker in enumerate("os"):
        handles += axes.plot(*path[seat::2].T, marker, color=COLOURS[seat], markersize=7)
        labels.append(f"Offers by {shortened(names[seat])}")
    for point in np.unique(path, axis=0):
        numbers = ", ".join(map(str, np.flatnonzero((path == point).all(axis=1)) + 1))
        axes.annotate(numbers, point, xytext=(8, 7), textcoords="offset points")
    mediated = result.mediator.gains if result.mediator else (0, 0)
    handles += axes.plot(*mediated, "D", color=COLOURS[2], markersize=12, fillstyle="none")
    handles += axes.plot(*result.gains, "o", color=INK, markersize=15, fillstyle="none")
    labels += ["Mediator", "Outcome"]
    shown = np.vstack([path, [(0, 0), mediated], frontier[(frontier >= 0).all(axis=1)]])
    margin = np.maximum(0.12 * np.ptp(shown, axis=0), 0.05 * np.ptp(frontier, axis=0)) + 1e-3
    low, high = shown.min(axis=0) - margin, shown.max(axis=0) + margin
    axes.set(xlim=(low[0], high[0]), xlabel=f"Gain of {shortened(names[0])} ({unit})")
    axes.set(ylim=(low[1], high[1]), ylabel=f"Gain of {shortened(names[1])} ({unit})")
    figure.legend(handles, labels, loc="outside upper center", ncols=2 if narrow else 3)
    return figure
