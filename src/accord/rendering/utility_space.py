"""A picture of a domain's utility space, with or without a negotiation's path."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from accord.analysis.summary import Analysis
from accord.api.analysis import analyze, sample_utilities
from accord.api.names import DomainLike, load
from accord.core.arrays import Floats
from accord.core.capabilities import Listed
from accord.core.domain import Domain
from accord.core.errors import InputError
from accord.core.files import StrPath
from accord.core.presentation import presentation_of
from accord.games.result import Result
from accord.rendering.figures import COLOURS, INK, check_path, save, shortened, styled
from accord.rendering.words import SOLUTION_NAMES, amount

MAX_SEATS = 6
"""Pairs of further seats are left out."""

_SAMPLE = 4_000
# Hollow and of different sizes, since the solutions often coincide.
_SOLUTION_MARKS = {
    "nash": ("o", 8, "#b3261e"),
    "kalai_smorodinsky": ("D", 10, "#5e3c99"),
    "utilitarian": ("^", 16, "#8c510a"),
    "egalitarian": ("s", 16, "#01665e"),
}


@dataclass(frozen=True, eq=False)
class _Layer:
    label: str | None
    points: Floats
    """Indexed [seat, point]."""
    style: dict[str, Any]


def plot(
    subject: DomainLike | Result, path: StrPath, seed: int = 0, *, analysis: Analysis | None = None
) -> Path:
    """Draw a domain's deals, frontier and bargaining solutions to a .png, .svg or .pdf file.

    A negotiation's result adds its offers and agreement. Pass an `analysis` of the same domain
    to draw that one instead of making another.
    """
    check_path(path)
    result = subject if isinstance(subject, Result) else None
    domain = subject.domain if isinstance(subject, Result) else load(subject, seed)
    if domain.seats < 2:
        raise InputError(f"A plot needs two seats or more, and {domain.name} has one.")
    with styled():
        return save(draw(domain, analysis or analyze(domain, seed), result, seed), path)


def draw(domain: Domain[Any], analysis: Analysis, result: Result | None, seed: int) -> Figure:
    side = min(domain.seats, MAX_SEATS) - 1
    layers = _domain_layers(domain, analysis, seed) + (_path_layers(result) if result else [])
    inches = 5.4 if side == 1 else 1.2 + 2.3 * side
    figure = Figure(figsize=(inches + 2.7, inches))
    panels = figure.subplots(side, side, sharex="col", sharey="row", squeeze=False)
    for row, column in itertools.product(range(side), repeat=2):
        axes = panels[row, column]
        if column > row:
            axes.remove()
            continue
        _draw_pair(axes, layers, analysis.reservation, (column, row + 1), 1 if side == 1 else 0.7)
        if row == side - 1:
            axes.set_xlabel(_axis_label(domain, column, side))
        if column == 0:
            axes.set_ylabel(_axis_label(domain, row + 1, side))
    figure.suptitle(_title(domain, analysis, result), x=0.01, ha="left", fontsize=10)
    handles, labels = panels[0, 0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside right center", labelspacing=1.2)
    return figure


def _draw_pair(
    axes: Axes,
    layers: Sequence[_Layer],
    reservation: Sequence[float],
    seats: tuple[int, int],
    scale: float,
) -> None:
    axes.grid(visible=False)
    axes.margins(0.06)
    for layer in layers:
        style = {"linestyle": "none", "markersize": 0, **layer.style}
        style["markersize"] *= scale
        many = layer.points.shape[1] > 1_000
        axes.plot(*layer.points[list(seats)], label=layer.label, rasterized=many, **style)
    dashes: dict[str, Any] = {"color": "#777777", "linestyle": "--", "linewidth": 0.8}
    axes.axvline(reservation[seats[0]], label="Reservation values", **dashes)
    axes.axhline(reservation[seats[1]], **dashes)


def _domain_layers(domain: Domain[Any], analysis: Analysis, seed: int) -> list[_Layer]:
    sample, layers = sample_utilities(domain, _SAMPLE, seed), []
    if count := sample.shape[1]:
        some = "random deals" if isinstance(domain, Listed) else presentation_of(domain).sample_name
        label = "Deals" if count >= analysis.n_deals else f"{count:,} {some}"
        layers.append(_Layer(label, sample, _dots("#d0d0d0", 3 if count > 300 else 6)))
    frontier = np.array(analysis.pareto).T
    style = _dots(INK, 6 if frontier.shape[1] < 100 else 3)
    if domain.seats == 2:
        style |= {"linestyle": "-", "linewidth": 0.5}
    elif frontier.shape[1] > 1_000:
        style["color"] = "#9a9a9a"
    note = "" if analysis.pareto_exact else " (approximate)"
    layers.append(_Layer(f"Pareto frontier{note}", frontier, style))
    for name, (marker, size, colour) in _SOLUTION_MARKS.items():
        if point := getattr(analysis, name):
            style = {"marker": marker, "markersize": size, "color": colour, "fillstyle": "none"}
            style |= {"markeredgewidth": 1.4, "zorder": 4 + 1 / size}
            halo = style | {"color": "white", "markeredgewidth": 2.8, "zorder": 3}
            where = np.array(point)[:, None]
            layers += [_Layer(None, where, halo), _Layer(SOLUTION_NAMES[name], where, style)]
    return layers


def _path_layers(result: Result) -> list[_Layer]:
    """Each seat's offers, joined in order, with a cross on its first."""
    domain, layers = result.domain, []
    offers = [[domain.utility(s, deal) for deal in result.offers] for s in range(domain.seats)]
    proposers = [e.actor for e in result.events if e.kind == "propose" and e.audience is None]
    for seat, agent in enumerate(result.agents):
        own = np.array(offers)[:, np.array(proposers) == seat]
        if own.size and seat < MAX_SEATS:
            colour, label = COLOURS[seat], f"Offers by seat {seat}\n{shortened(agent)}"
            line = {"linestyle": "-", "linewidth": 0.6, "alpha": 0.75}
            layers.append(_Layer(label, own, _dots(colour, 7) | line))
            layers.append(_Layer(None, own[:, :1], _mark("X", colour, 9)))
    if layers:
        layers.append(_Layer("First offer", np.empty((domain.seats, 0)), _mark("X", "#777777", 9)))
    outcome = np.array(result.undiscounted_utilities)[:, None]
    if result.deal is None:
        return [*layers, _Layer(f"No deal ({result.outcome})", outcome, _mark("v", INK, 9))]
    return [*layers, _Layer("Agreement", outcome, _mark("*", "#f0e442", 15))]


