"""The ways in which the thesis's program departs from its text, as Accord reads that text.

The text gives no formulas, so some concern what it leaves open. They are read from the source
and the game logs at github.com/I-Tilleman/MSc-EnergyTrails, commit 5e60518.
"""

from enum import StrEnum, auto


class Departure(StrEnum):
    NO_MAIN_GOAL = auto()
    """The main goal pays, and shares, what any other does."""
    OWN_BOARDS = auto()
    """Each profile is scored on random boards of its own."""
    LONGEST_TRAIL = auto()
    """A trail has one detour at most. The longest earns the goal's points, and not its steps'."""
    OVERDRAWN_HANDS = auto()
    """Trails that need more of a colour than the pool has give their score to some other hand."""
    FIRST_TWO_BOARDS = auto()
    """Two boards are HVAC and lights. The text does not say, and Accord has equipment second."""
    OWN_GAIN_ONLY = auto()
    """The gain that is reported leaves out the shared points."""

    NO_REJECTIONS = auto()
    """Order 0 takes an offer that it sends as one received, so it counts no rejection."""
    ONE_TABLE = auto()
    """Both seats share one table of acceptances, which counts imagined offers as accepted."""
    ABSOLUTE_SCORES = auto()
    """Order 0 weighs an offer's chance by its score, not its gain, and an offer costs nothing."""
    FIRST_PROFILE = auto()
    """A player's own order 0 weighs offers by the first profile's scores."""
    OPENER_RECEIVES = auto()
    """The opener begins by receiving its starting hand as an offer."""
    FIRST_GOAL_COUNTER = auto()
    """The partner's counter-offer is worked out for one goal, and expected under all."""
    COUNTER_AS_OFFER = auto()
    """With cooperative scoring, an offer that will be countered is valued as if accepted."""
    OFFER_AS_REPEAT = auto()
    """A real offer counts as a repeat, of value 0, when the goal behind it is inferred."""
    RANDOM_TIES = auto()
    """Ties are drawn at random, in imagined moves too."""
    CARRIED_CONFIDENCE = auto()
    """Confidence is carried from game to game."""
    DEEP_SHORTCUT = auto()
    """The shortcut reaches the models of order 0, and one goal's best value serves for all."""

    EQUAL_COUNTS = auto()
    """A received offer also lowers belief in asking for just as many chips of a colour.

    The logs show this, and the source does not.
    """


Departures = frozenset[Departure]

TEXT: Departures = frozenset()
LOGS: Departures = frozenset(Departure)
PROGRAM: Departures = LOGS - {Departure.EQUAL_COUNTS}
