"""A game as arrays. The environments and a seated policy both use this, and so see the same."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from accord.core.acts import Accept, Act, Pass, Propose, Say
from accord.core.arrays import Floats
from accord.core.capabilities import is_listed
from accord.core.domain import View
from accord.core.errors import (
    IllegalActError,
    IncompatibleError,
    InputError,
    check_choice,
    quote,
)
from accord.core.negotiator import Context, Turn
from accord.core.rules import Choice, Rules
from accord.games.protocol import Protocol
from accord.games.stages import Staged
from accord.rl.features import FoundFeatures, OwnFeatures
from accord.rl.negotiation import BANDS, FEATURES, Negotiation, unit_of
from accord.rl.options import Allows, ByParts, Codes, Option, Options

Offers = Literal["bands", "nearest", "parts"]
Observation = NDArray[np.float32]
Mask = NDArray[np.int8]

WAIT = 0
"""The action of a seat that has nothing to choose."""
_WIDEST = 128
_RECALLED = 8
"""How many of the earlier actions of one act an observation shows."""
_BOUND = 2.0
_LARGEST = float(np.finfo(np.float32).max)


class MaskedActionError(IllegalActError):
    """A learner chose an action that its mask had closed."""


class Encoding:
    """What each action and each number of an observation means, in every instance of a game."""

    def __init__(self, rules: Rules[Any] | None = None, offers: Offers = "bands") -> None:
        """From the opening of one instance. Without rules, it is that of any negotiation."""
        check_choice("way to make offers called", offers, get_args(Offers))
        self.offers = offers
        views, turns, choices = opening_of(rules) if rules else ([], [], [])
        self.is_negotiation = all(isinstance(turn, Turn) for turn in turns)
        self.view_types = tuple(dict.fromkeys(map(type, views)))
        widths = {"accept": 1, "withdraw": 1, "propose": BANDS} if self.is_negotiation else {}
        for choice in choices:
            if not (self.is_negotiation and choice.name == "propose"):
                sizes = [max(len(part.values), 2) for part in choice.parts]
                widths[choice.name] = min(max([widths.get(choice.name, 1), *sizes]), _WIDEST)
        self.actions, self.blocks = ["wait"], {}
        for name, width in widths.items():
            self.blocks[name] = range(len(self.actions), len(self.actions) + width)
            self.actions += [f"{name} {n}" for n in range(width)] if width > 1 else [name]

        self.readers: dict[str, OwnFeatures | FoundFeatures] = {}
        for source, examples in (("view", views), ("turn", turns)):
            is_repeat = source == "view" and set(self.view_types) == set(map(type, turns))
            if examples and hasattr(examples[0], "features") and not is_repeat:
                self.readers[source] = OwnFeatures(examples[0])
            elif not (self.is_negotiation or is_repeat or _is_valued(examples[0])):
                self.readers[source] = FoundFeatures(examples)
        self.rows = ["open", "gain", "likeness"]
        """What an observation says of each action."""
        if not self.is_negotiation:
            del self.rows[2 if any(map(_is_valued, views)) else 1 :]
        self.features = [
            *(FEATURES if self.is_negotiation else ()),
            *(f"earlier action {n}" for n in range(_RECALLED)),
            *(f"{row}: {action}" for row in self.rows for action in self.actions),
        ]
        self.bounded = len(self.features)
        self.features += [f"{key}: {n}" for key, each in self.readers.items() for n in each.names]
        self.bounds = np.full(len(self.features), _LARGEST, np.float32)
        self.bounds[: self.bounded] = _BOUND

    def idle(self) -> tuple[Observation, Mask]:
        """For a seat that is in no negotiation, or whose game is over."""
        observation = np.zeros(len(self.features), np.float32)
        observation[self.features.index("open: wait")] = 1
        return observation, (np.arange(len(self.actions)) == WAIT).astype(np.int8)


class Encoder:
    """One seat in one game or stage. It is given only what a negotiator is."""

    def __init__(self, encoding: Encoding, view: Any, context: Context) -> None:
        self._encoding, self._view = encoding, view
        self._negotiation = Negotiation(view, context) if encoding.is_negotiation else None
        self._options: dict[int, Option] = {}
        self._block = range(0)
        self._path: list[int] = []

    def hear(self, seat: int, act: Act) -> None:
        if self._negotiation and isinstance(act, Propose):
            self._negotiation.hear(seat, act)

    def begin(self, turn: Any, choices: Sequence[Choice], allows: Allows) -> Act | None:
        """Opens a turn's actions. If the seat can only stay silent, that is its act."""
        self._options, self._path = {}, []
        for choice in choices:
            if choice.is_open and not _is_talk(choice):
                if choice.name not in self._encoding.blocks:
                    raise IncompatibleError(
                        f"The choice {quote(choice.name)} has no action, since the first turn did "
                        "not list it. List every choice at every turn, and close it with is_open."
                    )
                block = self._encoding.blocks[choice.name]
                self._open(block, self._first_options(choice, len(block), turn, allows))
        if all(type(option.act) is Pass for option in self._options.values()):
            self._options = {}
            if not allows(Pass()):
                raise IncompatibleError(
                    "The seat is to act, but no legal act was found among its choices, and it may "
                    "not pass. A learner does not speak."
                )
            return Pass()
        return None

    def observe(self, turn: Any) -> tuple[Observation, Mask]:
        encoding, count = self._encoding, len(self._encoding.actions)
        table = np.zeros((3, count))
        table[0, WAIT] = not self._options
        for action, option in self._options.items():
            table[:, action] = 1, option.gain, option.likeness
        path = [action / count for action in self._path[: -_RECALLED - 1 : -1]]
        known = {"view": self._view, "turn": turn}
        numbers: Floats = np.concatenate(
            [
                self._negotiation.features(turn) if self._negotiation else (),
                path + [0.0] * (_RECALLED - len(path)),
                *table[: len(encoding.rows)],
                *(read(known[source]) for source, read in encoding.readers.items()),
            ]
        )
        observation = numbers.clip(-encoding.bounds, encoding.bounds).astype(np.float32)
        return observation, table[0].astype(np.int8)

    def take(self, action: Any) -> Act | None:
        """The act, once the actions so far settle one. A masked action changes nothing."""
        number = checked_action(self._encoding, action, list(self._options))
        option, blocks = self._options[number], self._encoding.blocks.values()
        block = next(block for block in blocks if number in block)
        self._path.append(number)
        while option.narrow:
            self._options = {}
            self._open(block, option.narrow())
            if len(self._options) > 1:
                return None
            [option] = self._options.values()
        self._options, self._path = {}, []
        return option.act

    def _open(self, block: range, options: Options) -> None:
        self._options |= {block[n]: option for n, option in enumerate(options) if option}

    def _first_options(self, choice: Choice, width: int, turn: Any, allows: Allows) -> Options:
        negotiation, offers, view = self._negotiation, self._encoding.offers, self._view
        if negotiation and choice.name == "propose":
            if offers == "parts" or not negotiation.has_list:
                return negotiation.by_parts(choice, allows)
            return negotiation.by_bands(allows, narrows=offers == "bands")

        def measure(codes: Codes) -> tuple[float, float]:
            if negotiation and choice.make is Accept and not codes:
                return negotiation.gain(turn.offer), 0.0
            if choice.make is Propose and len(codes) == 1 and _is_valued(view):
                gain = view.utility(choice.parts[0].values[codes[0]]) - view.reservation
                return gain / unit_of(np.asarray(view.utilities), view.reservation), 0.0
            return 0.0, 0.0

        if width == 1 and any(len(part.values) > 1 for part in choice.parts):
            raise IncompatibleError(
                f"The choice {quote(choice.name)} has parts now, and had none at the first turn."
            )
        return ByParts(choice, width, allows, measure).options()


