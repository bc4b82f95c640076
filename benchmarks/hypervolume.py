"""The search on the ANAC 2014 domains, beside each folder's pareto.xml and the true frontier.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.hypervolume
"""

import argparse
import time

import numpy as np

import accord
from benchmarks.corpus import corpus_folder
from tests.reference.frontiers import hypervolume, published_frontier, true_frontier

DIGITS = 1e-6
"""pareto.xml holds single-precision numbers."""


def audit(published: np.ndarray, true: np.ndarray) -> str:
    """How many of the file's points are on the true frontier, under it, and out of reach."""
    gaps = true[:, None] - published
    on = (np.abs(gaps) <= DIGITS).all(axis=2).any(axis=0)
    reached = (gaps >= -DIGITS).all(axis=2).any(axis=0)
    return f"{on.sum()} / {(reached & ~on).sum()} / {(~reached).sum()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, help="for each search; default: a fixed effort")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--prove", action="store_true", help="add the true frontier (minutes)")
    options = parser.parse_args()

    headers = ["Folder", "CPU s", "Points found", "Hypervolume over the file's"]
    if options.prove:
        headers += ["Over the true", "True points", "File's points: true / dominated / unreachable"]
    print("|", " | ".join(headers), "|\n" + "|---" * len(headers) + "|")
    for folder in sorted(corpus_folder("anac", "2014").iterdir()):
        domain, published = accord.load(folder), published_frontier(folder)
        start = time.process_time()
        found = np.array(accord.analyze(domain, options.seed, seconds=options.seconds).pareto)
        cells = [folder.name, f"{time.process_time() - start:.1f}", len(found)]
        cells.append(f"{hypervolume(found) / hypervolume(published):.2%}")
        if options.prove:
            true = true_frontier(domain)
            cells += [f"{hypervolume(found) / hypervolume(true):.2%}", len(true)]
            cells.append(audit(published, true))
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
