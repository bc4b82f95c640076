"""The text of an issue domain's game: fixed rules, and facts that describe the domain."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

from accord.core.errors import quote
from accord.domains.issues.space import Space, Value
from accord.domains.strategic.conversion.agenda import Item
from accord.domains.strategic.conversion.scoring import Score
from accord.domains.strategic.conversion.wiring import OFF, Network, Sensor

_DILEMMA = """
; Each seat in turn cooperates or defects. The issues are settled only if all cooperate.
(init (stage vote0))
(<= (acts ?seat) (true (stage ?now)) (ballot ?now ?seat ?then))
(<= (legal ?seat cooperate) (true (stage ?now)) (ballot ?now ?seat ?then))
(<= (legal ?seat defect) (true (stage ?now)) (ballot ?now ?seat ?then))
(<= (legal ?seat noop) (role ?seat) (not (acts ?seat)))
(<= (next (stage ?then)) (true (stage ?now)) (ballot ?now ?seat ?then))
(<= (next (defected ?seat)) (does ?seat defect))
(<= (next (defected ?seat)) (true (defected ?seat)))
(<= defection (true (defected ?seat)))
(<= cooperation (role ?seat) (not (true (defected ?seat))))
(<= broken (true (stage s0_0)) defection)
(<= terminal broken)

; If all defect, each has its reservation value. Otherwise defectors win all and the rest nothing.
(<= (goal ?seat ?goal) broken (not cooperation) (reservation ?seat ?goal))
(<= (goal ?seat ?goal) broken cooperation (true (defected ?seat)) (temptation ?seat ?goal))
(<= (goal ?seat 0) broken (role ?seat) (not (true (defected ?seat))))

; The seats take turns to choose a value. An option is a value that leaves a legal deal.
(<= (acts ?seat) (true (stage ?now)) (settles ?now ?seat ?issue))
(<= (legal ?seat (choose ?issue ?value))
    (true (stage ?now)) (settles ?now ?seat ?issue) (option ?now ?value ?then))
(<= (next (stage ?then))
    (true (stage ?now)) (settles ?now ?seat ?issue) (does ?seat (choose ?issue ?value))
    (option ?now ?value ?then))
(<= (next (chosen ?issue ?value)) (does ?seat (choose ?issue ?value)))
(<= (next (chosen ?issue ?value)) (true (chosen ?issue ?value)))
(<= terminal (true (stage agreed)))
"""

_ARITHMETIC = """
; Utilities are worked out in binary. A sensor is a wire that some values of one issue turn on.
; A parity gate and a majority gate on the same three wires give their sum and their carry.
(wire w0 0)
(wire w1 1)

; Four wires make a digit, and a numeral turns a seat's digits into its goal.
(<= (shows ?seat ?place ?digit)
    (display ?seat ?place ?a ?b ?c ?d) (wire ?a ?w) (wire ?b ?x) (wire ?c ?y) (wire ?d ?z)
    (digit ?w ?x ?y ?z ?digit))
"""

_GATES = {
    "sensor": """
(<= (sensed ?wire) (sensor ?wire ?issue) (true (chosen ?issue ?value)) (trips ?wire ?value))
(<= (wire ?wire 1) (sensor ?wire ?issue) (sensed ?wire))
(<= (wire ?wire 0) (sensor ?wire ?issue) (not (sensed ?wire)))
""",
    "inverse": """
(<= (wire ?wire ?bit) (inverse ?wire ?a) (wire ?a ?x) (odd ?x 1 0 ?bit))
""",
    "parity": """
(<= (wire ?wire ?bit)
    (parity ?wire ?a ?b ?c) (wire ?a ?x) (wire ?b ?y) (wire ?c ?z) (odd ?x ?y ?z ?bit))
""",
    "majority": """
