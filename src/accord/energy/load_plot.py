"""The figure of `accord loads`: each building's net load through time, and over its average day."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from accord.core.files import StrPath
from accord.energy.loads import Load
from accord.energy.loads.dates import DAY, HOUR
from accord.energy.loads.faults import moment
from accord.energy.terms import MAX_BUILDINGS
from accord.rendering.figures import COLOURS, INK, save, shortened, styled

_POINTS = 1500


def plot_loads(loads: Mapping[str, Load], path: StrPath) -> Path:
    with styled(), rc_context({"date.converter": "concise"}):
        return save(_draw(loads), path)


def _draw(loads: Mapping[str, Load]) -> Figure:
    shown = list(loads.items())[:MAX_BUILDINGS]
    figure = Figure(figsize=(10, 0.4 + 2.2 * len(shown)))
    rows = figure.subplots(len(shown), 2, squeeze=False, sharey="row", width_ratios=(3, 1))
    for (through, daily), (name, load) in zip(rows, shown, strict=True):
        # A long file is drawn as the range of each stretch, so that no spike or dropout is lost.
        firsts = np.arange(0, len(load.net_kw), -(-len(load.net_kw) // _POINTS))
        low, high = (each.reduceat(load.net_kw, firsts) for each in (np.fmin, np.fmax))
        edges = np.r_[
            np.maximum.accumulate(load.starts)[firsts], load.starts[-1] + HOUR // load.kw.shape[1]
        ]
        low, high = (np.repeat(each, 2) for each in (low, high))
        through.fill_between(
            np.repeat(edges, 2)[1:-1].astype("M8[s]"), low, high, color=COLOURS[0], linewidth=0.8
        )
        through.axhline(0, color=INK, linewidth=0.6)
        if not load.has_year:
            through.xaxis.set_major_formatter(lambda day, _: moment(round(day * DAY), False))
        through.set(
            title=shortened(name, 60), ylabel="kW (negative is export)" if (low < 0).any() else "kW"
        )
        known = ~np.isnan(load.net_kw)
        moments, places = np.unique(load.starts[known] % DAY, return_inverse=True)
        mean = np.bincount(places, load.net_kw[known]) / np.bincount(places)
        daily.stairs(
            mean,
            np.r_[moments / HOUR, moments[-1] / HOUR + 1 / load.kw.shape[1]],
            baseline=None,
            color=COLOURS[0],
        )
        daily.set(title="Average day", xlim=(0, 24), xticks=range(0, 25, 6), xlabel="Hour")
    return figure
