"""Each claim in chapter 4 of Tilleman's thesis, as a test on measured results."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from statistics import fmean

import numpy as np

from accord.papers.energy_trails.figures import (
    CONDITIONS,
    LEVEL,
    PAIRINGS,
    PUBLISHED_P,
    WITH_TOM,
    Measured,
)
from accord.papers.paper import Claim
from accord.studies.reporting.measures import MEASURES

_TWO_COMPETE, _TWO_COOPERATE, _FOUR_COMPETE, _FOUR_COOPERATE = CONDITIONS
_WITH_ORDER_0, _WITHOUT_ORDER_0 = PAIRINGS[:3], PAIRINGS[3:]
_MIXED = ("0v1", "0v2")
_CHANCE = 1 / 7


def judge(measured: Measured) -> list[Claim]:
    sections = (_acceptance, _gains, _timeouts, _rounds, _beliefs, _tables)
    return [claim for section in sections for claim in section(measured)]


def _acceptance(m: Measured) -> Iterator[Claim]:
    key = "acceptance"
    yield _against_baseline(m, "20a", key, _TWO_COMPETE, WITH_TOM, 1)
    rate = {pairing: m.mean(key, _TWO_COMPETE, pairing) for pairing in PAIRINGS}
    by_mean_order = [rate["0v0"], rate["0v1"], (rate["0v2"] + rate["1v1"]) / 2, rate["1v2"]]
    yield Claim(
        f"Figure 20a: acceptance by order ({_TWO_COMPETE})",
        "Rises with the mean order, and dips at 2v2",
        _listed(m, key, _TWO_COMPETE, PAIRINGS),
        _rises(by_mean_order) and rate["2v2"] < rate["1v2"],
    )
    yield _against_baseline(m, "20b", key, _TWO_COOPERATE, _MIXED, -1)
    yield _against_baseline(m, "20c", key, _FOUR_COMPETE, ("0v1", "0v2", "1v2", "2v2"), 1)
    yield _only_these_differ(m, "20c", key, _FOUR_COMPETE, ("0v1", "0v2", "1v2", "2v2"))
    yield _only_these_differ(m, "20d", key, _FOUR_COOPERATE, ("0v2", "2v2"))
    yield _largest_effect(m, "20", key)


def _gains(m: Measured) -> Iterator[Claim]:
    yield _against_baseline(m, "21a", "gain", _TWO_COMPETE, WITH_TOM, 1)
    yield _against_baseline(m, "21b", "gain", _TWO_COOPERATE, ("0v1",), -1)
    yield _only_these_differ(m, "21b", "gain", _TWO_COOPERATE, ("0v1", *_WITHOUT_ORDER_0))
    signs = {
        name: [m.direction("gain", name, pairing) for pairing in WITH_TOM] for name in CONDITIONS
    }
    yield Claim(
        "Figure 21: where every pairing gains more",
        f"Only with {_TWO_COMPETE} are all five significantly above 0v0",
        "; ".join(f"{name}: {each.count(1)} of 5" for name, each in signs.items()),
        [name for name, each in signs.items() if min(each) == 1] == [_TWO_COMPETE],
    )
    differing = {name: len(each) - each.count(0) for name, each in signs.items()}
    yield Claim(
        "Figure 21: where gains differ least",
        f"The fewest significant differences are with {_FOUR_COOPERATE}",
        "; ".join(f"{name}: {number}" for name, number in differing.items()),
        all(
            differing[_FOUR_COOPERATE] < differing[name]
            for name in CONDITIONS
            if name != _FOUR_COOPERATE
        ),
    )
    yield _higher_without_order_0(m, "21b", "gain", _TWO_COOPERATE)
    yield _largest_effect(m, "21", "gain")
    key = "gain_given_agreement"
    yield _against_baseline(m, "22a", key, _TWO_COMPETE, WITH_TOM, 0)
    yield _against_baseline(m, "22b", key, _TWO_COOPERATE, _MIXED, 1)
    yield _largest_effect(m, "22", key)


def _timeouts(m: Measured) -> Iterator[Claim]:
    key = "timeouts"

    def count(pairings: Sequence[str]) -> int:
        cells = product(CONDITIONS, pairings)
        return round(sum(m.pairing(*cell).games * m.mean(key, *cell) for cell in cells))

    yield Claim(
        "Figure 23: who times out",
        "Time-outs occur, but only in pairings without order 0",
        f"{count(_WITH_ORDER_0)} with order 0, {count(_WITHOUT_ORDER_0)} without",
        count(_WITH_ORDER_0) == 0 < count(_WITHOUT_ORDER_0),
    )
    estimates = [m.finding(key, _TWO_COMPETE, pairing).estimate for pairing in _WITHOUT_ORDER_0]
    yield Claim(
        f"Figure 23a: time-outs by order ({_TWO_COMPETE})",
        "Change little from 1v1 to 2v2 (taken as overlapping intervals)",
        _listed(m, key, _TWO_COMPETE, _WITHOUT_ORDER_0),
        max(each.low for each in estimates) <= min(each.high for each in estimates),
    )
    for figure, condition, sign, verb in (
        ("23b", _TWO_COOPERATE, 1, "Rise"),
        ("23c", _FOUR_COMPETE, -1, "Fall"),
    ):
        yield Claim(
            f"Figure {figure}: time-outs by order ({condition})",
            f"{verb} from 1v1 to 2v2",
            _listed(m, key, condition, _WITHOUT_ORDER_0),
            _rises([sign * m.mean(key, condition, pairing) for pairing in _WITHOUT_ORDER_0]),
        )
    rates = {name: fmean(m.mean(key, name, pairing) for pairing in PAIRINGS) for name in CONDITIONS}
    two_compete, two_cooperate, *four = rates.values()
    yield Claim(
        "Figure 23: time-outs by condition",
        f"More on 4 boards, and fewest with {_TWO_COMPETE}",
        "; ".join(f"{name}: {rate:.1%}" for name, rate in rates.items()),
        two_compete < two_cooperate < min(four),
    )


def _rounds(m: Measured) -> Iterator[Claim]:
    key = "rounds"
    for panel, condition in zip("abcd", CONDITIONS, strict=True):
        fewer = ("0v2",) if condition == _FOUR_COOPERATE else _MIXED
        yield _against_baseline(m, f"24{panel}", key, condition, fewer, -1)
        if condition != _TWO_COMPETE:
            yield _higher_without_order_0(m, f"24{panel}", key, condition)
    yield _only_these_differ(m, "24d", key, _FOUR_COOPERATE, WITH_TOM[1:])
    yield _wider_spread(m, "24", key, (_TWO_COOPERATE, _FOUR_COOPERATE), "with cooperative scoring")
    longest = max(product(CONDITIONS, PAIRINGS), key=lambda cell: m.mean(key, *cell))
    yield Claim(
        "Figure 24: the longest negotiations",
        f"Almost 12 rounds, in 1v1 with {_FOUR_COOPERATE}",
        f"{m.mean(key, *longest):.1f} offers, in {longest[1]} with {longest[0]}",
        longest == (_FOUR_COOPERATE, "1v1") and 11 <= m.mean(key, *longest) <= 13,
    )


def _beliefs(m: Measured) -> Iterator[Claim]:
    def rates(seat: int, condition: str) -> list[float]:
        means = (m.mean(f"belief_correct_{seat}", condition, pairing) for pairing in PAIRINGS)
        return [mean for mean in means if not math.isnan(mean)]

    every = [rate for seat, name in product((0, 1), CONDITIONS) for rate in rates(seat, name)]
    yield Claim(
        "Figure 25: beliefs against chance",
        "Every agent of order 1 or 2 guesses right more often than 1 in 7",
        f"{sum(rate > _CHANCE for rate in every)} of {len(every)} do; "
        f"from {min(every):.1%} to {max(every):.1%}",
        min(every) > _CHANCE,
    )
    yield _wider_spread(
        m, "25", "belief_correct_1", (_FOUR_COMPETE, _FOUR_COOPERATE), "on 4 boards"
    )
    seats = {name: (fmean(rates(0, name)), fmean(rates(1, name))) for name in CONDITIONS}
    yield Claim(
        "Figure 25: beliefs by seat",
        "In every condition, the opener is right less often",
        "; ".join(
            f"{name}: {first:.1%} against {second:.1%}" for name, (first, second) in seats.items()
        ),
        all(first < second for first, second in seats.values()),
    )


def _tables(m: Measured) -> Iterator[Claim]:
    for number, key in enumerate(PUBLISHED_P, 1):
        cells = [
            (published < LEVEL, ours < LEVEL) for row in m.p_values(key) for published, ours in row
        ]
        published, ours = map(sum, zip(*cells, strict=True))
        same = sum(first == second for first, second in cells)
        yield Claim(
            f"Table A.{number}: {MEASURES[key].title.lower()}",
            f"{published} of {len(cells)} comparisons are significant",
            f"{ours} are; {same} match in significance, whatever their direction",
            same == len(cells),
        )


def _against_baseline(
    m: Measured, figure: str, key: str, condition: str, pairings: Sequence[str], direction: int
) -> Claim:
    relation = {1: "significantly above", -1: "significantly below", 0: "no different from"}
    return Claim(
        _name(figure, key, condition),
        f"{', '.join(pairings)}: {relation[direction]} 0v0",
        _listed(m, key, condition, ("0v0", *pairings)),
        all(m.direction(key, condition, pairing) == direction for pairing in pairings),
    )


def _only_these_differ(
    m: Measured, figure: str, key: str, condition: str, pairings: Sequence[str]
) -> Claim:
    return Claim(
        f"{_name(figure, key, condition)}, exceptions",
        f"Only {', '.join(pairings)} differ significantly from 0v0",
        _listed(m, key, condition, PAIRINGS),
        [pairing for pairing in WITH_TOM if m.direction(key, condition, pairing)] == list(pairings),
    )


def _wider_spread(m: Measured, figure: str, key: str, wider: Sequence[str], where: str) -> Claim:
    """The spread is the highest pairing's mean less the lowest's."""
    means = {
        name: np.array([m.mean(key, name, pairing) for pairing in PAIRINGS]) for name in CONDITIONS
    }
    spread = {name: np.fmax.reduce(each) - np.fmin.reduce(each) for name, each in means.items()}
    return Claim(
        f"Figure {figure}: {MEASURES[key].title.lower()}, spread of the pairings",
        f"The pairings differ most {where}",
        "; ".join(f"{name}: {_shown(key, each)}" for name, each in spread.items()),
        all(
            spread[first] > spread[second]
            for first, second in product(wider, spread.keys() - wider)
        ),
    )


def _higher_without_order_0(m: Measured, figure: str, key: str, condition: str) -> Claim:
    return Claim(
        f"{_name(figure, key, condition)}, without order 0",
        "Higher in every pairing without order 0 than in any with it",
        _listed(m, key, condition, PAIRINGS),
        all(
            m.mean(key, condition, higher) > m.mean(key, condition, lower)
            for higher, lower in product(_WITHOUT_ORDER_0, _WITH_ORDER_0)
        ),
    )


def _largest_effect(m: Measured, figure: str, key: str) -> Claim:
    effects = {
        name: fmean(m.mean(key, name, pairing) for pairing in WITH_TOM) - m.mean(key, name, "0v0")
        for name in CONDITIONS
    }
    return Claim(
        f"Figure {figure}: {MEASURES[key].title.lower()}, by condition",
        f"The other pairings differ most from 0v0 with {_FOUR_COMPETE}",
        "; ".join(f"{name}: {_shown(key, effect, '+')}" for name, effect in effects.items()),
        all(abs(effect) <= abs(effects[_FOUR_COMPETE]) for effect in effects.values()),
    )


def _name(figure: str, key: str, condition: str) -> str:
    return f"Figure {figure}: {MEASURES[key].title.lower()} ({condition})"


def _listed(m: Measured, key: str, condition: str, pairings: Sequence[str]) -> str:
    """A star marks a significant difference from 0v0."""
    return ", ".join(
        f"{pairing} {_shown(key, m.mean(key, condition, pairing))}"
        + "*" * abs(m.direction(key, condition, pairing))
        for pairing in pairings
    )


def _shown(key: str, value: float, sign: str = "") -> str:
    return format(
        value, sign + (".1%" if MEASURES[key].percent else ".2f" if key == "rounds" else ".0f")
    )


def _rises(values: Sequence[float]) -> bool:
    return values[0] < values[-1] and all(before <= after for before, after in pairwise(values))
