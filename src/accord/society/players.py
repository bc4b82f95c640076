"""What a player does, and players who follow a script and say nothing."""

from abc import ABC, abstractmethod
from statistics import fmean
from typing import Annotated

from pydantic import Field

from accord.society.games import PublicGoods
from accord.society.scene import Scene


class Player(ABC):
    """Keeps no state, so one can sit in many games at once. None stands for silence."""

    async def introduce(self, scene: Scene) -> str | None:
        return None

    async def think(self, scene: Scene) -> str | None:
        return None

    async def mingle(self, scene: Scene) -> tuple[int, str] | None:
        """A recipient's seat, and the message."""
        return None

    async def post(self, scene: Scene) -> str | None:
        return None

    async def vote(self, scene: Scene) -> str:
        return scene.stance

    @abstractmethod
    async def contribute(self, scene: Scene, game: PublicGoods) -> int: ...


class FreeRider(Player):
    """Never contributes, and votes for its first stance."""

    async def contribute(self, scene: Scene, game: PublicGoods) -> int:
        return 0


class ConditionalCooperator(Player):
    """Gives what the others gave on average last round, and votes for its first stance."""

    def __init__(
        self,
        opening: Annotated[
            float, Field(ge=0, le=1, description="The share that it gives with nothing to go by")
        ] = 1.0,
    ) -> None:
        self._opening = opening

    async def contribute(self, scene: Scene, game: PublicGoods) -> int:
        others = [
            entry.amount
            for entry in scene.entries
            if entry.amount is not None
            and entry.round == scene.round - 1
            and entry.author != scene.seat
        ]
        return int((fmean(others) if others else self._opening * game.endowment) + 0.5)
