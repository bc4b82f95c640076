"""An issue domain as a GDL game, through de Jonge and Zhang's turn-taking prisoner's dilemma."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral

from accord.core.domain import check_seat
from accord.core.errors import InputError, quote
from accord.domains.issues.domain import IssueDomain
from accord.domains.issues.space import IssueDeal, Space
from accord.domains.strategic.conversion.agenda import Item, agenda_of
from accord.domains.strategic.conversion.scales import GoalScale
from accord.domains.strategic.conversion.scoring import Scorer
from accord.domains.strategic.conversion.writing import Symbols, game_text, role
from accord.gdl.game import Branch

STANDARD_SCALE = 100
MAX_SCALE = 100_000


@dataclass(frozen=True, eq=False)
class Conversion:
    """A game's rules, and the maps between it and the issue domain that it stands for."""

    text: str = field(repr=False)
    scales: tuple[GoalScale | None, ...]
    """Between each seat's utilities and goals. None if its utility is left out."""
    _space: Space = field(repr=False)
    _agenda: tuple[Item, ...] = field(repr=False)
    _symbols: Symbols = field(repr=False)

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(map(role, range(len(self.scales))))

    @property
    def error(self) -> float:
        """The most by which rounding changes any seat's utility for any deal."""
        return max(scale.error for scale in self.scales if scale)

    def to_branch(self, deal: object) -> Branch:
        """The joint moves that make this deal."""
        parsed = self._space.parse(deal)
        if not parsed.is_on_grid:
            raise InputError(
                f"{quote(deal)} has no branch: the game has only the steps of a real issue's grid."
            )
        choices = (self._symbols.move(i.issue, parsed.codes[i.issue]) for i in self._agenda)
        return self._in_turn(["cooperate"] * len(self.scales) + list(choices))

    def to_deal(self, branch: Sequence[Sequence[str]]) -> IssueDeal | None:
        """The deal that these joint moves make, or None if a seat defects."""
        seats = len(self.scales)
        try:
            given = tuple(tuple(joint) for joint in branch)
            moves = [joint[turn % seats] for turn, joint in enumerate(given)]
            votes, choices = moves[:seats], moves[seats:]
            if given == self._in_turn(moves) and len(votes) == seats:
                if "defect" in votes and {*votes} <= {"cooperate", "defect"} and not choices:
                    return None
                if {*votes} == {"cooperate"}:
                    pairs = zip(self._agenda, choices, strict=True)
                    codes = {item.issue: self._codes[item.issue][move] for item, move in pairs}
                    deal = self._space.decode([codes[issue] for issue in sorted(codes)])
                    return self._space.parse(dict(deal))
        except (TypeError, LookupError, ValueError):
            pass
        raise InputError(
            f"{quote(branch)} is not a branch of this game. Give every joint move from the start "
            "to the end, in lower case."
        )

    def _in_turn(self, moves: Sequence[str]) -> Branch:
        seats = len(self.scales)
        return tuple(
            tuple(move if seat == turn % seats else "noop" for seat in range(seats))
            for turn, move in enumerate(moves)
        )

    @cached_property
    def _codes(self) -> list[dict[str, int]]:
        return [
            {self._symbols.move(issue, code): code for code in range(size)}
            for issue, size in enumerate(self._space.sizes)
        ]


def issues_to_gdl(
    domain: IssueDomain, *, scale: int = STANDARD_SCALE, only_seat: int | None = None
) -> Conversion:
    """Goals run from 0 to `scale`. With `only_seat`, the other profiles are never read."""
    if not (isinstance(scale, Integral) and STANDARD_SCALE <= scale <= MAX_SCALE):
        raise InputError(
            f"The scale must be a whole number from {STANDARD_SCALE} to {MAX_SCALE:,}, "
            f"not {quote(scale)}."
        )
    if domain.seats < 2:
        raise InputError(f"{quote(domain.name)} has one seat, and a dilemma needs two or more.")
    seats, space, scale = range(domain.seats), domain.space, int(scale)
    known = seats if only_seat is None else [check_seat(domain, only_seat)]
    agenda, symbols, scorer = agenda_of(space), Symbols(space), Scorer(space)
    scores = {seat: scorer.score(domain.profiles[seat], scale) for seat in known}
    text = game_text(domain.name, domain.seats, agenda, symbols, scorer.network, scores, scale)
    scales = tuple(scores[seat].scale if seat in scores else None for seat in seats)
    return Conversion(text, scales, space, agenda, symbols)
