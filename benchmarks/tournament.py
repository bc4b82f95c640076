"""`bayes` in a round robin with nine other negotiators, on domains that it was not tuned on.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.tournament --out DIR
It is a study, so it resumes, and `accord report DIR` has every pairing.
"""

import argparse
from pathlib import Path

import polars as pl

import accord
from accord.analysis.estimates import mean_of
from accord.studies.reporting.formats import number
from benchmarks.corpus import corpus_folder

FIELD = (
    *("Atlas3", "HardHeaded", "AgentK", "CUHKAgent", "PonPokoAgent", "AgentGG", "Caduceus"),
    *("MiCRONegotiator", "BoulwareTBNegotiator"),
)


def unseen_folders(anac: Path) -> list[Path]:
    """The 2012 folders whose issues are not those of any domain of 2010 or 2011."""

    def shape(folder: Path) -> tuple[tuple[str, int], ...]:
        parts = accord.load(folder).view(0).parts
        return tuple(sorted((part.name.strip().lower(), len(part.values)) for part in parts))

    earlier = {shape(folder) for folder in anac.glob("201[01]/*/")}
    return [folder for folder in sorted(anac.glob("2012/*/")) if shape(folder) not in earlier]


def unseen_variants() -> dict[bool, list[Path]]:
    """Each unseen domain's first variant without a discount, and its first with one."""
    found: dict[bool, dict[str, Path]] = {False: {}, True: {}}
    for folder in unseen_folders(corpus_folder("anac")):
        is_discounted = min(map(accord.load(folder).discount, (0, 1))) < 1
        found[is_discounted].setdefault(folder.name[:-1], folder)
    return {is_discounted: list(each.values()) for is_discounted, each in found.items()}


def by_seat(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each seat of each game."""
    return pl.concat(
        rows.select(
            "domain",
            agent=pl.col(f"agent_{seat}").str.strip_prefix("negmas:"),
            utility=f"utility_{seat}",
            agreed=pl.col("outcome") == "agreement",
        )
        for seat in (0, 1)
    )


def print_table(seats: pl.DataFrame) -> None:
    means = seats.pivot("agent", index="domain", values="utility", aggregate_function="mean")
    ranked = sorted(means.columns[1:], key=lambda agent: -means[agent].mean())
    print(f"{len(seats) // 2:,} games on {len(means)} domains. An observation is a domain.\n")
    print(
        "| Agent | Mean utility | Behind the leader | Agreements | Domains won |\n"
        + "|---" * 5
        + "|"
    )
    for agent in ranked:
        behind = number(mean_of((means[ranked[0]] - means[agent]).to_numpy()))
        agreed = seats.filter(pl.col("agent") == agent)["agreed"].mean()
        won = (means[agent] == means.select(ranked).max_horizontal()).sum()
        print(
            f"| {agent} | {means[agent].mean():.3f} | {'' if agent == ranked[0] else behind} "
            f"| {agreed:.0%} | {won} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", required=True, help="the study's folder")
    parser.add_argument("--discounted", action="store_true", help="the variants with a discount")
    parser.add_argument("--repetitions", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    folders = unseen_variants()[options.discounted]
    study = {
        "title": "bayes against the field",
        "domains": list(map(str, folders)),
        "agents": ["bayes", *(f"negmas:{name}" for name in FIELD)],
        "self_play": False,
        "rounds": 500,
        "repetitions": options.repetitions,
    }
    rows = accord.studies.run(study, options.out, jobs=options.jobs)
    if failed := rows["error"].drop_nulls().to_list():
        raise SystemExit(f"{len(failed)} games failed, the first with {failed[0]}")
    print_table(by_seat(rows))


if __name__ == "__main__":
    main()
