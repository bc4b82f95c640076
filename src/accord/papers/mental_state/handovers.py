"""Synthetic dialogues whose last action depends on who holds what, and two rules that solve them.

A steward hands three things to three people, and two of those swap theirs. There is also small
talk. The steward is then asked to hug whoever has one of the things. Every hug is allowed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.special import log_softmax

from accord.core.arrays import Floats
from accord.core.seeds import generator
from accord.dialogue.dialogues import Corpus, Dialogue, DialogueTurn
from accord.dialogue.examples import Example
from accord.dialogue.perspectives import Perspective
from accord.dialogue.predictions import Predictions
from accord.dialogue.progress import Show
from accord.dialogue.scene import Character, Scene, Thing
from accord.dialogue.world.mentions import mentions
from accord.dialogue.world.state import state_of

CONDITIONS = HIDDEN, SHOWN = "hidden", "shown"
"""The handovers come before the small talk, or after it."""
FORGOTTEN = 5
"""The first turns, which have left a short window: all the handovers, or all the small talk."""
WINDOW_ONLY = {"lookup in the window": True, "lookup in the graph": False}

_SEAT, _PEOPLE = "steward", ("guard", "cook", "priest")
_THINGS = ("key", "lamp", "rope", "book", "coin", "sword", "bread", "cloak", "map", "ring")
_REQUESTS = ("Hug whoever has the {}.", "Who has the {} now? Give them a hug.")
_SMALL_TALK = (
    *("It looks like rain.", "The harvest was good this year.", "I slept badly last night."),
    *("The roads are full of mud.", "My cousin is to be married.", "Winter comes early here."),
    *("There is a fair next week.", "The miller has a new horse.", "How quiet it is today."),
)


@lru_cache(maxsize=1)
def corpus(train: int, valid: int, test: int, window_only: bool = False) -> Corpus:
    """Training and validation mix the conditions. Each test dialogue is given in both."""

    def drawn(split: str, count: int, conditions: Sequence[str]) -> list[Dialogue]:
        whole = (
            _dialogue(conditions[number % len(conditions)], generator(0, split, number))
            for number in range(count)
        )
        start = FORGOTTEN * window_only
        return [each.model_copy(update={"turns": each.turns[start:]}) for each in whole]

    splits: dict[str, Sequence[Dialogue]] = {
        "train": drawn("train", train, CONDITIONS),
        "valid": drawn("valid", valid, CONDITIONS),
        **{condition: drawn("test", test, [condition]) for condition in CONDITIONS},
    }
    return Corpus("synthetic handovers", splits, synthetic=True)


def _dialogue(condition: str, rng: np.random.Generator) -> Dialogue:
    def some(options: Sequence[str], count: int) -> list[str]:
        return [options[n] for n in rng.permutation(len(options))[:count]]

    things = some(_THINGS, len(_PEOPLE))
    holders = dict(zip(some(things, len(things)), some(_PEOPLE, len(_PEOPLE)), strict=True))
    events = [_handover(_SEAT, thing, holder) for thing, holder in holders.items()]
    first, second = some(things, 2)
    events += [_handover(holders[a], a, holders[b]) for a, b in ((first, second), (second, first))]
    holders[first], holders[second] = holders[second], holders[first]
    talk = [_speech(some(_PEOPLE, 1)[0], text) for text in some(_SMALL_TALK, FORGOTTEN)]
    [asked] = some(things, 1)
    request = _speech(some(_PEOPLE, 1)[0], some(_REQUESTS, 1)[0].format(asked))
    hugs = tuple(f"hug {person}" for person in _PEOPLE)
    hug = DialogueTurn(speaker=_SEAT, task="action", text=f"hug {holders[asked]}", candidates=hugs)
    scene = Scene(
        name="hall",
        characters=(
            Character(name=_SEAT, carrying=tuple(things)),
            *(Character(name=person) for person in _PEOPLE),
        ),
        things=tuple(Thing(name=thing) for thing in things),
    )
    before = [*events, *talk] if condition == HIDDEN else [*talk, *events]
    return Dialogue(scene=scene, turns=(*before, request, hug))


def _handover(giver: str, thing: str, taker: str) -> DialogueTurn:
    text = f"give {thing} to {taker}"
    return DialogueTurn(speaker=giver, task="action", text=text, predicted=False)


def _speech(speaker: str, text: str) -> DialogueTurn:
    return DialogueTurn(speaker=speaker, text=text, predicted=False)


@dataclass(frozen=True)
class Lookup:
    """Hugs whoever holds the thing that was named, by the graph or by the window's turns alone."""

    name: str
    window_only: bool
    models_needs = False

    def predict(
        self, perspectives: Sequence[Perspective], examples: Sequence[Example], show: Show
    ) -> Predictions:
        return Predictions(list(map(self._scores, examples)))

    def _scores(self, example: Example) -> Floats:
        turns = example.perspective.turns[FORGOTTEN * self.window_only : example.step]
        graph = replace(example.perspective, turns=turns).graphs[-1]
        [(thing, _)] = mentions(graph, turns[-1].text)
        hug = f"hug {state_of(graph).keeper(thing)}"
        return np.asarray(log_softmax([float(each == hug) for each in example.candidates]))
