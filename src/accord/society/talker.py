"""A player that is a language model or a poly-agent."""

from dataclasses import replace
from typing import Any

from accord.core.seeds import generator
from accord.language.mind import Mind, PersonaSettings, SeatModel
from accord.language.model import Prompt, quoted
from accord.society.games import STANCES, STATES, PublicGoods
from accord.society.players import Player
from accord.society.scene import Entry, Scene


def name_of(seat: int | None) -> str:
    return f"Player {seat}"


class Talker(Player):
    """A language model, or a structure of them, with a persona."""

    parameters = PersonaSettings

    def __init__(self, **parameters: Any) -> None:
        settings = PersonaSettings(**parameters)
        self._mind = Mind(settings)
        self._words, self._persona = self._mind.words, self._mind.words.persona(settings.persona)

    async def introduce(self, scene: Scene) -> str:
        return await self._write(scene, "introduce")

    async def think(self, scene: Scene) -> str:
        if scene.game.thoughts == "states":
            return STATES[await self._choose(scene, "state", STATES)]
        return await self._write(scene, "think")

    async def mingle(self, scene: Scene) -> tuple[int, str] | None:
        others = [seat for seat in range(scene.seats) if seat != scene.seat]
        choices = (*map(name_of, others), self._words("society.nobody"))
        choice = await self._choose(_within(scene, "recipient"), "recipient", choices)
        if choice == len(others):
            return None
        text = await self._write(_within(scene, "text"), "message", name=choices[choice])
        return others[choice], text

    async def post(self, scene: Scene) -> str:
        return await self._write(scene, "post")

    async def vote(self, scene: Scene) -> str:
        return STANCES[await self._choose(scene, "vote", STANCES)]

    async def contribute(self, scene: Scene, game: PublicGoods) -> int:
        amounts = tuple(map(str, range(game.endowment + 1)))
        prompt = self._prompt(scene, "contribute", {"endowment": game.endowment})
        return (await self._voice(scene).choose(prompt, scene.span, amounts))[0]

    async def _write(self, scene: Scene, task: str, **values: object) -> str:
        form = self._words("society.text_form", name=name_of(scene.seat))
        prompt = replace(self._prompt(scene, task, values), form=form)
        return (await self._voice(scene).write(prompt, scene.span)).text

    async def _choose(self, scene: Scene, task: str, choices: tuple[str, ...]) -> int:
        # Models favour an option for its place.
        order = list(range(len(choices)))
        generator(scene.seed, "order", scene.seat, scene.span.node).shuffle(order)
        prompt, shown = self._prompt(scene, task, {}), [choices[index] for index in order]
        place, _ = await self._voice(scene).choose(prompt, scene.span, shown, order.index(0))
        return order[place]

    def _voice(self, scene: Scene) -> SeatModel:
        return self._mind.seated(scene.session, scene.seed, scene.seat)

    def _prompt(self, scene: Scene, task: str, values: dict[str, object]) -> Prompt:
        words, game = self._words, scene.game
        players = ", ".join(map(name_of, range(scene.seats)))
        rules = words(f"society.{game.name.replace('-', '_')}", players=players, **dict(game))
        parts = [
            rules,
            words("society.record"),
            words("society.identity", name=name_of(scene.seat), persona=self._persona),
        ]
        if not isinstance(game, PublicGoods):
            parts.append(words("society.stance", stance=scene.stance))
        history = tuple(self._line(entry, scene.seat) for entry in scene.entries)
        return Prompt(
            " ".join(parts), history, words(f"society.{task}", round=scene.round, **values)
        )

    def _line(self, entry: Entry, reader: int) -> str:
        """One line for one entry, whatever its text holds, so nobody can write another's line."""
        key, named = _TEMPLATES[entry.kind], entry.author
        if entry.kind == "message" and entry.author == reader:
            key, named = "sent", entry.recipient
        return self._words(
            f"society.{key}",
            round=entry.round,
            name=name_of(named),
            text=quoted(entry.text),
            amount=entry.amount,
            payoff=f"{round(entry.payoff or 0, 2):g}",
        )


_TEMPLATES = {
    "introduction": "introduced",
    "thought": "thought",
    "message": "received",
    "post": "posted",
    "contribution": "contributed",
    "void": "void",
}


def _within(scene: Scene, step: str) -> Scene:
    return replace(scene, span=scene.span.child(step))
