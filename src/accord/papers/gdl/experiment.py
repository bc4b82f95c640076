"""De Jonge and Zhang's Tables 2 to 4: how fast a domain can be searched in its GDL form."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from accord.analysis.estimates import mean_of
from accord.papers.anac import anac_folder, anac_root
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.plan import Cell
from accord.studies.reporting.formats import number
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows

_ISSUES, _BOARD = "gdl-issue-search", "gdl-board-search"
_MILLION = 1_000_000
_LINEAR = {
    # Its ANAC 2012 folder, a generated domain of about its size, and the published seconds.
    "Energy": ("EnergyA", "linear:issues=8,values=5", 3.135),
    "Travel": ("TravelA", "linear:issues=11,values=3", 1.324),
    "Supermarket": ("SupermarketA", "linear:issues=6,values=7", 0.791),
    "EnergySmall": ("EnergySmallA", "linear:issues=6,values=5", 0.120),
    "Car": ("CarA", "linear:issues=6,values=5,opposition=0.5", 0.106),
}
_HYPERCUBE_SECONDS = {10: (12.9, 25.2), 30: (19.3, 50.3), 50: (27.5, 61.9)}
_HYPERCUBE_VARIANTS = ("", "Discounted", "DiscountedwithRV", "withRV")
_BOARDS = ((6, 7), (6, 8), (7, 8), (7, 9), (8, 9), (8, 10))
_BOARD_SECONDS = 42.0
_SMALL_BOARD = "gdl-trails:size=4,chips=4,rounds=12,kind=moving-pays"


class GdlSearch(Paper):
    title = "GDL as a negotiation language"
    note = (
        "From de Jonge and Zhang, GDL as a Unifying Domain Description Language for Declarative "
        "Automated Negotiation, Tables 2 to 4, measured in Java on a laptop of 2018. A claim of "
        "speed holds if this machine is at least as fast. Building a circuit is timed apart."
    )
    options = ("data",)
    is_timed = True

    def design(self, request: PaperRequest) -> Design:
        return Design(list(cells(request.quick, anac_root(request.data))))

    def judge(self, study: StudyRows) -> ClaimVerdict:
        groups: dict[str, dict[str, list[pl.DataFrame]]] = defaultdict(lambda: defaultdict(list))
        for cell in study.cells:
            groups[cell.config["table"]][cell.config["group"]].append(cell.games)
        linear, cubes, boards, small = (
            {group: pl.concat(rows) for group, rows in groups[table].items()}
            for table in ("2", "3", "4", "small")
        )
        is_anac = Path(study.cells[0].config["domain"]).is_absolute()
        source = (
            "ANAC's own domains."
            if is_anac
            else "Generated domains stand in for ANAC's: see --data."
        )
        tables = [
            _table(
                "Table 2: linear domains",
                f"Every deal, with both seats' utilities. {source}",
                "Domain",
                linear,
                [(seconds, seconds) for *_, seconds in _LINEAR.values()],
            ),
            _table(
                "Table 3: hypercube domains",
                f"The first million deals, with both seats' utilities. {source}",
                "Issues",
                cubes,
                list(_HYPERCUBE_SECONDS.values()),
            ),
            _table(
                "Table 4: Colored Trails",
                "The first million deals of new all-dependent boards. The paper's took about 42 s.",
                "Board",
                boards,
                [(_BOARD_SECONDS, _BOARD_SECONDS)] * len(boards),
            ),
        ]
        return ClaimVerdict(
            [], [*_issue_claims(linear, cubes), *_board_claims(boards, small)], tables
        )


def cells(quick: bool, anac: Path | None) -> list[Cell]:
    """Without the ANAC domains, generated ones of their sizes stand in."""
    result = []

    def add(trial: str, table: str, group: str, domain: str, count: int = 1, **more: Any) -> None:
        labels = {"table": table, "group": group, "domain": domain}
        result.append(Cell(trial, {**labels, "branches": _MILLION, **more}, labels, count))

    for name, (folder, stand_in, _) in _LINEAR.items():
        add(_ISSUES, "2", name, anac_folder(anac, "2012", folder) or stand_in, 1 if quick else 10)
    for issues in _HYPERCUBE_SECONDS:
        variants = _HYPERCUBE_VARIANTS[: 1 if quick else None]
        if anac is None:
            add(_ISSUES, "3", str(issues), f"hypercube:issues={issues}", len(variants))
        for variant in variants if anac else ():
            add(
                _ISSUES,
                "3",
                str(issues),
                anac_folder(anac, "2014", f"{issues}issues{variant}"),
            )
    for size, chips in _BOARDS:
        group, spec = f"{size} x {size}, {chips} chips", f"gdl-trails:size={size},chips={chips}"
        add(_BOARD, "4", group, spec, 1 if quick else 5, exact=False)
    add(_BOARD, "small", "4 x 4, 4 chips", _SMALL_BOARD, 6 if quick else 30, exact=True)
    return result


def _issue_claims(linear: dict[str, pl.DataFrame], cubes: dict[str, pl.DataFrame]) -> list[Claim]:
    energy, published = _most(linear["Energy"], "explore"), _LINEAR["Energy"][2]
    slowest = {int(issues): _most(rows, "explore") for issues, rows in cubes.items()}
    least_gain = min(_HYPERCUBE_SECONDS[issues][0] / time for issues, time in slowest.items())
    by_size = [float(np.median(rows["explore_seconds"])) for rows in cubes.values()]
    claims = [
        Claim(
            "A linear domain is explored quickly",
            f"All 390,625 deals of Energy in {published:.1f} s",
            f"{_duration(energy)}, or {published / energy:,.0f} times as fast",
            energy <= published,
        ),
        Claim(
            "A hypercube domain is explored quickly",
            "A million deals in 13 to 62 s",
            f"{_span(pl.concat(cubes.values()), 'explore')}, at least {least_gain:,.0f} times as "
            "fast as the quickest published time at each size",
            least_gain >= 1,
        ),
        Claim(
            "Exploring slows with the number of issues",
            "Overall, from 10 to 30 to 50 issues",
            f"Medians of {', '.join(map(_duration, by_size))}",
            by_size == sorted(by_size),
        ),
    ]
    for kind, groups, limit in (("linear", linear, 0.001), ("hypercube", cubes, 0.009)):
        rows = pl.concat(groups.values())
        claims.append(
            Claim(
                f"MCTS finds a {kind} domain's reservation value at once",
                f"Within {_duration(limit)}",
                f"{_span(rows, 'reservation')}, and right in {_right(rows)}",
                _most(rows, "reservation") <= limit and bool(rows["correct"].min()),
            )
        )
    return claims


def _board_claims(boards: dict[str, pl.DataFrame], small: dict[str, pl.DataFrame]) -> list[Claim]:
    rows, moving = pl.concat(boards.values()), pl.concat(small.values())
    slowest, median = _most(rows, "explore"), float(np.median(rows["reservation_seconds"]))
    return [
        Claim(
            "Colored Trails is explored quickly",
            f"A million deals in about {_BOARD_SECONDS:g} s",
            f"{_span(rows, 'explore')}, at least {_BOARD_SECONDS / slowest:,.0f} times as fast",
            slowest <= _BOARD_SECONDS,
        ),
        Claim(
            "MCTS finds a board's reservation values",
            "On 29 of 30 boards",
            f"On {_right(rows)}",
            float(np.mean(rows["correct"].to_numpy())) >= 29 / 30,
        ),
        Claim(
            "It finds them in seconds",
            "In 3 to 10 s",
            f"{_span(rows, 'reservation')}, with a median of {_duration(median)}",
            _most(rows, "reservation") <= 10,
        ),
        Claim(
            "It also finds them where moving pays",
            "Not tested: on the paper's boards it is best to stand still",
            f"It matches exact maximax on {_right(moving)} small boards",
            bool(moving["correct"].min()),
        ),
    ]


def _table(
    title: str,
    note: str,
    first_header: str,
    groups: dict[str, pl.DataFrame],
    published: list[tuple[float, float]],
) -> Table:
    headers = [first_header, "Branches", "Published", "Exploring, ms", "Times as fast, at least"]
    rows = [
        [
            name,
            f"{games['branches'][0]:,}",
            _between(low, high),
            _milliseconds(games, "explore"),
            f"{low / _most(games, 'explore'):,.0f}",
            _milliseconds(games, "reservation"),
            _right(games),
            _span(games, "build"),
        ]
        for (name, games), (low, high) in zip(groups.items(), published, strict=True)
    ]
    return Table(title, note, [*headers, "Reservation values, ms", "Right", "Building"], rows)


def _milliseconds(rows: pl.DataFrame, what: str) -> str:
    return number(mean_of(1000 * rows[f"{what}_seconds"].to_numpy()))


def _most(rows: pl.DataFrame, what: str) -> float:
    return float(rows[f"{what}_seconds"].to_numpy().max())


def _span(rows: pl.DataFrame, what: str) -> str:
    return _between(float(rows[f"{what}_seconds"].to_numpy().min()), _most(rows, what))


def _between(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys(map(_duration, (low, high))))


def _duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def _right(rows: pl.DataFrame) -> str:
    return f"{rows['correct'].sum()} of {len(rows)}"
