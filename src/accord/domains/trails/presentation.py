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
    scoring: str
    """With a place for each of the scenario's scores."""

    def rules(self) -> str:
        scenario = self.subject.to_dict()
        is_cooperative = scenario.get("scoring") == "cooperative"
        return (
            "You walk from the centre, and each step spends a chip of that tile's colour. "
            f"{self.scoring.format(**scenario['scores'])} Your best trails are found for you."
            + " You also earn from your partner's goals."
            * is_cooperative
        )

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
    scoring = (
        "Reaching the star earns {goal}, each step short of it costs {step}, and a chip left over "
        "earns {chip}."
    )


class EnergyTrailsPresentation(_TrailsPresentation):
    title = "Energy Trails"
    scoring = (
        "Each board wants some colours. A wanted step earns {step}, all of them {goal} more "
        "({main} on your main board), and a chip left over {chip}."
    )
