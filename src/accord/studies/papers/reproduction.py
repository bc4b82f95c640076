"""Run a paper's experiment and judge its claims."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from accord.core.errors import AccordError, InputError, quote, suggest
from accord.core.validation import validate
from accord.language.mind import MindSettings
from accord.language.policy import current_policy
from accord.studies.papers import (
    argumentation,
    colored_trails,
    energy_trails,
    gdl,
    mental_state,
    polyagents,
)
from accord.studies.papers.anac import anac_in_corpus
from accord.studies.papers.request import Request
from accord.studies.plan import MODEL_TIMEOUT_SECONDS, Plan
from accord.studies.reporting.page import Table, write_report
from accord.studies.reporting.rows import StudyRows
from accord.studies.reporting.summary import load_study
from accord.studies.runner import Progress, RunOptions, run_plan
from accord.studies.spec import plan_study

_PAPERS = {
    "energy-trails": energy_trails,
    "colored-trails": colored_trails,
    "gdl": gdl,
    "argumentation": argumentation,
    "polyagents": polyagents,
    "mental-state": mental_state,
}
_TAKEN_BY = {
    "data": ("gdl", "argumentation", "mental-state"),
    "model": ("polyagents",),
    "full": ("polyagents", "mental-state"),
    "utility": ("mental-state",),
}
_TRAINING_TIMEOUT_SECONDS = 30 * 86_400
_HOLDS = {True: "yes", False: "no", None: "one series cannot tell"}


def reproduce(
    request: Request, options: RunOptions, show: Callable[[Progress], None] | None = None
) -> dict[str, Any]:
    """The claims and the report's numbers, or nothing in a dry run."""
    _check(request)
    folder = request.folder
    if _PAPERS[request.name] is gdl and options.scheduler is None:
        # Timed trials should not share the machine.
        options = replace(options, jobs=options.jobs or 1)
    failed = run_plan(_plan(request), folder, options, show).failed
    if current_policy()[0].dry_run:
        return {}
    if failed:
        raise AccordError(
            f"{failed} trials failed, so no claim is judged. `accord report {folder}` shows why, "
            "and --retry-failed runs them again."
        )
    return report_claims(load_study(folder), folder)


def _check(request: Request) -> None:
    name = request.name
    if name not in _PAPERS:
        raise InputError(f"No experiment is named {quote(name)}. {suggest(name, _PAPERS)}")
    if request.quick and request.full:
        raise InputError("Give --quick or --full, not both.")
    for option, takers in _TAKEN_BY.items():
        if getattr(request, option) and name not in takers:
            raise InputError(f"--{option} is for {', '.join(takers)}, not {name}. Leave it out.")


def _plan(request: Request) -> Plan:
    name, seed, quick = request.name, request.seed, request.quick
    paper = _PAPERS[name]
    title = paper.TITLE + (" (quick run)" if quick else "")
    spec: dict[str, Any] = {"title": title, "paper": name, "quick": quick}
    terms: dict[str, Any] = {}
    if paper is mental_state:
        cells, data = paper.cells(request)
        spec["title"] = f"{title}, on {data}"
        terms = {"timeout_seconds": _TRAINING_TIMEOUT_SECONDS, "uses_models": request.full}
    elif paper in (gdl, argumentation):
        cells = list(paper.cells(quick, Path(request.data) if request.data else anac_in_corpus()))
    else:
        if paper is polyagents:
            model = validate(MindSettings, {"model": request.model} if request.model else {}, None)
            size = "quick" if quick else "full" if request.full else "usual"
            studies = paper.studies(seed, size, model.model)
            spec["title"] = f"{title}, on {model.model}"
            terms = {"events": True, "timeout_seconds": MODEL_TIMEOUT_SECONDS, "uses_models": True}
        else:
            studies = paper.studies(seed, quick)
        parts = list(map(plan_study, studies))
        cells = [cell for part in parts for cell in part.cells]
        spec["parts"] = [part.spec for part in parts]
    cells = [replace(cell, repetitions=request.scale * cell.repetitions) for cell in cells]
    return Plan(name, seed, tuple(cells), spec, Path.cwd(), **terms)


def report_claims(study: StudyRows, folder: Path) -> dict[str, Any]:
    name, quick = study.spec["paper"], study.spec["quick"]
    paper = _PAPERS[name]
    verdict = paper.judge(study)
    rows = [
        [claim.name, claim.published, claim.measured, _HOLDS[claim.holds]]
        for claim in verdict.claims
    ]
    note = paper.NOTE + (" A quick run is too small to judge them by." if quick else "")
    claims = Table("The published claims", note, ["Claim", "Published", "Measured", "Holds"], rows)
    tables = [claims, *verdict.tables]
    return {
        "name": name,
        "title": study.spec["title"],
        "quick": quick,
        "claims": list(map(asdict, verdict.claims)),
        "tables": list(map(asdict, verdict.tables)),
        **write_report(study, verdict.conditions, folder, tables, verdict.illustrations),
    }
