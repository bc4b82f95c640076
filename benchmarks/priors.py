"""What a belief from dialogue is worth to `bayes`, in points, on CaSiNo's held-out dialogues.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.priors CHECKPOINT
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import accord
from accord.analysis.estimates import mean_of
from accord.core.arrays import Floats
from accord.core.seeds import derive_seed
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.neural.ranker import load_ranker
from accord.dialogue.priorities import Priorities, infer_all
from accord.domains.issues.campsite import CAMPERS
from accord.studies.reporting.formats import number
from benchmarks.corpus import corpus_folder

OPPONENTS = ("boulware", "linear")


def contenders(belief: Priorities, folder: Path) -> list[str]:
    """`bayes` with no prior, a flat one, the dialogue's and the truth."""
    flat = tuple(1.0 for _ in belief.orders)
    true = tuple(float(order == belief.truth) for order in belief.orders)
    agents = ["bayes"]
    for name, chances in {"flat": flat, "dialogue": belief.beliefs[-1], "true": true}.items():
        replace(belief, beliefs=(chances,)).write_prior(folder / f"{name}.json")
        agents.append(f"bayes:prior={folder / name}.json")
    return agents


def points(belief: Priorities, agent: str, opponent: str, seed: int, rounds: int) -> float:
    agents = [agent]
    agents.insert(belief.partner_seat, opponent)
    result = accord.negotiate(str(belief.domain), agents, seed, rounds)
    return result.utilities[1 - belief.partner_seat]


def play(beliefs: Sequence[Priorities], deadlines: Sequence[int], folder: Path) -> Floats:
    """Indexed [deadline, opponent, dialogue, prior].

    A dialogue's two seats meet different opponents, who change seats with every dialogue.
    """
    scores = np.empty((len(deadlines), len(OPPONENTS), len(beliefs) // 2, 4))
    for place, belief in enumerate(beliefs):
        dialogue, seat = divmod(place, 2)
        opponent, seed = (dialogue + seat) % 2, derive_seed(0, "priors", dialogue, seat)
        agents = contenders(belief, folder)
        for row, rounds in enumerate(deadlines):
            scores[row, opponent, dialogue] = [
                points(belief, agent, OPPONENTS[opponent], seed, rounds) for agent in agents
            ]
    return scores


def print_table(scores: Floats, deadlines: Sequence[int]) -> None:
    print(
        "| Offers | Opponent | No prior | Flat | Dialogue | Truth | Dialogue - no prior "
        "| Dialogue - flat | Truth - flat |\n" + "|---" * 9 + "|"
    )
    for rounds, by_opponent in zip(deadlines, scores, strict=True):
        rows = {**dict(zip(OPPONENTS, by_opponent, strict=True)), "Both": by_opponent.mean(axis=0)}
        for opponent, by_dialogue in rows.items():
            none, flat, heard, true = by_dialogue.T
            means = (f"{mean:.1f}" for mean in by_dialogue.mean(axis=0))
            gaps = (heard - none, heard - flat, true - flat)
            cells = [str(rounds), opponent, *means]
            cells += (number(mean_of(gap), signed=True) for gap in gaps)
            print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", help="a hybrid or continuous ranker, trained on CaSiNo")
    parser.add_argument("--rounds", type=int, nargs="+", default=[10, 40], help="the deadlines")
    options = parser.parse_args()
    corpus_folder("casino")
    dialogues = read_corpus("casino").splits["test"]
    seated = [(dialogue, camper) for dialogue in dialogues for camper in CAMPERS]
    beliefs = infer_all(load_ranker(options.checkpoint), seated, words_alone=True)
    is_right = [each.orders[np.argmax(each.beliefs[-1])] == each.truth for each in beliefs]
    print(
        f"{len(dialogues)} dialogues, from both seats. An observation is a dialogue. "
        f"The likeliest order is the true one in {np.mean(is_right):.1%}.\n"
    )
    with TemporaryDirectory() as folder:
        print_table(play(beliefs, options.rounds, Path(folder)), options.rounds)


if __name__ == "__main__":
    main()
