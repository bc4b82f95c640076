"""Run a paper's experiment and judge its claims."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from accord.core.errors import AccordError, InputError, quote, suggest
from accord.core.validation import validate
from accord.language.mind import MindSettings
from accord.language.policy import in_force
from accord.studies.papers import argumentation, colored_trails, energy_trails, gdl, polyagents
from accord.studies.papers.anac import anac_in_corpus
from accord.studies.plan import MODEL_TIMEOUT_SECONDS, Plan
from accord.studies.reporting.page import Table, write_report
from accord.studies.reporting.summary import StudyRows, load_study
from accord.studies.runner import Progress, RunOptions, run_plan
from accord.studies.spec import plan_study

_PAPERS = {
    "energy-trails": energy_trails,
    "colored-trails": colored_trails,
    "gdl": gdl,
    "argumentation": argumentation,
    "polyagents": polyagents,
}


def reproduce(
    name: str,
    folder: Path,
    seed: int,
    quick: bool,
    options: RunOptions,
    show: Callable[[Progress], None] | None = None,
    data: Path | None = None,
    scale: int = 1,
    *,
    model: str | None = None,
    full: bool = False,
) -> dict[str, Any]:
    """The claims and the report's numbers, or nothing in a dry run."""
    if name not in _PAPERS:
        raise InputError(f"No experiment is named {quote(name)}. {suggest(name, _PAPERS)}")
    paper = _PAPERS[name]
    title = paper.TITLE + (" (quick run)" if quick else "")
    spec: dict[str, Any] = {"title": title, "paper": name, "quick": quick}
    if paper is gdl and options.scheduler is None:  # Timed trials should not share the machine.
        options = replace(options, jobs=options.jobs or 1)
    if paper is not polyagents and (model or full):
        raise InputError(f"{name} asks no language model. Leave out --model and --full.")
    if paper in (gdl, argumentation):
        cells = list(paper.cells(quick, data or anac_in_corpus()))
    elif data is not None:
        raise InputError(f"{name} reads no data. Leave out --data.")
    else:
        if paper is polyagents:
            model = validate(MindSettings, {"model": model} if model else {}, None).model
            studies = paper.studies(seed, "quick" if quick else "full" if full else "usual", model)
            spec["title"] = f"{title}, on {model}"
        else:
            studies = paper.studies(seed, quick)
        parts = list(map(plan_study, studies))
        cells = [cell for part in parts for cell in part.cells]
        spec["parts"] = [part.spec for part in parts]
    cells = [replace(cell, repetitions=scale * cell.repetitions) for cell in cells]
    plan = Plan(name, seed, tuple(cells), spec, Path.cwd())
    if paper is polyagents:
        plan = replace(plan, events=True, timeout_seconds=MODEL_TIMEOUT_SECONDS, uses_models=True)
    failed = run_plan(plan, folder, options, show).failed
    if in_force()[0].dry_run:
        return {}
    if failed:
        raise AccordError(
            f"{failed} trials failed, so no claim is judged. `accord report {folder}` shows why, "
            "and --retry-failed runs them again."
        )
    return report_claims(load_study(folder), folder)


def report_claims(study: StudyRows, folder: Path) -> dict[str, Any]:
    name, quick = study.spec["paper"], study.spec["quick"]
    paper = _PAPERS[name]
    verdict = paper.judge(study)
    rows = [
        [claim.name, claim.published, claim.measured, "yes" if claim.holds else "no"]
        for claim in verdict.claims
    ]
    note = paper.NOTE + (" A quick run has too few games to judge them by." if quick else "")
    claims = Table("The published claims", note, ["Claim", "Published", "Measured", "Holds"], rows)
    tables = [claims, *verdict.tables]
    return {
        "name": name,
        "quick": quick,
        "claims": list(map(asdict, verdict.claims)),
        "tables": list(map(asdict, verdict.tables)),
        **write_report(study, verdict.conditions, folder, tables, verdict.illustrations),
    }
