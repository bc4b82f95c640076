"""The figures of an energy report."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from accord.analysis.summary import analyze_listed
from accord.energy.day import Day
from accord.energy.loads import USES
from accord.protocols.mediation import settle
from accord.rendering.figures import ALERT, COLOURS, INK, shortened

USE_LABELS = ("HVAC", *(use.capitalize() for use in USES[1:]))

_USE_COLOURS = (COLOURS[4], COLOURS[6], COLOURS[2], COLOURS[3])


def hourly_load(day: Day, names: Sequence[str]) -> Figure:
    figure = Figure(figsize=(9, 3.3))
    axes, slots = figure.subplots(), np.arange(len(day.loads.hours))
    first, second = day.loads.kwh.sum(axis=2)
    above = day.slots_above_limit
    handles: list[Artist] = [
        axes.bar(slots + 0.5, first, 0.9, color=COLOURS[0])[0],
        axes.bar(slots + 0.5, second, 0.9, first, color=COLOURS[1])[0],
        axes.stairs(day.limit_kw, baseline=None, color=INK, linewidth=1.5),
    ]
    labels = [*map(shortened, names), "Limit"]
    if above.size:
        handles += axes.plot(above + 0.5, day.joint_kw[above] * 1.04, "v", color=ALERT)
        labels.append("Above the limit")
    axes.set_xticks(slots[::3], [f"{hour:02}:00" for hour in day.loads.hours[::3]])
    top = 1.1 * max(day.joint_kw.max(), day.limit_kw.max())
    axes.set(xlim=(0, len(slots)), ylim=(0, top), ylabel="Mean load in the hour (kW)")
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))
    return figure


def allocations(day: Day, names: Sequence[str]) -> Figure:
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
        axes.set_xticks(places, periods)
        axes.set(title=shortened(names[seat]), ylabel="" if seat else "kWh in the period")
    labels = [*USE_LABELS, "Standing right", "After the talks"]
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))
    return figure


def offers_path(day: Day, names: Sequence[str]) -> Figure:
    result = day.negotiation
    analysis = analyze_listed(result.domain)
    frontier = np.array(analysis.pareto) - analysis.reservation
    path = np.array([settle(result.domain, deal).gains for deal in result.offers]).reshape(-1, 2)
    figure = Figure(figsize=(9, 4))
    axes = figure.subplots()
    axes.grid(visible=False)
    axes.axhline(0, color="#bbbbbb", linewidth=0.8)
    axes.axvline(0, color="#bbbbbb", linewidth=0.8)
    handles = axes.plot(*frontier.T, ".", color="#888888", markersize=4)
    labels = ["Best possible deals"]
    axes.plot(*path.T, "-", color="#bbbbbb", linewidth=0.8)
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
    unit = "kWh" if day.connection.terms.utility == "kwh" else "points"
    axes.set(xlim=(low[0], high[0]), xlabel=f"Gain of {shortened(names[0])} ({unit})")
    axes.set(ylim=(low[1], high[1]), ylabel=f"Gain of {shortened(names[1])} ({unit})")
    figure.legend(handles, labels, loc="outside right center")
    return figure
