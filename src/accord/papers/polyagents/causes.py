"""Whether a tree beats even controls on balanced questions, and what its notes do."""

from accord.papers.paper import ClaimVerdict, Design, Paper, PaperRequest
from accord.papers.polyagents.screening import _MODELS
from accord.papers.polyagents.trials import TERMS, story_cell
from accord.studies.plan import Cell
from accord.studies.questions.sets import PAPER
from accord.studies.reporting.rows import StudyRows

SHALLOW = ("mono", "tree:1", "cot:2")
DEEP = ("tree:2", "cot:6", "pool:6", "vote:3/cot:2")
NOTES = ("alone", "right", "wrong")


class Causes(Paper):
    title = "Poly-agents: structures against even controls"
    note = ""
    options = ("model", "data")

    def design(self, request: PaperRequest) -> Design:
        model = request.model or _MODELS[0]
        askings, many, fewer, tokens = (4, 4, 4, 4) if request.quick else (24, 64, 32, 32)

        def agent(structure: str) -> str:
            return f"llm:model={model},structure={structure},advice_tokens={tokens}"

        def on_stories(structure: str, items: int, notes: str = "") -> Cell:
            return story_cell(request.data, "even", agent(structure), items, notes)

        def on_larry(structure: str) -> Cell:
            labels = {"questions": PAPER, "agent": f"{agent(structure)},pick=draw"}
            return Cell("questions", {**labels, "items": askings}, labels, 1)

        cells = [
            *map(on_larry, SHALLOW),
            *(on_stories(structure, many) for structure in SHALLOW),
            *(on_stories("tree:1", many, notes) for notes in NOTES),
            *(cell for each in DEEP for cell in (on_larry(each), on_stories(each, fewer))),
        ]
        return Design(cells, subject=model, terms=TERMS)

    def judge(self, study: StudyRows) -> ClaimVerdict:
        return ClaimVerdict([], [], [])
