"""Which small models beat chance alone. With one that does not, no structure can be tested."""

from accord.core.specs import parse_spec
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.papers.polyagents.claims import check_usable
from accord.papers.polyagents.trials import SEEN, STRONGEST, TERMS, UNSEEN, story_cell
from accord.studies.reporting.answers import Answers
from accord.studies.reporting.formats import number
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows

_MODELS = (
    STRONGEST,
    "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "hf:google/flan-t5-large",
    "hf:HuggingFaceTB/SmolLM2-360M-Instruct",
)


class Screening(Paper):
    title = "Poly-agents: which models beat chance alone"
    note = (
        "Each model takes the likeliest option on BigToM's odd stories, which polyagents-causes "
        "does not use. It beats chance if its 95% interval over stories lies above 50%."
    )
    options = ("model", "data")

    def design(self, request: PaperRequest) -> Design:
        items = 8 if request.quick else 64
        models = [request.model] if request.model else _MODELS[-1:] if request.quick else _MODELS
        cells = [story_cell(request.data, "odd", f"llm:model={model}", items) for model in models]
        return Design(cells, terms=TERMS)

    def judge(self, study: StudyRows) -> ClaimVerdict:
        check_usable(study)
        claims, rows = [], []
        for cell in study.cells:
            model, answers = parse_spec(cell.config["agent"]).parameters["model"], Answers.of(cell)
            parts = (answers, answers.in_group(UNSEEN), answers.in_group(SEEN))
            right, *groups = (number(part.accuracy(), percent=True) for part in parts)
            rows.append([model, str(len(cell.games)), right, *groups])
            beats = answers.accuracy().low > 0.5
            claims.append(Claim(f"{model} beats chance", "Our own check", right, beats))
        headers = ["Model", "Asked", "Right", "False belief", "True belief"]
        note = "Any rule that ignores whether the change was seen scores 50%."
        return ClaimVerdict([], claims, [Table("Lone models", note, headers, rows)])