def checked_action(encoding: Encoding, action: Any, opened: Sequence[int]) -> int:
    """Raises InputError for what is no action, and MaskedActionError for one that is masked."""
    names = encoding.actions
    number = action.item() if getattr(action, "shape", None) == () else action
    if (
        not isinstance(number, Integral)
        or isinstance(number, bool)
        or number not in range(len(names))
    ):
        raise InputError(
            f"An action is a whole number from 0 to {len(names) - 1}, not {quote(action)}."
        )
    if (number := int(number)) not in opened:
        raise MaskedActionError(
            f"Action {number} ({names[number]}) is masked. Choose one that the action mask has "
            f"open: {quote(sorted(opened), 120)}."
        )
    return number


def _is_valued(view: Any) -> bool:
    return isinstance(view, View) and is_listed(view)


def _is_talk(choice: Choice) -> bool:
    return choice.is_speech or choice.make is Say


def opening_of(rules: Rules[Any], seed: int = 0) -> tuple[list[Any], list[Any], list[Choice]]:
    """Each seat's view and turn, and the choices of all."""
    state = rules.initial(seed)
    if isinstance(rules, Staged):
        if state.current is None:  # Another instance may have something to negotiate.
            return [], [], []
        _, rules, state = state.current
    seats = range(rules.seats)
    views, turns = ([ask(state, n) for n in seats] for ask in (rules.view, rules.observe))
    choices = [each for n in seats for each in rules.choices(state, n) if not _is_talk(each)]
    if not choices:
        raise IncompatibleError(
            f"{rules.name} cannot be learned: its rules list no choices, apart from speech. "
            "Give them a `choices` method."
        )
    is_negotiation = all(isinstance(turn, Turn) for turn in turns)
    if (
        is_negotiation
        and isinstance(rules, Protocol)
        and "propose" not in [c.name for c in choices]
    ):
        raise IncompatibleError(
            f"{rules.domain.name} cannot be learned: its views neither list their deals nor make "
            "them from parts. Give them `deals` and `utilities`, or `parts`, `encode` and `decode`."
        )
    return views, turns, choices
