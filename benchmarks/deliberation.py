"""The games of Abdelnabi and others, "Cooperation, Competition, and Maliciousness", as domains."""

from typing import Any

import accord
from accord.core.seeds import generator
from benchmarks.corpus import corpus_folder


def games() -> list[str]:
    return sorted(path.parent.name for path in corpus_folder("deliberation").glob("*/config.txt"))


def domain_of(game: str, seed: int) -> Any:
    """A party's threshold is its reservation value. The seed draws the order of the seats."""
    paths = sorted(corpus_folder("deliberation", game, "scores_files").iterdir())
    profiles = {}
    for place in generator(seed, "seats").permutation(len(paths)):
        *rows, threshold = paths[place].read_text().strip().splitlines()
        points = {f"issue {n}": list(map(int, row.split(","))) for n, row in enumerate(rows)}
        profiles[paths[place].stem] = {"points": points, "reservation": int(threshold)}
    issues = {name: [f"option {n}" for n in range(len(row))] for name, row in points.items()}
    return accord.issue_domain(issues=issues, profiles=profiles)
