"""The games that the lobby always offers, in words, so that it lists them without loading any."""

from typing import NamedTuple

from accord.web.seat_view import public_name


class Entry(NamedTuple):
    title: str
    about: str
    """What a newcomer needs to choose it."""


CATALOGUE = {
    "casino": Entry(
        "Campsite",
        "Share out food, water and firewood with another camper. Each of you needs them in a "
        "secret order, so find out what the other can spare.",
    ),
    "items": Entry(
        "Books, hats and balls",
        "Divide a small pile of things. Each of you values them differently, and in secret.",
    ),
    "linear": Entry(
        "Issues with random weights",
        "Agree on one value for each of several issues. You know what each is worth to you, and "
        "must guess the rest from the offers.",
    ),
    "colored-trails": Entry(
        "Colored Trails",
        "Trade coloured chips, which pay for your steps across a board to a secret goal.",
    ),
    "energy-trails:boards=2": Entry(
        "Energy Trails, on two boards",
        "Trade chips that stand for energy at different times of day, to complete a trail on each "
        "of two boards. Neither knows which chips the other needs.",
    ),
    "energy-trails": Entry(
        "Energy Trails, on four boards", "The same trade, with four trails to think of at once."
    ),
    "one-shot": Entry(
        "Colored Trails, with one sealed offer",
        "You and a rival each make a third player one offer of chips. Only the better is taken.",
    ),
    "queue-stack-game": Entry(
        "Queue-Stack",
        "Swap resources over several rounds to build products. Your partner may argue about "
        "which swaps it can make.",
    ),
    "prisoners-dilemma": Entry(
        "Prisoner's dilemma",
        "Each does better by defecting, and both do better if neither does. Here you can first "
        "agree on the moves.",
    ),
    "centipede": Entry(
        "Centipede",
        "A pot grows until one of you takes the larger part of it. Agree on when that will be.",
    ),
    "dollar-auction": Entry(
        "Dollar auction",
        "Both bidders pay, and only one wins. Agree on the bids before they run away.",
    ),
    "public-goods": Entry(
        "Public goods",
        "Talk with a group, then choose how many coins to put into a pot that grows and is shared "
        "by all. No promise binds.",
    ),
    "voting": Entry("Voting", "Talk with a group, in public and in private, and then vote."),
}

FIRST_GAME = {"domain": "casino", "agent": "bayes", "voice": "candid", "rounds": 10, "guided": True}
"""The terms of the guided game."""


def title_of(game: str) -> str:
    """Of any spec or path. It leaves out the parameters, which may state a seat's secrets."""
    if game in CATALOGUE:
        return CATALOGUE[game].title
    name = public_name(game)
    return CATALOGUE[name].title.partition(", on ")[0] if name in CATALOGUE else name
