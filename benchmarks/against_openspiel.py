"""Random playouts on one core, beside OpenSpiel's C++ versions of the same games.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.against_openspiel
"""

import statistics
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import NamedTuple

import numpy as np

from accord import gdl
from benchmarks.corpus import corpus_folder

try:
    import pyspiel
except ImportError:
    sys.exit("OpenSpiel is missing. From the repository root: pip install -e '.[bench]'")

GAMES = {
    "ticTacToe": "tic_tac_toe",
    "connectFour": "connect_four(rows=6,columns=8)",
    "breakthrough": "breakthrough(rows=8,columns=8)",
    "reversi": "othello",
}
ROUNDS = 9
SECONDS = 0.4
"""Of CPU time, for one side's turn in a round."""
LEAST_MEAN, LEAST_EACH = 10, 2

Player = Callable[[int, int], float]
"""From a number of playouts and a seed to the first player's wins less losses, as a share."""


class Turn(NamedTuple):
    playouts: int
    lead: float
    cpu_rate: float
    wall_rate: float


def accord_player(game: gdl.Game, jobs: int) -> Player:
    def play(count: int, seed: int) -> float:
        goals = game.playouts(count, seed, jobs=jobs)
        return float(np.sign(goals[:, 0] - goals[:, 1]).mean())

    return play


def openspiel_player(name: str) -> Player:
    game = pyspiel.load_game(name)

    def play(count: int, seed: int) -> float:
        # One simulation evaluates only the root, by `count` rollouts that never leave C++.
        evaluator = pyspiel.RandomRolloutEvaluator(count, seed)
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, seed, False)
        return float(bot.mcts_search(game.new_initial_state()).total_reward)

    return play


def take_turn(play: Player, count: int, seed: int) -> Turn:
    cpu, wall = time.process_time(), time.perf_counter()
    lead = play(count, seed)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    return Turn(count, lead, count / max(cpu, 1e-6), count / wall)


def playouts_per_turn(play: Player) -> int:
    """Finding it also compiles the kernels and warms the caches."""
    play(1, 0)
    count = 100
    while count / (rate := take_turn(play, count, 0).cpu_rate) < SECONDS / 8:
        count *= 4
    return round(rate * SECONDS)


def compare(name: str, their_name: str) -> float:
    """Prints the game's line of the table, and returns the ratio."""
    game = gdl.load(corpus_folder("gdl", "games") / f"{name}.kif", reasoner="circuit")
    players = [accord_player(game, 1), openspiel_player(their_name), accord_player(game, 2)]
    counts = [playouts_per_turn(play) for play in players]
    # The sides take turns, so that a change in the machine's speed reaches both.
    rounds = [
        [take_turn(play, count, seed) for play, count in zip(players, counts, strict=True)]
        for seed in range(1, ROUNDS + 1)
    ]
    ours, theirs, both_cores = zip(*rounds, strict=True)
    speeds = [statistics.median(turn.cpu_rate for turn in side) for side in (ours, theirs)]
    ratios = [one.cpu_rate / other.cpu_rate for one, other in zip(ours, theirs, strict=True)]
    gain = statistics.median(
        two.wall_rate / one.wall_rate for one, two in zip(ours, both_cores, strict=True)
    )
    leads = [statistics.mean(turn.lead for turn in side) for side in (ours, theirs)]
    # A result is -1, 0 or 1, so its variance is at most 1.
    error = sum(1 / (ROUNDS * count) for count in counts[:2]) ** 0.5
    if abs(leads[0] - leads[1]) > 5 * error:
        sys.exit(f"{name} and {their_name} are not the same game: the leads are {leads}.")
    ratio = speeds[0] / speeds[1]
    print(
        f"| {name} | {rounded(speeds[0])} | {rounded(speeds[1])} | {ratio:.1f} "
        f"| {min(ratios):.1f}-{max(ratios):.1f} | {gain:.2f} "
        f"| {leads[0]:+.3f} and {leads[1]:+.3f} |",
        flush=True,
    )
    return ratio


def rounded(rate: float) -> str:
    return f"{float(f'{rate:.3g}'):,.0f}"


def main() -> None:
    corpus_folder("gdl", "games")
    print(f"Playouts a second of CPU time, beside OpenSpiel {version('open-spiel')}\n")
    print("| Game | Accord | OpenSpiel | Ratio | Its range | Gain from 2 jobs | Opener's lead |")
    print("|---|---|---|---|---|---|---|")
    ratios = [compare(name, their_name) for name, their_name in GAMES.items()]
    mean = statistics.geometric_mean(ratios)
    print(f"\nThe geometric mean of the ratios is {mean:.1f}, and the least is {min(ratios):.1f}.")
    if mean < LEAST_MEAN or min(ratios) < LEAST_EACH:
        sys.exit(f"That misses the target: a mean of {LEAST_MEAN}, and {LEAST_EACH} on each game.")


if __name__ == "__main__":
    main()