(<= (wire ?wire ?bit) (majority ?wire ?a ?b ?c) (wire ?a ?bit) (wire ?b ?bit))
(<= (wire ?wire ?bit) (majority ?wire ?a ?b ?c) (wire ?a ?bit) (wire ?c ?bit))
(<= (wire ?wire ?bit) (majority ?wire ?a ?b ?c) (wire ?b ?bit) (wire ?c ?bit))
""",
}

_DIGIT_BITS = 4
_LONGEST_SYMBOL = 40
_RESERVED = frozenset(
    re.findall(
        r"(?<![?\w])[a-z]\w*", re.sub(";.*", "", "".join([_DILEMMA, _ARITHMETIC, *_GATES.values()]))
    )
) | {"and", "base", "distinct", "input", "negotiate", "numeral", "or", "random", "sees"}


def role(seat: int) -> str:
    return f"seat{seat}"


def fact(*terms: object) -> str:
    return f"({' '.join(map(str, terms))})"


class Symbols:
    """A safe and distinct symbol for each issue, and for each value within its issue."""

    def __init__(self, space: Space) -> None:
        self.issues = _symbols(space.names)
        self.values = [_symbols(issue.values) for issue in space.issues]

    def move(self, issue: int, code: int) -> str:
        return fact("choose", self.issues[issue], self.values[issue][code])


def _symbols(names: Iterable[Value]) -> list[str]:
    symbols: dict[str, None] = {}
    for position, name in enumerate(names):
        text = name if isinstance(name, str) else f"{name:.15g}".replace("-", "minus ")
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
        symbol = "_".join(re.findall("[a-z0-9]+", plain))[:_LONGEST_SYMBOL] or "unnamed"
        while symbol in symbols or symbol in _RESERVED:
            symbol += f"_{position}"
        symbols[symbol] = None
    return list(symbols)


def game_text(
    name: str,
    seats: int,
    agenda: Sequence[Item],
    symbols: Symbols,
    network: Network,
    scores: Mapping[int, Score],
    scale: int,
) -> str:
    """A seat without a score has the goal 0 everywhere."""
    lines = [
        f"; The issue domain {quote(name).encode('ascii', 'backslashreplace').decode()} as a game.",
        *(_scale_comment(seat, scores.get(seat)) for seat in range(seats)),
        "",
        *(fact("role", role(seat)) for seat in range(seats)),
        _DILEMMA,
        *_dilemma_facts(seats, scores, scale),
        *_agenda_facts(seats, agenda, symbols),
        _ARITHMETIC,
        *_goal_rules(seats, scores, scale),
        "",
        *_network_facts(network, scores.values(), symbols),
    ]
    return "\n".join(lines) + "\n"


def _scale_comment(seat: int, score: Score | None) -> str:
    return f"; {role(seat)}: {score.scale.describe() if score else 'utility left out'}."


def _dilemma_facts(seats: int, scores: Mapping[int, Score], scale: int) -> Iterator[str]:
    for seat in range(seats):
        then = f"vote{seat + 1}" if seat + 1 < seats else "s0_0"
        score = scores.get(seat)
        yield fact("ballot", f"vote{seat}", role(seat), then)
        yield fact("reservation", role(seat), score.scale.reservation_goal if score else 0)
        yield fact("temptation", role(seat), scale if score else 0)


def _agenda_facts(seats: int, agenda: Sequence[Item], symbols: Symbols) -> Iterator[str]:
    for turn, item in enumerate(agenda):
        yield ""
        for stage in range(len(item.stages)):
            now = f"s{turn}_{stage}"
            yield fact("settles", now, role(turn % seats), symbols.issues[item.issue])
            for code, to in item.options(stage):
                then = f"s{turn + 1}_{to}" if turn + 1 < len(agenda) else "agreed"
                yield fact("option", now, symbols.values[item.issue][code], then)


def _goal_rules(seats: int, scores: Mapping[int, Score], scale: int) -> Iterator[str]:
    places = range(0, scale.bit_length(), _DIGIT_BITS)[::-1]
    shown = " ".join(fact("shows", "?seat", place, f"?d{place}") for place in places)
    numeral = fact("numeral", "?seat", *(f"?d{place}" for place in places), "?goal")
    yield f"(<= (goal ?seat ?goal)\n    (true (stage agreed)) {shown} {numeral})"
    for bits in product((0, 1), repeat=3):
        yield fact("odd", *bits, sum(bits) % 2)
    for digit, bits in enumerate(product((0, 1), repeat=_DIGIT_BITS)):
        yield fact("digit", *bits, digit)
    for seat in range(seats):
        yield ""
        if (score := scores.get(seat)) is None:
            yield f"(<= (goal {role(seat)} 0) (true (stage agreed)))"
            continue
        for place in places:
            wires = [*score.bits[place : place + _DIGIT_BITS], *[OFF] * _DIGIT_BITS][:_DIGIT_BITS]
            yield fact("display", role(seat), place, *(f"w{wire}" for wire in reversed(wires)))
        for number, goal in enumerate(score.goals):
            digits = ((number >> place) % 2**_DIGIT_BITS for place in places)
            yield fact("numeral", role(seat), *digits, goal)


def _network_facts(network: Network, scores: Iterable[Score], symbols: Symbols) -> Iterator[str]:
    used = network.feeding(wire for score in scores for wire in score.bits)
    kinds = {"sensor" if isinstance(source, Sensor) else source.kind for _, source in used}
    yield from (rules for kind, rules in _GATES.items() if kind in kinds)
    for wire, source in used:
        if isinstance(source, Sensor):
            values = symbols.values[source.issue]
            trips = (fact("trips", f"w{wire}", values[code]) for code in source.codes)
            yield " ".join([fact("sensor", f"w{wire}", symbols.issues[source.issue]), *trips])
        else:
            yield fact(source.kind, f"w{wire}", *(f"w{other}" for other in source.inputs))
