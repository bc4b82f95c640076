"""How often a ranker picks what people really said and did, and reads its partner's needs."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from accord.analysis.estimates import Estimate, clustered
from accord.core.errors import InputError
from accord.core.seeds import generator
from accord.dialogue.dialogues import Corpus, Task
from accord.dialogue.examples import Example, examples_of
from accord.dialogue.perspectives import ORDERS, Perspective, perspectives_of
from accord.dialogue.predictions import Predicts
from accord.dialogue.progress import Show
from accord.dialogue.selection import Ranking, UtilityScorer, fitted_weight, masked, weighed

NEEDS, NEEDS_FROM_WORDS = "needs", "needs from words alone"
STAGES = {"ranker": "Ranker", "mask": "With mask", "utility": "Re-ranked", "blend": "Blended"}
"""The last two both follow the mask."""

_FITTING_EXAMPLES = 400
"""Of each task. That is enough for one weight, and each costs a pass through the utility model."""


@dataclass(frozen=True)
class Outcome:
    """Of one example. A stage that was not run is None."""

    dialogue: int
    task: str
    chance: float
    ranker: bool
    mask: bool | None = None
    utility: bool | None = None
    blend: bool | None = None
    weight: float | None = None
    gold_refused: bool | None = None


def outcomes(
    ranker: Predicts, corpus: Corpus, split: str, utility: UtilityScorer | None, show: Show
) -> list[Outcome]:
    perspectives = perspectives_of(corpus.split(split))
    if not perspectives:
        raise InputError(f"{corpus.name}: its {split} split has no turn to predict.")
    examples = examples_of(perspectives)
    predictions = ranker.predict(perspectives, examples, show)
    rankings = list(map(masked, examples, predictions.scores))
    weights = {}
    if utility is not None:
        rankings = _weighed_where_it_matters(rankings, utility, show)
        weights = blend_weights(ranker, corpus, utility, show)
    found = [
        _outcome(each, utility is not None, weights.get(each.example.task)) for each in rankings
    ]
    if ranker.models_needs:
        alone = [each.words_alone() for each in perspectives if each.true_order is not None]
        found += _needs(NEEDS, predictions.orders)
        found += _needs(NEEDS_FROM_WORDS, ranker.predict(alone, [], show).orders)
    return found


def blend_weights(
    ranker: Predicts, corpus: Corpus, utility: UtilityScorer, show: Show
) -> dict[Task, float]:
    """For each task of the validation split."""
    every = examples_of(perspectives_of(corpus.splits.get("valid", ())))
    weights = {}
    for task in dict.fromkeys(each.task for each in every):
        own = [each for each in every if each.task == task]
        drawn = generator(0, "blend", task).permutation(len(own))[:_FITTING_EXAMPLES]
        examples = [own[n] for n in sorted(drawn)]
        scores = ranker.predict(_perspectives(examples), examples, show).scores
        rankings = list(map(masked, examples, scores))
        weights[task] = fitted_weight(_weighed_where_it_matters(rankings, utility, show))
    return weights


def _weighed_where_it_matters(
    rankings: list[Ranking], utility: UtilityScorer, show: Show
) -> list[Ranking]:
    """A gold outside the top three is missed whatever the utility model says."""
    close = [n for n, each in enumerate(rankings) if each.example.gold in each.top]
    judged = dict(zip(close, weighed([rankings[n] for n in close], utility, show), strict=True))
    return [judged.get(n, each) for n, each in enumerate(rankings)]


def _perspectives(examples: Sequence[Example]) -> list[Perspective]:
    return list(dict.fromkeys(each.perspective for each in examples))


def _outcome(ranking: Ranking, has_utility: bool, weight: float | None) -> Outcome:
    example, gold = ranking.example, ranking.example.gold
    is_action = example.task == "action"
    return Outcome(
        example.perspective.dialogue,
        example.task,
        example.is_listed / len(example.candidates),
        bool(ranking.scores.argmax() == gold),
        ranking.pick() == gold if is_action else None,
        ranking.pick(math.inf) == gold if has_utility else None,
        None if weight is None else ranking.pick(weight) == gold,
        weight,
        (example.is_listed and ranking.refusals[gold] is not None) if is_action else None,
    )


def _needs(task: str, orders: Mapping[Perspective, Any]) -> Iterator[Outcome]:
    for perspective, chances in orders.items():
        if perspective.true_order is not None:
            is_right = bool(chances[-1].argmax() == perspective.true_order)
            yield Outcome(perspective.dialogue, task, 1 / len(ORDERS), is_right)


def by_task(found: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    tasks = defaultdict(list)
    for outcome in found:
        tasks[outcome.task].append(outcome)
    return dict(tasks)


def rate(found: Sequence[Outcome], stage: str) -> Estimate | None:
    """Of one task's outcomes, with an interval that allows for their sharing dialogues."""
    if getattr(found[0], stage) is None:
        return None
    return clustered(_column(found, stage), _column(found, "dialogue"))


def summary(found: Sequence[Outcome]) -> dict[str, Any]:
    """Of one task's outcomes, as JSON."""
    rates = {stage: rate(found, stage) for stage in STAGES}
    return {
        "examples": len(found),
        "chance": float(_column(found, "chance").mean()),
        **{stage: each and each.to_dict() for stage, each in rates.items()},
        "weight": found[0].weight,
        "gold_refused": sum(bool(each.gold_refused) for each in found),
        "gold_unlisted": unlisted(found),
    }


def unlisted(found: Sequence[Outcome]) -> int:
    """Real turns that were not among their candidates, so that no guess could find them."""
    return sum(not each.chance for each in found)


def _column(found: Sequence[Outcome], name: str) -> Any:
    return np.array([getattr(outcome, name) for outcome in found], dtype=float)
