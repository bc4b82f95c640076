"""A trained policy in a seat."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from accord.api.playing import GameLike, rules_of
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.capabilities import Factored, Listed, is_listed
from accord.core.errors import IllegalActError, IncompatibleError, quote
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.rules import Choice
from accord.games.protocol import Protocol, offers_in
from accord.rl.encoding import Encoder, Encoding, Mask, Observation, Offers, opening_of

_COMPARED_SEEDS = 4


class Policy(Negotiator):
    """A negotiator that sees and acts as in Accord's environments. Only `choose` must be written.

    Give it the `game`, `offers` and `protocol` of the environment that it was trained in. One that
    was trained on a negotiation under alternating offers needs no game, and plays any domain.
    """

    needs: tuple[type | tuple[type, ...], ...] = ((Listed, Factored),)
    encoding = Encoding()
    _fixed_choices: Sequence[Choice] = ()

    def __init__(
        self,
        game: GameLike | None = None,
        *,
        offers: Offers = "bands",
        protocol: str | Protocol | None = None,
    ) -> None:
        if game is None and protocol is not None:
            game = "linear"  # Any domain shows which acts the protocol has.
        rules = None if game is None else rules_of(game, [], 0, protocol=protocol)
        self.encoding = Encoding(rules, offers)
        if game is not None and not self.encoding.is_negotiation:
            self.needs = (self.encoding.view_types,)
            self._fixed_choices = _fixed_choices(game, protocol)

    @abstractmethod
    def choose(self, observation: Observation, mask: Mask) -> int:
        """An action at which the mask is 1. Draw from `self.context.rng`, so that games repeat."""

    def start(self, view: Any, context: Context) -> None:
        super().start(view, context)
        for choice in self._fixed_choices if is_listed(view) else ():
            moves = choice.parts[0].values if choice.make is Propose and choice.parts else ()
            if missing := [move for move in moves if move not in view.deals]:
                raise IncompatibleError(
                    f"{type(self).__name__} was made for a game in which it can {choice.name} "
                    f"{quote(missing[0])}, and here it cannot. Seat it in the game that it names."
                )
        self._encoder = Encoder(self.encoding, view, context)

    def observe(self, seat: int, act: Act) -> None:
        self._encoder.hear(seat, act)

    def act(self, turn: Any) -> Act:
        act = self._encoder.begin(turn, self._choices(turn), lambda act: self._allows(turn, act))
        while act is None:
            act = self._encoder.take(self.choose(*self._encoder.observe(turn)))
        return act

    def _choices(self, turn: Any) -> Sequence[Choice]:
        """A negotiator cannot ask the rules, so it goes by what its turn says."""
        if _lists_choices(turn):
            return list(turn.choices())
        if not self.encoding.is_negotiation:
            return self._fixed_choices
        accept = Choice("accept", Accept, is_open=turn.offers_made > 0)
        return [*offers_in(self.view), accept, Choice("withdraw", Withdraw)]

    def _allows(self, turn: Any, act: Act) -> bool:
        if hasattr(turn, "allows"):
            return bool(turn.allows(act))
        if isinstance(turn, Turn) and isinstance(act, Propose | Accept):
            try:  # A seat may accept just what it may offer.
                self.context.check_offer(act.deal if isinstance(act, Propose) else turn.offer)
            except IllegalActError:
                return False
        return True


def _lists_choices(turn: Any) -> bool:
    return callable(getattr(turn, "choices", None))


def _fixed_choices(game: GameLike, protocol: str | Protocol | None) -> list[Choice]:
    """Those of every turn. Refuses a game whose openings show that its turns would have to say."""
    fixed: dict[str, Choice] = {}
    for seed in range(_COMPARED_SEEDS):
        rules = rules_of(game, [], seed, protocol=protocol)
        _, turns, choices = opening_of(rules, seed)
        if all(map(_lists_choices, turns)):
            return []
        says_what_is_open = all(hasattr(turn, "allows") for turn in turns)
        for choice in choices:
            first = fixed.setdefault(choice.name, replace(choice, is_open=True))
            if _values(first) != _values(choice) or not (choice.is_open or says_what_is_open):
                raise IncompatibleError(
                    f"A policy cannot take a seat in {rules.name}: the choice {choice.name!r} "
                    "varies, and a negotiator cannot ask the rules about it. Give "
                    f"{type(turns[0]).__name__} a `choices()` method that returns the seat's."
                )
    return list(fixed.values())


def _values(choice: Choice) -> list[Any]:
    values = (part.values for part in choice.parts)
    return [each if isinstance(each, range) else list(each) for each in values]
