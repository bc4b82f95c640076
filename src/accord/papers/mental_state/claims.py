"""What section 5.3 of Qiu et al. claims. Its table of results is missing from the paper."""

from collections.abc import Sequence

from accord.analysis.estimates import Estimate
from accord.dialogue.dialogues import TASKS
from accord.papers.mental_state.results import Results, lead
from accord.papers.paper import Claim
from accord.studies.reporting.formats import number

NO_EDGES = "no edges"
"""The discrete model without its graph's edges. Its other inputs and its layers are the same."""


def claims(results: Results) -> list[Claim]:
    """On the test split. A claim about a task that the data lacks is left out."""
    tests = {task: results["test", task] for task in TASKS if ("test", task) in results}

    def leads(
        model: str, others: Sequence[str], tasks: Sequence[str] = TASKS
    ) -> dict[str, Estimate]:
        return {
            f"{task}, over {other}": lead(each[model], each[other])
            for task, each in tests.items()
            for other in others
            if task in tasks and other in each
        }

    masked, spoilt = {}, {}
    for task, each in tests.items():
        hybrid = each["hybrid"]
        before = "ranker" if hybrid[0][0].mask is None else "mask"
        if before == "mask":
            masked["action, with it over without"] = lead(hybrid, hybrid, ("mask", "ranker"))
        if hybrid[0][0].utility is not None:
            spoilt[f"{task}, without it over with"] = lead(hybrid, hybrid, (before, "utility"))
    tested = [
        (
            "The hybrid model beats the bi-ranker and the cross-ranker",
            "by a large margin",
            leads("hybrid", ("bi-ranker", "cross-ranker")),
        ),
        (
            "The hybrid model beats the same network with no edges",
            "not tested",
            leads("hybrid", [NO_EDGES]),
        ),
        (
            "The discrete model beats the same network with no edges",
            "not tested",
            leads("discrete", [NO_EDGES]),
        ),
        (
            "Hybrid is the best of the three graphs",
            "on nearly every measure",
            leads("hybrid", ("discrete", "continuous")),
        ),
        (
            "The continuous graph beats the discrete one on speech",
            "no figure",
            leads("continuous", ["discrete"], ["speech"]),
        ),
        (
            "The discrete graph beats the continuous one on actions",
            "no figure",
            leads("discrete", ["continuous"], ["action"]),
        ),
        ("The mask improves the hybrid model's actions", "by about 1%", masked),
        ("Plain re-ranking by utility hurts the hybrid model", "no figure", spoilt),
    ]
    return [claim(*each) for each in tested if each[2]]


def claim(name: str, published: str, leads: dict[str, Estimate]) -> Claim:
    """It holds if every lead is above zero."""
    measured = (
        f"{what}: {number(each, percent=True, signed=True)}" for what, each in leads.items()
    )
    return Claim(name, published, "; ".join(measured), all(each.low > 0 for each in leads.values()))
