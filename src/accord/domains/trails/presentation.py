"""How a person is shown the Trails games: boards, chips and each seat's best trails."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from accord.core.presentation import Moment, Panel
from accord.domains.chip_presentation import ChipPresentation

if TYPE_CHECKING:
    from accord.domains.chips import ChipView
    from accord.domains.trails.game import TrailsGame  # noqa: F401 - named in a string


class _TrailsPresentation(ChipPresentation["TrailsGame"]):
    def rules(self) -> str:
        return f"{self.subject.wording.story} {self.subject.rules_in_words()}".strip()

    def roles(self) -> Sequence[str]:
        roles = self.subject.wording.roles
        return [roles.get(seat, f"seat {seat}") for seat in (0, 1)] if roles else ()

    def summary(self, view: "ChipView") -> str:
        return f"goal {self.subject.goals[view.seat]}, chips {list(view.splits.start[view.seat])}"

    def panels(self, moment: Moment) -> Sequence[Panel]:
        game, hands = self.subject, moment.deal or self.subject.splits.start
        seats: list[dict[str, Any]] = [{"hand": hand} for hand in hands]
        for seat in moment.views:
            seats[seat]["goal"] = {"name": game.goals[seat], **game.wanted(seat)}
            seats[seat]["trails"] = list(map(asdict, game.trails(seat, hands)))
        boards = {"boards": game.boards, "names": game.board_names, "colours": game.colour_names}
        caption = "Without a deal." if moment.deal is None else f"If {game.describe(hands)}."
        return [Panel("Boards and trails", "boards", dict(boards, caption=caption, seats=seats))]


class ColoredTrailsPresentation(_TrailsPresentation):
    title = "Colored Trails"


class EnergyTrailsPresentation(_TrailsPresentation):
    title = "Energy Trails"
