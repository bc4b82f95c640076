"""Energy Trails: buildings trade time-of-day chips to complete a composition on each board.

After Tilleman, "Smart Negotiators for a Smarter Grid". Where the thesis's code differs from its
text, this follows the text. docs/reference/trails.md has the rules.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from accord.core.arrays import Floats
from accord.core.capabilities import Hypotheses
from accord.core.domain import check_seat
from accord.core.errors import InputError, quote, suggest
from accord.core.seeds import generator
from accord.core.splits import ChipDeal, Splits
from accord.core.validation import AnyCase, Settings, format_version, validate
from accord.domains.chips import by_deal, check_size
from accord.domains.trails import fields
from accord.domains.trails.allocation import Allocator, Scores
from accord.domains.trails.board import Board, Trail, random_board
from accord.domains.trails.briefing import energy_rules, energy_stakes
from accord.domains.trails.game import TrailsGame
from accord.domains.trails.presentation import EnergyTrailsPresentation
from accord.domains.trails.profiles import (
    Catalogue,
    Profile,
    board_uses,
    read_catalogue,
    thesis_catalogue,
)
from accord.domains.wording import WrittenWording

MAX_BOARDS = 64

_PERIODS = ("morning", "afternoon", "evening", "night")
_Scoring = Annotated[Literal["competitive", "cooperative"], AnyCase]
_Draw = TypeVar("_Draw")


class Scenario(Settings):
    kind: Annotated[Literal["energy-trails"], AnyCase] = "energy-trails"
    version: Annotated[int, format_version(1)] = 1
    boards: Annotated[tuple[fields.BoardField, ...], Field(min_length=1, max_length=MAX_BOARDS)]
    hands: fields.Hands
    profiles: tuple[str, str]
    scoring: _Scoring = "competitive"
    scores: Scores = Scores()
    catalogue: Catalogue | None = None
    briefing: WrittenWording | None = None

    @cached_property
    def possible(self) -> dict[str, Profile]:
        return self.catalogue or thesis_catalogue(len(self.boards), len(self.hands[0]))

    def profile_name(self, seat: int) -> str:
        name = self.profiles[seat]
        loose = {_loosely(known): known for known in self.possible}
        if name not in self.possible and _loosely(name) not in loose:
            raise ValueError(
                f"profiles[{seat}]: no profile is named {quote(name)}. "
                + suggest(name, self.possible)
            )
        return name if name in self.possible else loose[_loosely(name)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        boards, colours = len(self.boards), len(self.hands[0])
        for number, board in enumerate(self.boards):
            fields.check_tiles(f"boards[{number}]", board, colours)
        for name, profile in self.possible.items():
            if [len(counts) for counts in profile.compositions] != [colours] * boards:
                raise ValueError(
                    f"catalogue.{name}.compositions: needs one for each of the {boards} boards, "
                    f"with a digit for each of the {colours} colours"
                )
        for seat in (0, 1):
            self.profile_name(seat)
        check_size(Splits(self.hands).size, len(self.possible), "the counts in hands")
        return self


class EnergyTrails(TrailsGame):
    name = "energy-trails"
    default_rounds = 25
    no_repeat = True
    presentation = EnergyTrailsPresentation
    _scenario: Scenario

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._cooperative = scenario.scoring == "cooperative"
        self._names = tuple(scenario.possible)
        self.splits = Splits(scenario.hands)
        self.boards = scenario.boards
        self.board_names = board_uses(len(scenario.boards))
        colours = len(self.splits.pool)
        self.colour_names = (
            _PERIODS if colours == len(_PERIODS) else tuple(f"period-{n}" for n in range(colours))
        )
        self.goals = (scenario.profile_name(0), scenario.profile_name(1))
        self._allocator = Allocator(self.boards, self.splits, scenario.scores)
        tables = [self._allocator.scores(*self._profile(name)) for name in self._names]
        self._own, self._shared = (np.array(table) for table in zip(*tables, strict=True))
        self._read_wording()

    def rules_in_words(self) -> str:
        return energy_rules(self._scenario.scores, self._cooperative)

    def _stakes(self, seat: int) -> Callable[[], str]:
        public = self.rules_in_words(), self.board_names, self.colour_names
        return partial(energy_stakes, *public, *self._profile(self.goals[seat]))

    def wanted(self, seat: int) -> dict[str, Any]:
        compositions, main = self._profile(self.goals[seat])
        return {"compositions": compositions, "main": main}

    def trails(self, seat: int, deal: ChipDeal) -> tuple[Trail, ...]:
        code = self.splits.code(self.parse_deal(deal)[check_seat(self, seat)])
        return tuple(self._allocator.trails(*self._profile(self.goals[seat]), code))

    def _profile(self, name: str) -> tuple[list[list[int]], int]:
        profile = self._scenario.possible[name]
        return [list(map(int, counts)) for counts in profile.compositions], profile.main

    def _own_scores(self, seat: int) -> Floats:
        return by_deal(self._own[self._names.index(self.goals[seat])], seat)

    def _shared_scores(self, seat: int, *, informed: bool) -> Floats | float:
        if not self._cooperative:
            return 0.0
        partner = 1 - seat
        if informed:
            return by_deal(self._shared[self._names.index(self.goals[partner])], partner)
        return by_deal(self._shared.mean(axis=0), partner)

    def _hypotheses(self) -> Hypotheses:
        def gains(scores: Floats) -> tuple[Floats, ...]:
            return tuple(self._gains(by_deal(scores, seat)) for seat in (0, 1))

        shared = gains(self._shared) if self._cooperative else None
        return Hypotheses(self._names, gains(self._own), shared)


def energy_trails(
    seed: int,
    boards: Annotated[int, Field(ge=1, description="Boards, one for each use of energy")] = 4,
    scoring: Annotated[_Scoring, Field(description="competitive or cooperative")] = "competitive",
    size: fields.Size = 5,
    colours: fields.Colours = 4,
    chips: fields.Chips = 4,
    catalogue: Annotated[
        str | None, Field(description="A file of goal profiles, in place of the seven built in")
    ] = None,
    main_score: Annotated[fields.Points, Field(description="For the main goal")] = 1000,
    goal_score: Annotated[fields.Points, Field(description="For each other goal")] = 500,
    step_score: Annotated[fields.Points, Field(description="For each useful step")] = 100,
    chip_score: Annotated[fields.Points, Field(description="For each chip left")] = 50,
    shared_main_score: Annotated[
        fields.Points, Field(description="Cooperative: for the partner's main goal")
    ] = 750,
    shared_goal_score: Annotated[
        fields.Points, Field(description="Cooperative: for each of its other goals")
    ] = 250,
) -> EnergyTrails:
    """Two buildings trade time-of-day chips to meet private goals on a board for each use."""
    own_profiles = read_catalogue(catalogue) if catalogue else None
    names = sorted(own_profiles) if own_profiles else list(thesis_catalogue(1, colours))
    pool = 2 * chips * boards
    check_size(fields.most_deals(pool, colours), len(names), "boards, chips or colours")
    if boards > MAX_BOARDS:
        raise InputError(f"energy-trails: boards is {boards}, and the limit is {MAX_BOARDS}.")
    if colours > min(pool, size * size - 1):
        raise InputError(
            f"energy-trails: {pool} chips and {size * size - 1} tiles cannot both hold all "
            f"{colours} colours. Lower colours, or raise chips or size."
        )
    rng = generator(seed, "energy-trails")
    scenario = {
        "boards": [full_board(rng, size, colours) for _ in range(boards)],
        "hands": _redraw(
            lambda: fields.random_hands(rng, chips * boards, colours),
            lambda hands: all(Splits(hands).pool),
        ),
        "profiles": [names[index] for index in rng.choice(len(names), size=2, replace=False)],
        "scoring": scoring,
        "scores": Scores(
            main=main_score,
            goal=goal_score,
            step=step_score,
            chip=chip_score,
            shared_main=shared_main_score,
            shared_goal=shared_goal_score,
        ),
        "catalogue": own_profiles,
    }
    return EnergyTrails(validate(Scenario, scenario, catalogue or "energy-trails"))


def full_board(rng: np.random.Generator, size: int, colours: int) -> Board:
    """A random board on which every colour can be stepped on."""

    def is_full(board: Board) -> bool:
        tiles = "".join(board)
        return len(set(tiles[: len(tiles) // 2] + tiles[len(tiles) // 2 + 1 :])) == colours

    return _redraw(lambda: random_board(rng, size, colours), is_full)


def _redraw(draw: Callable[[], _Draw], is_good: Callable[[_Draw], bool]) -> _Draw:
    while not is_good(drawn := draw()):
        pass
    return drawn


def _loosely(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())
