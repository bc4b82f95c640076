"""A report's figures: a panel for each condition, and a bar with its interval for each pairing."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from accord.rendering.figures import ALERT, COLOURS, INK, shortened
from accord.studies.reporting.formats import stars, versus
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.summary import Condition

MOST_PANELS = 24
MOST_BARS = 120
"""Past these, a figure cannot be read and takes minutes to draw. The tables have everything."""

_PANELS_IN_A_FIGURE = 4
_BASELINE_GREY = "#9a9a9a"


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    measures: tuple[str, ...]


def _single(key: str) -> Chart:
    return Chart(key, MEASURES[key].title, (key,))


CHARTS = (
    *map(_single, ("acceptance", "gain", "gain_given_agreement", "timeouts", "rounds")),
    Chart("beliefs", "Belief correctness", ("belief_correct_0", "belief_correct_1")),
    Chart("gain_by_seat", "Gain by seat", ("gain_0", "gain_1")),
    *map(_single, ("utility", "net_gain", "frontier_distance", "share_of_mediator")),
)


def drawable(conditions: Sequence[Condition]) -> list[Condition]:
    return [each for each in conditions if len(each.pairings) <= MOST_BARS][:MOST_PANELS]


def draw(chart: Chart, conditions: Sequence[Condition]) -> Iterator[Figure]:
    for start in range(0, len(conditions), _PANELS_IN_A_FIGURE):
        yield _figure(chart, conditions[start : start + _PANELS_IN_A_FIGURE])


def _figure(chart: Chart, conditions: Sequence[Condition]) -> Figure:
    labels = [_labels(condition) for condition in conditions]
    is_narrow = all(len(label) <= 24 for _, ticks in labels for label in ticks)
    columns = 2 if is_narrow and len(conditions) > 1 else 1
    rows = math.ceil(len(conditions) / columns)
    bars = max(len(condition.pairings) for condition in conditions)
    height = rows * (0.55 + bars * (0.14 + 0.1 * len(chart.measures))) + 0.3 * len(chart.measures)
    figure = Figure(figsize=(8, height))
    handles: dict[str, Artist] = {}
    for index, (condition, (prefix, ticks)) in enumerate(zip(conditions, labels, strict=True)):
        axes = figure.add_subplot(rows, columns, index + 1)
        handles |= _panel(axes, chart, condition)
        axes.set_yticks(range(len(ticks)), ticks)
        axes.set(ylim=(len(ticks) - 0.4, -0.6), ylabel=prefix)
        axes.set_title(textwrap.fill(shortened(condition.name, 100), 96 // columns), fontsize=9)
    figure.supxlabel(chart.title, fontsize=10)
    if len(handles) > 1:
        figure.legend(handles.values(), handles.keys(), loc="outside upper center", ncols=3)
    return figure


def _panel(axes: Axes, chart: Chart, condition: Condition) -> dict[str, Artist]:
    handles: dict[str, Artist] = {}
    alone, thickness = len(chart.measures) == 1, 0.76 / len(chart.measures)
    for series, key in enumerate(chart.measures):
        findings = [pairing.measures[key] for pairing in condition.pairings]
        mean, low, high = np.array(
            [[f.estimate.mean, f.estimate.low, f.estimate.high] for f in findings]
        ).T
        places = np.arange(len(findings)) - 0.38 + thickness * (series + 0.5)
        colours = [
            _BASELINE_GREY if alone and finding.difference is None else COLOURS[(4, 1)[series]]
            for finding in findings
        ]
        handles[MEASURES[key].title] = axes.barh(
            places, np.nan_to_num(mean), thickness, color=colours
        )[0]
        margins = np.maximum([mean - low, high - mean], 0)
        axes.errorbar(mean, places, xerr=margins, fmt="none", ecolor=INK, elinewidth=1, capsize=2)
        for place, end, finding in zip(places, np.fmax(high, mean), findings, strict=True):
            if marks := stars(finding.p_holm):
                axes.annotate(marks, (end, place), (4, -2), textcoords="offset points", va="center")
    if chart.name == "beliefs" and not math.isnan(condition.belief_chance):
        handles["Chance"] = axes.axvline(condition.belief_chance, color=ALERT, linestyle="--")
    if MEASURES[chart.measures[0]].percent:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.margins(x=0.12)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(visible=True, axis="x")
    axes.grid(visible=False, axis="y")
    return handles


def _labels(condition: Condition) -> tuple[str, list[str]]:
    """A start that all the agents share, such as `tom:order=`, goes on the axis instead."""
    starts = {agent[: agent.find("=") + 1] for each in condition.pairings for agent in each.agents}
    prefix = starts.pop() if len(starts) == 1 and len(min(starts)) <= 24 else ""
    ticks = [
        versus([shortened(agent.removeprefix(prefix), 32) for agent in pairing.agents])
        for pairing in condition.pairings
    ]
    return prefix.removesuffix("="), ticks
