"""Why the mediator does not lead: our utility, the mediator's rule, or the paper's ten games."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from accord.analysis.estimates import mean_of, rate_of
from accord.core.arrays import Floats
from accord.papers.argumentation.cause_trials import (
    EXACT_AT_THE_END,
    OURS,
    PICKS,
    PREDICTORS,
    PRIVATE,
    TRUE,
)
from accord.papers.argumentation.claims import lead
from accord.papers.argumentation.experiment import SEATS, cell
from accord.papers.argumentation.measures import ARGUMENTS, MEDIATOR, PROPOSALS, WELFARE, Settings
from accord.papers.argumentation.mediators import NASH, RULES, SUM
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.plan import Cell
from accord.studies.reporting.formats import MISSING, number
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows

_WEIGHTS = {
    "ours without the base term": "blocks=0",
    "sales and the base term alone": "blocks=1,patience=0,stock=0,waste=0,balance=0",
}
_UTILITIES = (OURS, *_WEIGHTS, EXACT_AT_THE_END, PRIVATE, TRUE)
_ROUNDS = {"Rounds 3 to 8": list(range(3, 9)), "Round 10": [10]}
_NO_TRADE, _JOINT = "no trade", "utilitarian"
_MEASURES = ("payoff_0", "payoff_1", *WELFARE)
_PAPERS_GAMES = 10


class ArgumentationCauses(Paper):
    title = "Why the mediator does not lead"
    note = (
        "Först, Rettinger and Nickles find the mediator best. A deal's true reward is what a seat "
        "sells by it and can expect to sell afterwards, if Accord's mediator settles the later "
        "rounds. Its private reward is the same from the seat's own holdings alone. Both come from "
        "rollouts that never see the game's own draws. A claim holds if every paired 95% interval "
        "is above zero."
    )

    def design(self, request: PaperRequest) -> Design:
        return Design(list(_cells(request.quick)))

    def judge(self, study: StudyRows) -> ClaimVerdict:
        games, states = Settings(), Settings()
        for each in study.cells:
            part, name, setting = (each.labels[key] for key in ("part", "name", "setting"))
            if part == "states":
                states[name] = each.games
            else:
                key = _key(OURS if part == "main" else name, setting)
                games[key] = each.games.with_columns(**WELFARE)
        claims = [_lead(games, utility) for utility in _UTILITIES if utility != TRUE]
        tables = [
            *(_rank_table(states), _regret_table(states)),
            *(_utility_table(games), _rule_table(games), _chance_table(games)),
        ]
        return ClaimVerdict([], claims, tables)


def _cells(quick: bool) -> Iterator[Cell]:
    games, states, true_games = (_PAPERS_GAMES, 4, 2) if quick else (1000, 400, 150)
    sizes = (6, 16, 16) if quick else (10, 256, 1024)
    rollouts = dict(zip(("window", "rollouts", "private_rollouts"), sizes, strict=True))

    def own(trial: str, part: str, name: str, setting: str, count: int, **config: Any) -> Cell:
        labels = {"part": part, "name": name, "setting": setting, "domain": "queue-stack"}
        return Cell(f"argumentation-{trial}", rollouts | config, labels, count)

    def revalued(utility: str, setting: str, count: int = games) -> Cell:
        rule = NASH if setting == MEDIATOR else setting if setting in RULES else None
        config = {"utility": utility, "seats": SEATS.get(setting), "rule": rule}
        return own("revalued", "games", utility, setting, count, **config)

    for setting, seats in SEATS.items():
        yield cell("main", "Queue-Stack", "queue-stack", setting, seats, games)
        yield revalued(PRIVATE, setting)
    yield revalued(OURS, _NO_TRADE)
    for name, rounds in _ROUNDS.items():
        yield own("deal-values", "states", name, MEDIATOR, states, rounds=rounds)
    for setting in (MEDIATOR, ARGUMENTS):
        yield revalued(EXACT_AT_THE_END, setting)
        for name, weights in _WEIGHTS.items():
            yield cell("games", name, f"queue-stack:{weights}", setting, SEATS[setting], games)
    for utility in (OURS, PRIVATE):
        yield from (revalued(utility, rule) for rule in RULES if rule != NASH)
    yield from (revalued(TRUE, setting, true_games) for setting in (MEDIATOR, SUM))


def _key(utility: str, setting: str) -> str:
    return f"{utility}: {MEDIATOR if setting == NASH else setting}"


def _joint(games: Settings, key: str, less: str | None = None) -> str:
    if key not in games or (less and less not in games):
        return MISSING
    if less:
        return number(games.difference(key, less, _JOINT), signed=True)
    return number(games.mean(key, _JOINT))


def _lead(games: Settings, utility: str) -> Claim:
    name = f"The mediator beats arguments, on {utility}"
    keys = _key(utility, MEDIATOR), _key(utility, ARGUMENTS)
    return lead(games, name, "For both players, and by all four welfares", *keys, _MEASURES)


def _rank_table(states: Settings) -> Table:
    middle, last = _ROUNDS
    columns = [(middle, "rank"), (middle, "acceptable_rank"), (last, "rank")]
    rows = [
        [title, *(number(states.mean(name, f"{kind}_{key}")) for name, kind in columns)]
        for key, title in PREDICTORS.items()
    ]
    noise, spread = (number(states.mean(middle, column)) for column in ("noise", "spread"))
    return Table(
        "Rank correlation with true reward",
        f"Spearman's, over the deals of one state, in {len(states[middle])} mediated games for "
        f"each range of rounds. In {middle.lower()}, a seat's true reward has a standard deviation "
        f"between deals of {spread}, and the rollouts' own noise has {noise}. {last} is exact. A "
        "deal is acceptable if both gain by our utility, and a state needs three to count.",
        ["Ranked by", middle, "Their acceptable deals", last],
        rows,
    )


def _regret_table(states: Settings) -> Table:
    def cells(name: str, key: str) -> tuple[str, str]:
        regret, ours = (states.values_of(name, f"regret_{each}") for each in (key, "ours"))
        return number(mean_of(regret)), number(mean_of(regret - ours), signed=True)

    return Table(
        "Regret in one round",
        "The true joint reward that a deal gives up against the best deal, in products. Deals are "
        "picked on one half of the rollouts and scored on the other.",
        ["Deal", *(title for name in _ROUNDS for title in (name, "Less our mediator's"))],
        [
            [title, *(text for name in _ROUNDS for text in cells(name, key))]
            for key, title in PICKS.items()
        ],
    )


def _utility_table(games: Settings) -> Table:
    rows = [
        [
            utility.capitalize(),
            *(_joint(games, _key(utility, setting)) for setting in SEATS),
            _joint(games, _key(utility, MEDIATOR), _key(utility, ARGUMENTS)),
            _joint(games, _key(utility, MEDIATOR), _key(OURS, ARGUMENTS)),
            _joint(games, _key(utility, ARGUMENTS), _key(utility, PROPOSALS)),
        ]
        for utility in _UTILITIES
    ]
    counts = [len(games[_key(utility, MEDIATOR)]) for utility in (OURS, TRUE)]
    return Table(
        "Joint reward by utility",
        f"Over the same {counts[0]:,} games, or the first {counts[1]:,} for true reward, which no "
        f"negotiator can know. With no trade it is {_joint(games, _key(OURS, _NO_TRADE))}.",
        [
            "Utility",
            *(setting.capitalize() for setting in SEATS),
            *("Mediator less arguments", "Less arguments on ours", "Arguments less proposals"),
        ],
        rows,
    )


def _rule_table(games: Settings) -> Table:
    rivals = {OURS: OURS, PRIVATE: PRIVATE, TRUE: PRIVATE}
    rows = [
        [
            rule.capitalize(),
            *(_joint(games, _key(own, rule), _key(its, ARGUMENTS)) for own, its in rivals.items()),
        ]
        for rule in RULES
    ]
    return Table(
        "The mediator's lead by its rule",
        "Joint reward less that of arguments on the same utility, or on private reward where the "
        "mediator has true reward. The first rule is Accord's.",
        ["It maximises", *(f"On {utility}" for utility in rivals)],
        rows,
    )


def _chance_table(games: Settings) -> Table:
    def share(utility: str, order: tuple[str, ...], columns: tuple[str, ...]) -> str:
        def totals(setting: str) -> Floats:
            values = np.array([games.values_of(_key(utility, setting), each) for each in columns])
            return np.asarray(values.reshape(len(columns), -1, _PAPERS_GAMES).sum(axis=2))

        is_ahead = [totals(first) > totals(second) for first, second in pairwise(order)]
        return number(rate_of(np.all(is_ahead, axis=(0, 1)).astype(float)), percent=True)

    three = (MEDIATOR, ARGUMENTS, PROPOSALS)
    orders = {
        "Mediator over arguments, in joint reward": (three[:2], (_JOINT,)),
        "The same for both seats and all four welfares": (three[:2], _MEASURES),
        "Mediator over arguments over proposals, in joint reward": (three, (_JOINT,)),
        "The same for both seats and all four welfares, as published": (three, _MEASURES),
    }
    sets = len(games[_key(OURS, MEDIATOR)]) // _PAPERS_GAMES
    return Table(
        "What ten games show",
        f"The share of {sets:,} separate sets of {_PAPERS_GAMES} games that have this order.",
        ["Order", f"On {OURS}", f"On {PRIVATE}"],
        [[name, *(share(u, *order) for u in (OURS, PRIVATE))] for name, order in orders.items()],
    )
