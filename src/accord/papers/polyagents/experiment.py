"""Gul and Harré's experiments: Tables 6 to 8, then V1, V2 and V2 with Markov memory."""

from typing import Any

from accord.core.specs import parse_spec
from accord.core.validation import validate
from accord.language.mind import MindSettings
from accord.papers.paper import ClaimVerdict, Design, Paper, PaperRequest
from accord.papers.polyagents import claims
from accord.papers.polyagents.trials import TERMS
from accord.studies.questions.sets import PAPER, PAPER_ASKINGS
from accord.studies.reporting.answers import Answers
from accord.studies.reporting.rows import StudyRows
from accord.studies.reporting.sections import sections_of
from accord.studies.reporting.societies import tables_by_game


class Polyagents(Paper):
    title = "Poly-agents: reasoning structures and public goods"
    note = (
        "From Gul and Harré, Artificial Intelligence with Social and Strategic Awareness. They "
        "used gpt-3.5-turbo and other prompts, so a claim that fails here fails for this model "
        "and wording. The test of each claim is our own. Depths that are not in the tables below "
        "are untested."
    )
    options = ("model", "full")

    def design(self, request: PaperRequest) -> Design:
        given = {"model": request.model} if request.model else {}
        model = validate(MindSettings, given, None).model
        size = "quick" if request.quick else "full" if request.full else "usual"
        return Design.of_studies(studies(request.seed, size, model), subject=model, terms=TERMS)

    def judge(self, study: StudyRows) -> ClaimVerdict:
        claims.check_usable(study)
        found = sections_of(study)
        answers = {
            parse_spec(cell.config["agent"]).parameters["structure"]: Answers.of(cell)
            for cell in study.of("questions")
        }
        full, markov = tables_by_game(study).values()
        judged = [
            *claims.about_structures(answers),
            *claims.about_mono_agents(full[0]),
            *claims.about_depth(full, markov, found.dependences),
        ]
        tables = [claims.beside_published(answers), *found.tables]
        return ClaimVerdict([], judged, tables, found.illustrations)


def studies(seed: int, size: str, model: str) -> list[dict[str, Any]]:
    """The size is "quick", "usual" or "full" (the paper's, for a server)."""
    question_depth, game_depth, items, games, rules, tokens = {
        "quick": (1, 1, 4, 2, "rounds=2,exchanges=0", 8),
        "usual": (2, 2, 40, 4, "exchanges=0", 32),
        "full": (3, 4, PAPER_ASKINGS, 10, "rounds=10,exchanges=10", 128),
    }[size]

    def agent(kind: str, depth: int) -> str:
        structure = claims.structure_of(kind, depth)
        lengths = f"max_tokens={tokens},advice_tokens={tokens}"
        return f"llm:model={model},structure={structure},pick=draw,{lengths}"

    structures = [
        agent(kind, depth) for kind in claims.KINDS for depth in range(1, question_depth + 1)
    ]
    return [
        {
            "seed": seed,
            "questions": PAPER,
            "items": items,
            "agents": [agent("tree", 0), *structures],
        },
        {
            "seed": seed,
            "games": games,
            "domains": [f"public-goods:{rules},memory={kind}" for kind in ("full", "markov")],
            "pairings": [[agent("tree", depth)] * 2 for depth in range(game_depth + 1)],
        },
    ]
