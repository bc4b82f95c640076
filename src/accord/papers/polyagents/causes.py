"""Whether a tree beats even controls on balanced questions, and what its notes do."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from accord.core.specs import parse_spec
from accord.language.structure_specs import MONO
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.papers.polyagents.claims import ByStructure, check_usable, points, published
from accord.papers.polyagents.trials import SEEN, STRONGEST, TERMS, UNSEEN, story_cell
from accord.studies.plan import Cell
from accord.studies.questions.sets import MISSED, PAPER, READ
from accord.studies.reporting.answers import Answers
from accord.studies.reporting.formats import number, whole
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import CellRows, StudyRows

_SHALLOW = (MONO, "tree:1", "cot:2")
_DEEP = ("tree:2", "cot:6", "pool:6", "vote:3/cot:2")
_CONTROLS = {1: "cot:2", 2: "cot:6"}
"""For each depth of tree, the chain of thought that has as many tokens."""
_NOTES = {
    "alone": "Its children's notes, and no story",
    "right": "The story, and notes that give the right answer",
    "wrong": "The story, and notes that give the wrong answer",
}
_OURS = "Our own check"


class Causes(Paper):
    title = "Poly-agents: structures against even controls"
    note = (
        "Gul and Harré used gpt-3.5-turbo and other prompts, so a claim that fails here fails for "
        "this model and wording. A claim holds if its paired 95% interval lies above 0."
    )
    options = ("model", "data")

    def design(self, request: PaperRequest) -> Design:
        model = request.model or STRONGEST
        askings, many, fewer, tokens = (4, 4, 4, 4) if request.quick else (24, 64, 32, 32)

        def agent(structure: str) -> str:
            return f"llm:model={model},structure={structure},advice_tokens={tokens}"

        def on_stories(structure: str, items: int, notes: str = "") -> Cell:
            return story_cell(request.data, "even", agent(structure), items, notes)

        def on_larry(structure: str) -> Cell:
            labels = {"questions": PAPER, "agent": f"{agent(structure)},pick=draw"}
            return Cell("questions", {**labels, "items": askings}, labels, 1)

        cells = [
            *map(on_larry, _SHALLOW),
            *(on_stories(structure, many) for structure in _SHALLOW),
            *(on_stories("tree:1", many, notes) for notes in _NOTES),
            *(cell for each in _DEEP for cell in (on_larry(each), on_stories(each, fewer))),
        ]
        return Design(cells, subject=model, terms=TERMS)

    def judge(self, study: StudyRows) -> ClaimVerdict:
        check_usable(study)
        larry, stories = (_by_structure(study.of(t)) for t in ("questions", "polyagents-stories"))
        notes = {cell.config["notes"]: Answers.of(cell) for cell in study.of("polyagents-notes")}
        tables = [
            _structures("The paper's question and its twin", larry, MISSED, READ),
            _structures("BigToM", stories, UNSEEN, SEEN),
            _notes(stories["tree:1"], notes),
        ]
        return ClaimVerdict([], [*_about_trees(larry, stories), *_about_notes(notes)], tables)


def _by_structure(cells: list[CellRows]) -> ByStructure:
    return {parse_spec(c.config["agent"]).parameters["structure"]: Answers.of(c) for c in cells}


def _lead(name: str, source: str, one: Answers, other: Answers) -> Claim:
    lead, _ = one.lead_over(other)
    return Claim(name, source, points(lead), lead.low > 0)


def _about_trees(larry: ByStructure, stories: ByStructure) -> Iterator[Claim]:
    for depth, control in _CONTROLS.items():
        tree = f"tree:{depth}"
        own = larry[tree].in_group(MISSED)
        name = f"{tree} beats a lone model on the paper's question"
        yield _lead(name, published("tree", depth), own, larry[MONO])
        yield _lead(f"{name} and its twin", _OURS, larry[tree], larry[MONO])
        yield _lead(f"{tree} beats a lone model on BigToM", _OURS, stories[tree], stories[MONO])
        yield _lead(f"{tree} beats {control} on BigToM", _OURS, stories[tree], stories[control])


def _about_notes(notes: dict[str, Answers]) -> Iterator[Claim]:
    alone = notes["alone"].accuracy()
    yield Claim("Notes alone beat chance", _OURS, number(alone, percent=True), alone.low > 0.5)
    yield _lead("The root follows planted notes", _OURS, notes["right"], notes["wrong"])


def _right(answers: Answers) -> str:
    return number(answers.accuracy(), percent=True)


def _structures(title: str, answers: ByStructure, unseen: str, seen: str) -> Table:
    def lean(own: Answers) -> Answers:
        """As if every answer that has the change unseen were right."""
        is_unseen = (pl.col("group") == unseen) == pl.col("correct").cast(pl.Boolean)
        return replace(own, rows=own.rows.with_columns(correct=is_unseen.cast(pl.Float64)))

    rows = [
        [
            structure,
            str(len(own.rows)),
            whole(own.written()),
            *map(_right, (own.in_group(unseen), own.in_group(seen), own)),
            points(own.lead_over(answers[MONO])[0]) * (structure != MONO),
            points(lean(own).lead_over(lean(answers[MONO]))[0]) * (structure != MONO),
        ]
        for structure, own in answers.items()
    ]
    note = (
        "Written is the tokens generated for an answer. A rule that ignores whether the change was "
        "seen scores 50% on both. The lean is the share of answers that have it unseen. Gain and "
        "lean are less those of mono on the same questions."
    )
    headers = ["Structure", "Asked", "Written", "False belief", "True belief", "Both"]
    return Table(title, note, [*headers, "Gain", "Lean"], rows)


def _notes(tree: Answers, notes: dict[str, Answers]) -> Table:
    rows = [["The story, and its children's notes", _right(tree), ""]]
    rows += [[_NOTES[k], _right(own), points(own.lead_over(tree)[0])] for k, own in notes.items()]
    note = f"The root of tree:1 on the same {len(tree.rows)} questions of BigToM."
    return Table("What the root reads", note, ["It reads", "Right", "Over the first"], rows)
