"""`accord run`, `report`, `export` and `reproduce`."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from accord import studies
from accord.cli import common, limits
from accord.cli.tables import print_tables
from accord.core.errors import InputError
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.studies.plan import Plan
    from accord.studies.runner import RunOptions, RunSummary

_Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that a study ran into.")]
Jobs = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Processes to use. [default: one for each core, or 1 with language models]",
    ),
]
_Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]
_RetryFailed = Annotated[bool, typer.Option("--retry-failed", help="Run failed trials again.")]
RerunChanged = Annotated[
    bool,
    typer.Option("--rerun-changed", help="Run trials afresh whose files or versions have changed."),
]
_RESUME = "Finished trials are kept: run the same command again to resume."


def run(
    study: Annotated[Path, typer.Argument(metavar="STUDY.toml", help="The study file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of its store.")],
    jobs: Jobs = None,
    scheduler: _Scheduler = None,
    retry_failed: _RetryFailed = False,
    rerun_changed: RerunChanged = False,
    as_json: common.Json = False,
) -> None:
    """Run a study, or resume it. Exits with status 1 if any trial or metric has failed."""
    from accord.studies.runner import RunOptions
    from accord.studies.study_file import plan_study

    plan, options = plan_study(study), RunOptions(jobs, scheduler, retry_failed, rerun_changed)
    summary = run_shown(plan, out, options, as_json)
    if as_json:
        spent = {"spent": limits.spent()} if plan.uses_models else {}
        common.print_json({**asdict(summary), "out": str(out), **spent})
    else:
        print(f"Ran {summary.ran:,} of {summary.trials:,} trials", end="")
        print("." if summary.ran == summary.trials else "; the others were already stored.")
        if summary.measured:
            print(f"Measured {summary.measured:,} stored trials for new or edited metrics.")
        if summary.set_aside:
            print(
                f"{summary.set_aside:,} stored trials are not in this study. They are kept apart."
            )
        print(f"Next: accord report {shlex.quote(str(out))}")
    exit_if_troubled(summary)


def run_shown(plan: "Plan", out: Path, options: "RunOptions", as_json: bool) -> "RunSummary":
    from accord.studies.dispatch import progress_bar
    from accord.studies.runner import run_plan

    with common.resumable(_RESUME), progress_bar() as show:
        summary = run_plan(plan, out, options, show)
    limits.end_if_dry(as_json)
    limits.show_spent()
    return summary


def exit_if_troubled(summary: "RunSummary") -> None:
    if summary.trouble:
        print(summary.trouble, file=sys.stderr)
        raise typer.Exit(1)


def report(
    folder: _Folder,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where it goes. [default: the study's folder]"),
    ] = None,
    baseline: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="The pairing to test against.")
    ] = None,
    rank_by: Annotated[
        str | None,
        typer.Option(
            metavar="METRIC",
            help="What ranks a round robin. End it in :low if less is better. [default: advantage]",
        ),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Only print this table: standings, domains, payoff-matrix, equilibria, pairings, "
            "any other by its title, or all.",
        ),
    ] = None,
    latex: Annotated[
        bool, typer.Option("--latex", help="Only print the standings, or the --table, as LaTeX.")
    ] = False,
    figures: Annotated[
        bool | None,
        typer.Option(
            "--figures/--no-figures", help="Draw the figures. [default: yes, but not with --json]"
        ),
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Print a study's standings. Then write its tables and figures as one page, PDF and SVG."""
    from accord.studies.reporting.latex import as_latex
    from accord.studies.reporting.report import open_report

    if (only_prints := latex or table is not None) and (as_json or out or figures):
        raise InputError(
            "--table and --latex only print, so they take no --json, --out or --figures. "
            "To keep what they print, end the command with > FILE."
        )
    with open_report(folder, baseline, rank_by) as found:
        if latex:
            print(as_latex(found.tables(table)), end="")
        elif not as_json:
            print_tables(found.tables(table) if only_prints else found.headline)
        if only_prints:
            if found.is_troubled:
                print(found.counts, file=sys.stderr)
            return
        if not as_json:
            print(found.counts, flush=True)
        draws = not as_json if figures is None else figures
        with common.console(stderr=True).status("Writing the report"):
            written = found.write(out or folder, figures=draws)
    (common.print_json if as_json else _show_paths)(written)


