"""Först, Rettinger and Nickles's comparison of a mediator, proposals and arguments."""

from collections.abc import Iterator
from pathlib import Path

from accord.papers.anac import anac_folder, anac_root
from accord.papers.argumentation import claims, figures
from accord.papers.argumentation.measures import (
    ARGUMENTS,
    FIRM,
    MEDIATOR,
    PROPOSALS,
    Settings,
    by_part,
)
from accord.papers.paper import ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.plan import Cell
from accord.studies.reporting.formats import number
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows

SEATS = {MEDIATOR: None, PROPOSALS: ["proposing"] * 2, ARGUMENTS: ["arguing"] * 2}
_WITH_FIRM = {**SEATS, FIRM: ["arguing:bar=offer"] * 2}
_LYING = (0.25, 0.5, 0.75)
_LISTENERS = {"trusting": "arguing", "wary": "arguing:wary=true"}
_LIARS = {
    f"{listener} {lying}": [f"arguing:lying={lying}", spec]
    for lying in _LYING
    for listener, spec in _LISTENERS.items()
}
_SWEEP = (
    *("types=3,transfer=4", "capacity=3", "capacity=6", "get=3", "get=6", "push=1", "push=3"),
    *("transfer=3", "transfer=8", "patience=0.5", "patience=1", "blocks=0", "blocks=1"),
    *("stock=0", "stock=0.15", "waste=0", "waste=0.3", "balance=0", "balance=0.1"),
)
_ANAC = ("AcquisitionA", "AirportSiteSelectionA", "AmsterdamA", "BarbecueB", "EnglandvsZimbabweA")
"""By name, the first five of 2012 that have a reservation value of 0.5 and no discount."""


class ArgumentationPaper(Paper):
    title = "Arguments, proposals and a mediator"
    note = (
        "From Först, Rettinger and Nickles, Argumentation- vs. Proposal-based Negotiation, which "
        "ran 10 games and gives no parameter values. So a claim is judged by its direction, with "
        "a paired 95% interval, and not by its size. Every setting meets the same resources and "
        "openers."
    )
    options = ("data",)

    def design(self, request: PaperRequest) -> Design:
        return Design(list(cells(request.quick, anac_root(request.data))))

    def judge(self, study: StudyRows) -> ClaimVerdict:
        parts = by_part(study)
        main, others = parts["main"]["Queue-Stack"], parts["other"]
        tables = [
            _main_table(main),
            _sweep_table({"the defaults": main, **parts["sweep"]}),
            _other_table(others),
            _lying_table({"Queue-Stack": main, "Energy Trails": others["Energy Trails"]}),
        ]
        return ClaimVerdict([], claims.judge(main), tables, figures.illustrations(main))