def _dots(colour: str, size: float) -> dict[str, Any]:
    return {"marker": "o", "markersize": size * 0.7, "markeredgewidth": 0, "color": colour}


def _mark(marker: str, colour: str, size: float) -> dict[str, Any]:
    edge = {"markeredgecolor": INK, "markeredgewidth": 0.7}
    return {"marker": marker, "markersize": size, "color": colour, "zorder": 5, **edge}


def _axis_label(domain: Domain[Any], seat: int, side: int) -> str:
    label = f"Utility of seat {seat}"
    if not (roles := presentation_of(domain).roles()):
        return label
    name = shortened(roles[seat])
    return f"{label}: {name}" if side == 1 else f"{label}\n{name}"


def _title(domain: Domain[Any], analysis: Analysis, result: Result | None) -> str:
    deals = amount(analysis.n_deals, analysis.n_deals_exact)
    notes = [f"{deals} deal{'' if analysis.n_deals == 1 else 's'}"]
    if analysis.grid:
        notes.append("real issues on a grid")
    if any(domain.discount(seat) != 1 for seat in range(domain.seats)):
        notes.append("undiscounted")
    if domain.seats > MAX_SEATS:
        notes.append(f"the first {MAX_SEATS} of {domain.seats} seats")
    if result:
        notes.append(f"{len(result.offers):,} offer{'' if len(result.offers) == 1 else 's'}")
    return f"{shortened(domain.name, 44)}: {', '.join(notes)}"