def export(
    folder: _Folder,
    to: Annotated[Path, typer.Option(metavar="FILE", help="A name ending in .csv or .parquet.")],
    as_json: common.Json = False,
) -> None:
    """Write a row for each trial, or for each game of a series."""
    rows = studies.export(folder, to)
    if as_json:
        common.print_json({"rows": rows, "file": str(to)})
    else:
        print(f"Wrote {rows:,} rows to {to}")


def reproduce(
    name: Annotated[
        str,
        typer.Argument(
            help="energy-trails, colored-trails, gdl, argumentation, polyagents or mental-state. "
            "To find why a claim fails: energy-trails-causes, argumentation-causes, "
            "polyagents-models, polyagents-causes or mental-state-memory."
        ),
    ],
    quick: Annotated[bool, typer.Option("--quick", help="A small run: about a minute.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where its store and report go. [default: accord-reproduce/NAME]"
        ),
    ] = None,
    scale: Annotated[
        int,
        typer.Option(
            min=1, max=1000, help="Run this many times the trials, to narrow the intervals."
        ),
    ] = 1,
    data: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE",
            help="For gdl and argumentation: a folder of ANAC's domains, in 2012/ and 2014/ "
            "[default: ACCORD_CORPUS/anac, or generated domains]. "
            "For polyagents-models and -causes: BigToM's file [default: ACCORD_CORPUS/bigtom]. "
            "For mental-state: any corpus of dialogues [default: casino].",
        ),
    ] = None,
    model: common.Model = None,
    utility: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="For mental-state: the utility model, or none. [default: google/flan-t5-base]",
        ),
    ] = None,
    full: Annotated[
        bool,
        typer.Option(
            "--full",
            help="The paper's sizes: for polyagents on a fast server, or mental-state on a GPU.",
        ),
    ] = False,
    seed: common.Seed = 0,
    jobs: Jobs = None,
    scheduler: _Scheduler = None,
    retry_failed: _RetryFailed = False,
    rerun_changed: RerunChanged = False,
    as_json: common.Json = False,
) -> None:
    """Run a paper's experiment, and set each of its claims beside what is measured."""
    from accord.papers import reproduction
    from accord.papers.paper import PaperRequest
    from accord.studies.dispatch import progress_bar
    from accord.studies.runner import RunOptions

    folder = out or Path("accord-reproduce", name + "-quick" * quick + "-full" * full)
    request = PaperRequest(name, folder, seed, scale, quick, full, data, model, utility)
    options = RunOptions(jobs, scheduler, retry_failed, rerun_changed)
    with common.resumable(_RESUME), progress_bar() as show:
        written = reproduction.reproduce(request, options, show)
    limits.end_if_dry(as_json)
    limits.show_spent()
    if as_json:
        common.print_json(written)
        return
    console, claims = common.console(), written["claims"]
    console.print(printable(written["title"]), end="\n\n")
    for claim in claims:
        console.print(f"{'holds' if claim['holds'] else 'FAILS'}  {claim['name']}", style="bold")
        common.print_indented(console, f"Published: {claim['published']}", 7)
        common.print_indented(console, f"Measured: {claim['measured']}", 7)
    print(f"\n{sum(claim['holds'] for claim in claims)} of {len(claims)} claims hold.")
    if quick:
        print("A quick run is too small to judge them by.")
    _show_paths(written)


def _show_paths(written: dict[str, Any]) -> None:
    if written["figures"]:
        print(f"Figures: {Path(written['figures'][0]).parent}")
    print(f"Report:  {written['report']}")
