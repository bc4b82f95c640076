"""The figures of an energy report."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from accord.analysis.summary import analyze_listed
from accord.api.negotiation import Result
from accord.energy.comparison import LABELS
from accord.energy.day import Day
from accord.energy.loads import USES
from accord.energy.service import TOLERANCE_KWH
from accord.energy.totals import DayRecord
from accord.protocols.mediation import settle
from accord.rendering.figures import ALERT, COLOURS, INK, shortened

USE_LABELS = ("HVAC", *(use.capitalize() for use in USES[1:]))

_USE_COLOURS = (COLOURS[4], COLOURS[6], COLOURS[2], COLOURS[3])
_GREY = "#bbbbbb"
_STACKED = 5
_LABELLED_PERIODS = 6


def hourly_load(day: Day, names: Sequence[str]) -> Figure:
    figure = Figure(figsize=(9, 3.3))
    axes, slots = figure.subplots(), np.arange(len(day.loads.hours))
    loads, labels = day.loads.kwh.sum(axis=2), list(map(shortened, names))
    if len(names) > _STACKED + 1:
        order = np.argsort(-loads.sum(axis=1), kind="stable")
        largest, rest = order[:_STACKED], order[_STACKED:]
        loads = np.vstack([loads[largest], loads[rest].sum(axis=0)])
        labels = [*(labels[index] for index in largest), f"{len(rest)} others"]
    colours = COLOURS if len(names) == len(loads) else (*COLOURS[:_STACKED], _GREY)
    handles: list[Artist] = [
        axes.bar(slots + 0.5, load, 0.9, bottom, color=colour)[0]
        for load, bottom, colour in zip(loads, loads.cumsum(axis=0) - loads, colours, strict=False)
    ]
    handles.append(axes.stairs(day.limit_kw, baseline=None, color=INK, linewidth=1.5))
    labels.append("Limit")
    above = day.slots_above_limit
    if above.size:
        handles += axes.plot(above + 0.5, day.joint_kw[above] * 1.04, "v", color=ALERT)
        labels.append("Above the limit")
    axes.set_xticks(slots[::3], [f"{hour:02}:00" for hour in day.loads.hours[::3]])
    top = 1.1 * max(day.joint_kw.max(), day.limit_kw.max())
    axes.set(xlim=(0, len(slots)), ylim=(0, top), ylabel="Mean load in the hour (kW)")
    figure.legend(handles, labels, loc="outside upper center", ncols=min(len(labels), 4))
    return figure


def allocations(day: Day, names: Sequence[str]) -> Figure:
    """For two buildings."""
    figure = Figure(figsize=(9, 3.6))
    periods = [shortened(period.name, 12) for period in day.connection.terms.periods]
    places = np.arange(len(periods))
    for seat, axes in enumerate(figure.subplots(1, 2, sharey=True)):
        kwh = day.demands[seat].kwh
        bottoms = kwh.cumsum(axis=1) - kwh
        handles: list[Artist] = [
            axes.bar(places, kwh[:, use], 0.6, bottoms[:, use], color=colour, edgecolor="white")[0]
            for use, colour in enumerate(_USE_COLOURS)
        ]
        for plan, style, width in ((day.before, ":", 1.5), (day.after, "-", 2)):
            ends = (places - 0.42, places + 0.42)
            handles.append(axes.hlines(plan.allocation[seat], *ends, INK, style, linewidth=width))
        every = math.ceil(len(periods) / _LABELLED_PERIODS)
        axes.set_xticks(places[::every], periods[::every])
        axes.set(title=shortened(names[seat]), ylabel="" if seat else "kWh in the period")
    labels = [*USE_LABELS, "Standing right", "After the talks"]
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))
    return figure


def unmet_by_period(day: Day, names: Sequence[str]) -> Figure:
    """For a campus: the share of each building's demand that is unmet, before and after."""
    figure = Figure(figsize=(9, 1.4 + 0.17 * max(len(names), 8)))
    periods = [shortened(period.name, 12) for period in day.terms.periods]
    every = math.ceil(len(periods) / _LABELLED_PERIODS)
    demand = np.maximum([demand.total for demand in day.demands], TOLERANCE_KWH)
    before, after = (100 * plan.unmet_by_period / demand for plan in (day.before, day.after))
    panels = figure.subplots(1, 2, sharey=True)
    for axes, shares, title in zip(
        panels, (before, after), ("On standing rights", "After the talks"), strict=True
    ):
        cells = axes.pcolormesh(
            shares, cmap="Reds", vmin=0, vmax=max(before.max(), after.max(), 1), edgecolor="white"
        )
        cells.set_linewidth(0.5)
        axes.set_xticks(np.arange(len(periods))[::every] + 0.5, periods[::every])
        axes.set_yticks(np.arange(len(names)) + 0.5, list(map(shortened, names)))
        axes.set(title=title, ylim=(len(names), 0))
        axes.grid(visible=False)
    height = min(1, 12 / len(names))
    figure.colorbar(cells, ax=panels, label="Demand unmet (%)", shrink=height, anchor=(0, 1))
    return figure


def unmet_by_day(records: Sequence[DayRecord]) -> Figure:
    figure = Figure(figsize=(9, 3.2))
    axes, daily = figure.subplots(), [record.comparison for record in records]
    edges = np.arange(len(records) + 1) - 0.5
    for way, colour in (("standing_rights", "#d5d5d5"), ("negotiated", COLOURS[4])):
        unmet = [getattr(each, way).sum() for each in daily]
        axes.stairs(unmet, edges, label=LABELS[way], color=colour, fill=True)
    least = [each.optimum for each in daily]
    axes.stairs(least, edges, label=LABELS["optimum"], color=INK, linewidth=0.9, baseline=None)
    every = math.ceil(len(records) / 8)
    axes.set_xticks(range(0, len(records), every), [each.day for each in records[::every]])
    axes.set(xlim=(edges[0], edges[-1]), ylim=(0, None), ylabel="Unmet in the day (kWh)")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def offers_path(result: Result, names: Sequence[str], unit: str) -> Figure:
    """For a negotiation between two, whose names are by seat."""
    analysis = analyze_listed(result.domain)
    frontier = np.array(analysis.pareto) - analysis.reservation
    path = np.array([settle(result.domain, deal).gains for deal in result.offers]).reshape(-1, 2)
    figure = Figure(figsize=(9, 4))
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
    figure.legend(handles, labels, loc="outside right center")
    return figure
