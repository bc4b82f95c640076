"""What a ranker believes of its partner's priorities, turn by turn: as a prior, or as claims."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from accord.agents.bayes.prior import write_prior
from accord.core.claims import IMPORTANCES, Claim
from accord.core.errors import IncompatibleError, InputError, quote, suggest
from accord.core.files import StrPath
from accord.dialogue.data.casino import PLACE, SETTING
from accord.dialogue.dialogues import MAX_TURNS, Dialogue, DialogueTurn
from accord.dialogue.perspectives import ORDERS, Perspective
from accord.dialogue.predictions import Predicts
from accord.dialogue.progress import Show, silent
from accord.dialogue.scene import MAX_TEXT, Character, Scene, Thing
from accord.domains.issues import campsite


@dataclass(frozen=True)
class Priorities:
    scene: Scene
    seat: str
    """Who holds the belief."""
    partner: str
    turns: tuple[DialogueTurn, ...]
    """Those that were read."""
    orders: tuple[tuple[str, ...], ...]
    """Each lists the things at stake, the most needed first."""
    beliefs: tuple[tuple[float, ...], ...]
    """The chance of each order, before each turn and after the last."""

    @property
    def truth(self) -> tuple[str, ...] | None:
        """The partner's real order, if the scene gives it."""
        return self.scene.characters[self._place(self.partner)].priorities or None

    @property
    def domain(self) -> str | None:
        """The spec of the scene's negotiation, if it is CaSiNo's game."""
        items = sorted(thing.capitalize() for thing in self.orders[0])
        if items != sorted(campsite.ITEMS) or len(self.scene.characters) != len(campsite.CAMPERS):
            return None
        first, second = self.scene.characters
        return campsite.spec(first.priorities, second.priorities)

    @property
    def partner_seat(self) -> int:
        return self._place(self.partner)

    def to_dict(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            "partner": self.partner,
            "turns": [{"speaker": turn.speaker, "text": turn.text} for turn in self.turns],
            "orders": list(map(list, self.orders)),
            "beliefs": list(map(list, self.beliefs)),
            "truth": self.truth and list(self.truth),
            "domain": self.domain,
        }

    def write_prior(self, path: StrPath) -> None:
        """Store the last belief, for `bayes:prior=FILE` in this seat of `domain`."""
        if self.domain is None:
            raise IncompatibleError(
                f"{path}: not written, as only CaSiNo's game says what a priority is worth. "
                "Give a dialogue of two characters who share out Food, Water and Firewood."
            )
        seat = self.partner_seat
        hypotheses = [
            {
                "name": campsite.order_name(order),
                "weight": chance,
                **campsite.profile(seat, [thing.capitalize() for thing in order]),
            }
            for order, chance in zip(self.orders, self.beliefs[-1], strict=True)
        ]
        write_prior(path, seat, campsite.CAMPERS[seat], hypotheses)

    def _place(self, name: str) -> int:
        return [each.name for each in self.scene.characters].index(name)


class PriorityReader:
    """A ranker as a voice's listener, for one game. It reads only what each partner says."""

    def __init__(self, ranker: Predicts, view: Any) -> None:
        _check_models_needs(ranker)
        self._ranker, self._said = ranker, dict[int, list[DialogueTurn]]()
        self._parts = {part.label: part.name for part in getattr(view, "parts", ())}
        if len(self._parts) != len(IMPORTANCES):
            raise IncompatibleError(
                f"A ranker believes in priorities among three things, and this domain has "
                f"{len(self._parts)} parts. Leave voice_ranker out."
            )
        own, partner = campsite.CAMPERS
        characters = Character(name=own), Character(name=partner, priorities=tuple(self._parts))
        things = tuple(Thing(name=label) for label in self._parts)
        self._scene = Scene(name=PLACE, description=SETTING, characters=characters, things=things)

    def __call__(self, seat: int, text: str) -> dict[Claim, float]:
        """The likeliest order after this message. A claim that is a blind guess has chance 0."""
        if not (text := text.strip()[-MAX_TEXT:]):
            return {}
        said = self._said.setdefault(seat, [])
        said.append(DialogueTurn(speaker=self._scene.characters[1].name, text=text))
        dialogue = Dialogue(scene=self._scene, turns=tuple(said[-MAX_TURNS:]))
        found = infer_priorities(self._ranker, dialogue, words_alone=True)
        chances, orders = np.array(found.beliefs[-1]), np.array(found.orders)
        likeliest, blind = orders[chances.argmax()], 1 / len(IMPORTANCES)
        margins = (chances @ (orders == likeliest) - blind).clip(min=0) / (1 - blind)
        ranks = zip(likeliest.tolist(), IMPORTANCES, margins.tolist(), strict=True)
        return {Claim(self._parts[label], rank): margin for label, rank, margin in ranks}


