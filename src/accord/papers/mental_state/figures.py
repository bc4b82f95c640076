"""The tables and the figure of the mental-state ablation."""

from collections.abc import Iterator
from functools import partial
from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from accord.dialogue.dialogues import TASKS
from accord.dialogue.evaluation import STAGES, unlisted
from accord.papers.mental_state.results import Results, Runs, lead, rate
from accord.rendering.figures import COLOURS, INK, WIDTH
from accord.rendering.words import printable
from accord.studies.reporting.formats import number
from accord.studies.reporting.illustration import Illustration
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows

_MARKERS = "osD^"


def accuracies(results: Results) -> Iterator[Table]:
    for (split, task), by_model in results.items():
        rows = [{"Model": model, **_row(found)} for model, found in by_model.items()]
        runs = next(iter(by_model.values()))
        found, note = runs[0], sample(runs)
        if refused := sum(bool(each.gold_refused) for each in found):
            note += f" The mask refused {refused:,} of the real actions."
        if missed := unlisted(found):
            note += f" Real actions that were no candidate count as misses: {missed:,}."
        yield Table(_title(split, task), note, list(rows[0]), [list(row.values()) for row in rows])


def sample(runs: Runs) -> str:
    return (
        f"The share ranked first, of {len(runs[0]):,} cases in "
        f"{len({each.dialogue for each in runs[0]}):,} dialogues. Chance is {_chance(runs):.1%}."
    )


def _row(found: Runs) -> dict[str, str]:
    rates = {name: rate(found, stage) for stage, name in STAGES.items()}
    row = {name: number(each, percent=True) for name, each in rates.items() if each}
    if found[0][0].weight is not None:
        before = "ranker" if found[0][0].mask is None else "mask"
        row["Blend's gain"] = number(lead(found, found, ("blend", before)), True, signed=True)
        row["Weight"] = f"{fmean(each.weight or 0 for run in found for each in run):.2f}"
    return {**row, "Seeds": str(len(found))}


def trainings(study: StudyRows) -> Table:
    rows = [
        [
            cell.labels["model"],
            str(run["epoch"]),
            str(run.get("last_epoch") or ""),
            f"{run['training_seconds']:,.0f}",
            run["checkpoint"] or "",
        ]
        for cell in study.cells
        for run in cell.games.unique("repetition", maintain_order=True).rows(named=True)
        if run["epoch"]
    ]
    utility = study.cells[0].config["utility"]
    note = "`accord dialogue chat` opens these folders. The seconds leave out frozen encodings."
    note += f" The utility model is {utility}." * bool(utility)
    headers = ["Model", "Epoch kept", "Last epoch", "Seconds", "Folder"]
    return Table("Training", note, headers, rows)


def illustration(results: Results, title: str) -> Illustration:
    """The title names the data, since the figure is also saved apart from the report."""
    turns = {key: each for key, each in results.items() if key[0] != "unseen" and key[1] in TASKS}
    return Illustration(
        "ablation", "The ablation, with 95% intervals", partial(_draw, turns, title)
    )


def _draw(results: Results, title: str) -> Figure:
    figure = Figure(figsize=(WIDTH, 0.7 + 2.8 * len(results)))
    figure.suptitle(printable(title), wrap=True)
    panels = figure.subplots(len(results), sharey=True, squeeze=False)[:, 0]
    legend = {}
    for axes, (key, by_model) in zip(panels, results.items(), strict=True):
        for row, found in enumerate(by_model.values()):
            rates = [(n, each) for n, s in enumerate(STAGES) if (each := rate(found, s))]
            for place, (stage, each) in enumerate(rates):
                height = row + 0.2 * (place - (len(rates) - 1) / 2)
                axes.hlines(height, each.low, each.high, COLOURS[stage])
                [legend[list(STAGES.values())[stage]]] = axes.plot(
                    each.mean,
                    height,
                    _MARKERS[stage],
                    color=COLOURS[stage],
                    markersize=4,
                    clip_on=False,
                )
        legend["Chance"] = axes.axvline(_chance(found), color=INK, linestyle=":", linewidth=1)
        axes.set(title=_title(*key), xlabel="Ranked first", xlim=(0, 1))
        axes.set_yticks(range(len(by_model)), list(by_model))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(visible=False, axis="y")
        axes.grid(visible=True, axis="x")
    panels[0].invert_yaxis()
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=2)
    return figure


def _title(split: str, task: str) -> str:
    return task.capitalize() + ("" if split == "test" else f", {split} split")


def _chance(runs: Runs) -> float:
    return fmean(each.chance for each in runs[0])
