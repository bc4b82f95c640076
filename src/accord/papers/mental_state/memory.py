"""Qiu et al.'s mechanism where it can matter: a state of the world that the text has lost."""

from accord.dialogue import loading
from accord.papers.mental_state import claims, figures, handovers
from accord.papers.mental_state.claims import NO_EDGES
from accord.papers.mental_state.experiment import SEEDS, TERMS, refuse_dry_run
from accord.papers.mental_state.handovers import CONDITIONS, HIDDEN, SHOWN
from accord.papers.mental_state.results import Results, estimate, hits, lead, rate, results_of
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.plan import Cell
from accord.studies.reporting.formats import number
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows

_TRIAL = "mental-state-memory"
_WHOLE_HISTORY = "cross-ranker, whole history"
_POOLED = "discrete, pooled only"
_GRAPHS = ("hybrid", "continuous", "discrete")
_MODELS = {
    **{model: (model, ["window"]) for model in _GRAPHS},
    _POOLED: ("discrete", ["window", "pooled"]),
    NO_EDGES: ("discrete", ["window", "no-edges"]),
    "cross-ranker": ("cross-ranker", ["window"]),
    _WHOLE_HISTORY: ("cross-ranker", []),
    **{rule: (rule, []) for rule in handovers.WINDOW_ONLY},
}
_DIALOGUES = {"train": 2000, "valid": 200, "test": 300}
_RECIPE = {"epochs": 20, "patience": 4, "batch": 48, "learning_rate": 2e-3}


class MentalStateMemory(Paper):
    title = "A mental-state graph as a memory"
    note = (
        "A test of the mechanism of Qiu et al., Towards Socially Intelligent Agents with Mental "
        "State Transition and Human Utility. The dialogues are synthetic, and say nothing about "
        "people. A lead counts if its 95% interval, over dialogues and seeds, is above zero."
    )

    def design(self, request: PaperRequest) -> Design:
        refuse_dry_run(request)
        loading.require_neural()
        shared = {
            "dialogues": dict.fromkeys(_DIALOGUES, 8) if request.quick else _DIALOGUES,
            "recipe": {"epochs": 1} if request.quick else _RECIPE,
            "utility": None,
            "checkpoints": str(request.folder / "models"),
        }
        cells = [
            Cell(
                _TRIAL,
                {"model": model, "changes": changes, **shared},
                {"model": label},
                1 if request.quick or model in handovers.WINDOW_ONLY else SEEDS,
            )
            for label, (model, changes) in _MODELS.items()
        ]
        return Design(cells, "synthetic handovers", TERMS)

    def judge(self, study: StudyRows) -> ClaimVerdict:
        results = results_of(study)
        tables = [_accuracies(results), figures.trainings(study)]
        picture = figures.illustration(results, study.spec["title"])
        return ClaimVerdict([], _claims(results), tables, [picture])


def _claims(results: Results) -> list[Claim]:
    hidden, shown = (results[condition, "action"] for condition in (HIDDEN, SHOWN))

    def growth(model: str) -> Claim:
        gaps = [hits(each[model]) - hits(each["cross-ranker"]) for each in (hidden, shown)]
        # A difference of two differences may pass 1, so it is estimated at half its size.
        half = estimate((gaps[0] - gaps[1]) / 2, hidden[model], are_differences=True)
        whole = type(half)(half.n, 2 * half.mean, 2 * half.low, 2 * half.high)
        name = "Hiding the events widens the hybrid's lead over the cross-ranker"
        return claims.claim(name, "not tested", {"hidden, less shown": whole})

    return [
        *(
            claims.claim(
                f"The {model} graph recalls what the text no longer shows",
                "by an example",
                {f"over {NO_EDGES}": lead(hidden[model], hidden[NO_EDGES])},
            )
            for model in _GRAPHS
        ),
        claims.claim(
            "The discrete graph does so with attention and pooling alone",
            "by an example",
            {f"over {NO_EDGES}": lead(hidden[_POOLED], hidden[NO_EDGES])},
        ),
        growth("hybrid"),
        claims.claim(
            "The hybrid beats a ranker that reads the whole history",
            "not tested",
            {"hidden": lead(hidden["hybrid"], hidden[_WHOLE_HISTORY])},
        ),
    ]


def _accuracies(results: Results) -> Table:
    hidden, shown = (results[condition, "action"] for condition in CONDITIONS)
    rows = [
        [
            model,
            *(number(found, percent=True) for found in map(rate, (runs, shown[model])) if found),
        ]
        for model, runs in hidden.items()
    ]
    note = f"{figures.sample(hidden['hybrid'])} The mask allows every candidate."
    return Table("The right person is hugged", note, ["Model", "Hidden", "Shown"], rows)
