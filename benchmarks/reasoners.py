"""What each reasoner takes to start and to make one move, and how many games have a circuit.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.reasoners
"""

import random
import statistics
import time

from accord import gdl
from benchmarks.corpus import corpus_folder

GAMES = ("ticTacToe", "connectFour", "breakthrough", "reversi")
SECONDS = 1.0


def step_seconds(game: gdl.Game) -> float:
    """A step asks whether the game is over, for each role's moves and for the next state."""
    rng, steps, start = random.Random(0), 0, time.process_time()
    while time.process_time() - start < SECONDS:
        state = game.initial
        while not game.is_terminal(state):
            state = game.next(state, [rng.choice(game.legal(state, role)) for role in game.roles])
            steps += 1
    return (time.process_time() - start) / steps


def main() -> None:
    folder = corpus_folder("gdl", "games")
    print("| Game | A step on the circuit | On the prover |\n|---|---|---|")
    for name in GAMES:
        games = [gdl.load(folder / f"{name}.kif", reasoner=each) for each in ("circuit", "prover")]
        games[0].playouts(1)
        print(f"| {name} |", *(f"{1e6 * step_seconds(game):.0f} µs |" for game in games))
    seconds: dict[str, list[float]] = {"circuit": [], "prover": []}
    for file in sorted(folder.glob("*.kif")):
        start = time.perf_counter()
        seconds[gdl.load(file).reasoner].append(time.perf_counter() - start)
    for reasoner, times in seconds.items():
        print(
            f"{len(times)} games run on the {reasoner}. Loading takes a median of "
            f"{statistics.median(times):.2f} s, and at most {max(times):.1f} s."
        )


if __name__ == "__main__":
    main()