def infer_priorities(
    ranker: Predicts, dialogue: Dialogue, seat: str | None = None, *, words_alone: bool = False
) -> Priorities:
    """The belief of the character named `seat`, or of the first.

    With `words_alone`, the ranker gets only what the partner said, and not the seat's own needs.
    """
    return infer_all(ranker, [(dialogue, seat)], words_alone=words_alone)[0]


def infer_all(
    ranker: Predicts,
    seated: Sequence[tuple[Dialogue, str | None]],
    *,
    words_alone: bool = False,
    show: Show = silent,
) -> list[Priorities]:
    """As `infer_priorities`, in batches."""
    _check_models_needs(ranker)
    whole = [_perspective(dialogue, seat) for dialogue, seat in seated]
    read = list(map(_words_alone, whole)) if words_alone else whole
    beliefs = ranker.predict(read, [], show).orders
    return [
        Priorities(
            perspective.scene,
            perspective.seat,
            perspective.partner.name,
            shown.turns,
            tuple(tuple(shown.stakes[place] for place in order) for order in ORDERS),
            tuple(tuple(row) for row in beliefs[shown].tolist()),
        )
        for perspective, shown in zip(whole, read, strict=True)
    ]


def _check_models_needs(ranker: Predicts) -> None:
    if not ranker.models_needs:
        raise IncompatibleError(
            f"This {ranker.name} ranker holds no belief about priorities. Train a hybrid or "
            "continuous one on dialogues that have them, such as CaSiNo's."
        )


def _perspective(dialogue: Dialogue, seat: str | None) -> Perspective:
    scene = dialogue.scene
    names = {each.name.casefold(): each.name for each in scene.characters}
    name = scene.characters[0].name if seat is None else names.get(seat.strip().casefold())
    if name is None:
        hint = suggest(str(seat), names.values())
        raise InputError(f"The scene {quote(scene.name)} has no character {quote(seat)}. {hint}")
    perspective = Perspective(scene, name, dialogue.turns)
    if not perspective.stakes or perspective.partner is perspective.own:
        raise InputError(
            f"The scene {quote(scene.name)} is no negotiation: {quote(name)} needs a partner, and "
            "one of the two needs priorities. Add them, or give a dialogue of CaSiNo."
        )
    if perspective.partner.priorities and perspective.true_order is None:
        raise InputError(
            f"In the scene {quote(scene.name)}, {quote(name)} and "
            f"{quote(perspective.partner.name)} rank different things. "
            "Give both the same three as priorities."
        )
    return perspective


def _words_alone(perspective: Perspective) -> Perspective:
    """A partner's priorities are never an input, but here they must say what is at stake."""

    def labelled(each: Character) -> Character:
        is_unlabelled = each is perspective.partner and not each.priorities
        return each.model_copy(update={"priorities": perspective.stakes}) if is_unlabelled else each

    characters = tuple(map(labelled, perspective.scene.characters))
    scene = perspective.scene.model_copy(update={"characters": characters})
    return replace(perspective, scene=scene).words_alone()