def cells(quick: bool, anac: Path | None) -> Iterator[Cell]:
    def some(
        part: str, name: str, domain: str, settings: dict[str, list[str] | None], games: int
    ) -> Iterator[Cell]:
        count = max(games // 20, 4) if quick else games
        for setting, seats in settings.items():
            yield cell(part, name, domain, setting, seats, count)

    yield from some("main", "Queue-Stack", "queue-stack", SEATS, 1000)
    yield from some("main", "Queue-Stack", "queue-stack", {FIRM: _WITH_FIRM[FIRM], **_LIARS}, 150)
    for change in _SWEEP:
        yield from some("sweep", change, f"queue-stack:{change}", SEATS, 60)
    trails = "energy-trails:boards=2"
    yield from some("other", "Energy Trails", trails, {**_WITH_FIRM, **_LIARS}, 500)
    for seed, name in enumerate(_ANAC):
        domain = anac_folder(anac, "2012", name) or f"linear:issues=4,reservation=0.5,seed={seed}"
        yield from some("other", name if anac else f"Generated {seed}", domain, _WITH_FIRM, 5)


def cell(
    part: str, name: str, domain: str, setting: str, seats: list[str] | None, games: int
) -> Cell:
    is_whole_game = domain.startswith("queue-stack")
    trial = "argumentation-queue-stack" if is_whole_game else "argumentation-negotiation"
    labels = {"part": part, "name": name, "setting": setting, "domain": domain}
    return Cell(trial, {**labels, "seats": seats}, labels, games)


def _main_table(games: Settings) -> Table:
    measures = {
        "Rewards of seat 0": "payoff_0",
        "Rewards of seat 1": "payoff_1",
        "Egalitarian welfare": "egalitarian",
        "Elitist welfare": "elitist",
        "Utilitarian welfare": "utilitarian",
        "Nash welfare": "nash",
        "Agreements": "agreed",
        "Accepted by seat 0": "accepted_0",
        "Accepted by seat 1": "accepted_1",
        "Steps": "steps",
        "Units in proposals": "proposal_units",
        "Units in arguments": "argument_units",
        "Worlds left after 10 offers": "worlds_10",
        "Worlds left at the end": "worlds_end",
    }
    rows = []
    for title, column in measures.items():
        is_share = column.startswith(("agreed", "accepted", "worlds"))
        means = (number(games.mean(setting, column), is_share) for setting in _WITH_FIRM)
        change = number(games.difference(ARGUMENTS, PROPOSALS, column), is_share, signed=True)
        rows.append([title, *means, change])
    return Table(
        "The Queue-Stack game",
        f"{len(games[MEDIATOR]):,} games of 10 rounds in each setting. Rewards and welfare are for "
        "a game, and the rest for a round. bar=offer is our own variant with stronger critiques, "
        f"in {len(games[FIRM]):,} games.",
        ["Measure", *(setting.capitalize() for setting in _WITH_FIRM), "Arguments less proposals"],
        rows,
    )


def _sweep_table(sweep: dict[str, Settings]) -> Table:
    columns = claims.DIRECTIONS
    rows = [
        [
            name,
            *(claims.verdict(games, *direction) for direction in columns.values()),
        ]
        for name, games in sweep.items()
    ]
    return Table(
        "Where the claims hold",
        f"One parameter at a time, in {len(sweep[_SWEEP[0]][MEDIATOR])} games each. A cell has the "
        "paired difference, and says whether its interval lies on the paper's side, on the other, "
        "or on neither. --scale runs more games.",
        ["Parameter", *columns],
        rows,
    )


def _other_table(domains: dict[str, Settings]) -> Table:
    rows = [
        [
            name,
            setting,
            number(games.rate(setting, "agreed"), percent=True),
            *(number(games.mean(setting, column)) for column in ("utilitarian", "steps", "units")),
            ""
            if setting == PROPOSALS
            else number(games.difference(setting, PROPOSALS, "utilitarian"), signed=True),
        ]
        for name, games in domains.items()
        for setting in _WITH_FIRM
    ]
    return Table(
        "Other domains",
        "One negotiation each, with a random opener and free offers. Energy Trails has two boards "
        "and a new instance each time. In an issue domain only the opener and the order of equal "
        "deals vary. Generated domains stand in for ANAC's where there is no --data.",
        ["Domain", "Setting", "Agreements", "Joint gain", "Steps", "Units", "Gain over proposals"],
        rows,
    )


def _lying_table(domains: dict[str, Settings]) -> Table:
    rows = [
        [
            name,
            *setting.split(),
            *(
                number(games.difference(setting, ARGUMENTS, column), column == "agreed", True)
                for column in ("payoff_0", "payoff_1", "agreed")
            ),
            number(games.rate(setting, "caught"), percent=True),
        ]
        for name, games in domains.items()
        for setting in _LIARS
    ]
    return Table(
        "What lying gains",
        "Seat 0 lies. Changes are from the same games with an honest seat 0, in products sold or "
        "in points gained. A wary listener treats an honest partner as a trusting one does.",
        ["Domain", "Listener", "Lying", "Liar's gain", "Listener's", "Agreements", "Games caught"],
        rows,
    )
