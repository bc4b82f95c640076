"""A board of de Jonge and Zhang's Colored Trails, and what can be achieved on it, without GDL."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product, zip_longest

COLOURS = ("red", "blue", "yellow", "green", "purple", "orange")
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
CHIP_POINTS, TARGET_POINTS, STEP_POINTS, NEAR = 5, 50, 10, 3
TOP_GOAL = 100
SEATS = (0, 1)

Square = tuple[int, int]
"""Row and column, from the top left."""
Hand = tuple[int, ...]
"""Chips by colour."""
Walk = tuple[tuple[str, int], ...]
"""Each step's direction and colour."""


def points(chips: int, steps_away: int) -> int:
    bonus = TARGET_POINTS - STEP_POINTS * steps_away if steps_away <= NEAR else 0
    return min(CHIP_POINTS * chips + bonus, TOP_GOAL)


def distance(first: Square, second: Square) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


@dataclass(frozen=True)
class Layout:
    grid: tuple[tuple[int, ...], ...]
    """Colours, indexed [row, column]."""
    hands: tuple[Hand, Hand]
    rounds: int
    """The most moves, of both seats together."""

    @property
    def starts(self) -> tuple[Square, Square]:
        last = len(self.grid) - 1
        return (0, 0), (last, last)

    @property
    def targets(self) -> tuple[Square, Square]:
        """In the centre. Where that is four squares, each seat has the furthest."""
        far, near = len(self.grid) // 2, (len(self.grid) - 1) // 2
        return (far, far), (near, near)

    @property
    def journey(self) -> int:
        """The steps from either seat's start to its target."""
        return distance(self.starts[0], self.targets[0])

    @property
    def standing_still(self) -> tuple[int, ...]:
        """The goals if nobody moves."""
        return tuple(points(sum(hand), self.journey) for hand in self.hands)

    @cached_property
    def alone(self) -> tuple[int, ...]:
        """Each seat's best goal with its own chips.

        No seat can harm the other or gains by giving, so these are the minimax and maximax values.
        """
        return tuple(max([self.standing_still[s], *self.rewarding_walks(s)]) for s in SEATS)

    def rewarding_walks(self, seat: int) -> Iterator[int]:
        """The goals of walks on the seat's own chips that are no worse than standing still."""
        hand, target = self.hands[seat], self.targets[seat]
        # A walk is worth no more than one that carries straight on to the target.
        longest = TARGET_POINTS // CHIP_POINTS
        for square, left, _ in self._walks(seat, hand, longest):
            goal = points(sum(left), distance(square, target))
            if goal >= self.standing_still[seat]:
                yield goal

    @cached_property
    def both_arrive(self) -> tuple[tuple[str, str], ...] | None:
        """A branch that ends with both pawns on their targets after the fewest steps, if any."""
        pool = tuple(map(sum, zip(*self.hands, strict=True)))
        for steps in range(2 * self.journey, min(sum(pool), self.rounds) + 1, 2):
            arrivals = (
                [
                    (left, walk)
                    for square, left, walk in self._walks(seat, pool, steps - self.journey)
                    if square == self.targets[seat]
                ]
                for seat in SEATS
            )
            for (left, first), (other_left, second) in product(*arrivals):
                if len(first) + len(second) == steps and all(
                    a + b >= whole for a, b, whole in zip(left, other_left, pool, strict=True)
                ):
                    branch = self._schedule((first, second))
                    if branch is not None:
                        return branch
        return None

    def _walks(self, seat: int, hand: Hand, longest: int) -> Iterator[tuple[Square, Hand, Walk]]:
        """One walk to each square and remaining hand, if the target stays within `longest`."""
        size, target, turns = len(self.grid), self.targets[seat], (self.rounds + 1 - seat) // 2
        stack: list[tuple[Square, Hand, Walk]] = [(self.starts[seat], hand, ())]
        seen = set()
        while stack:
            (row, column), held, walk = stack.pop()
            for direction, (down, right) in DIRECTIONS.items():
                square = row + down, column + right
                if not (0 <= square[0] < size and 0 <= square[1] < size and len(walk) < turns):
                    continue
                colour = self.grid[square[0]][square[1]]
                if held[colour] and len(walk) + distance(square, target) < longest:
                    left = (*held[:colour], held[colour] - 1, *held[colour + 1 :])
                    if (square, left) not in seen:
                        seen.add((square, left))
                        stack.append((square, left, (*walk, (direction, colour))))
                        yield stack[-1]

    def _schedule(self, walks: tuple[Walk, Walk]) -> tuple[tuple[str, str], ...] | None:
        """Each seat gives what the other lacks, and then walks. None if the rounds run out."""
        gifts = [_lacking(self.hands[1 - seat], walks[1 - seat]) for seat in SEATS]
        plans = [
            [f"(give {COLOURS[colour]})" for colour in gifts[seat]]
            + [f"(move {direction})" for direction, _ in walks[seat]]
            for seat in SEATS
        ]
        # Gifts come in time, unless seat 0 would open with a step that needs one.
        if not gifts[0] and _lacking(self.hands[0], walks[0][:1]):
            plans[0].insert(0, "waive")
        moves = [move for pair in zip_longest(*plans, fillvalue="waive") for move in pair]
        if moves[-1] == "waive":
            moves.pop()
        if len(moves) > self.rounds:
            return None
        moves = [*moves, "waive", "waive"][: self.rounds]
        return tuple(("noop", m) if turn % 2 else (m, "noop") for turn, m in enumerate(moves))


def _lacking(hand: Hand, walk: Walk) -> list[int]:
    """The colours that the walk needs beyond the hand, in the order that it needs them."""
    used: Counter[int] = Counter()
    lacking = []
    for _, colour in walk:
        used[colour] += 1
        if used[colour] > hand[colour]:
            lacking.append(colour)
    return lacking
