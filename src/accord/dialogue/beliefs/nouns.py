"""What the reader knows of nouns. A word that is missing here costs an answer, and never falsifies
one: an unknown noun may be another name for any thing, a room or a piece of furniture, or part of
an idiom.
"""

import re
from functools import lru_cache

from accord.dialogue.beliefs.patterns import AFIELD, FURNITURE, HOLLOW, ROOMS, either

ANIMALS = "cat/kitten dog/puppy mouse rat rabbit/bunny hamster monkey bird/parrot frog squirrel fox"
_FOOD = """apple banana orange/tangerine pear peach plum cherry grape lemon lime melon/watermelon
    strawberry carrot potato tomato onion cabbage lettuce cucumber turnip egg cheese butter honey
    bread/loaf/sandwich/toast cake/cupcake/muffin/pie cookie/biscuit pizza soup milk water juice tea
    coffee chocolate/candy/sweet/lollipop/bar"""
_GOODS = """key coin/penny/money/cash ball/marble/football doll/teddy/bear balloon kite puzzle
    book/novel/diary/notebook/magazine/newspaper pen pencil/crayon eraser ruler scissors stapler
    phone laptop/computer/tablet remote watch ring necklace bracelet wallet/purse passport umbrella
    hat/cap coat/jacket scarf glove/mitten sock shoe/boot/slipper shirt sweater/jumper towel comb
    spoon fork knife plate cup/mug bottle hammer wrench/spanner screwdriver torch/flashlight candle
    flower/rose stone/rock/pebble shell bone"""
_KINDS = {noun: kind for kind in f"{ANIMALS} {_FOOD} {_GOODS}".split() for noun in kind.split("/")}
"""Things that can be picked up. Nouns of one kind may name one thing, and others cannot."""
_GENERAL = either("toy, fruit, vegetable, food, snack, drink, tool, gift, present, pet")
"""These can be picked up too, but may name a thing of any kind."""

OPEN_AIR = "(?:.* )?" + either("garden, yard, backyard, patio, park, playground, street, beach")
_ROOM_KINDS = (
    "lounge|living room|sitting room|front room",
    "hall|hallway|corridor",
    "study|office",
    "bathroom|restroom|washroom",
    "cellar|basement",
    "garden|yard|backyard|back yard",
    "shop|store",
)
WORN = "(?:.* )?" + either(r"pocket, \w*bag, backpack, purse, wallet, pouch, briefcase")
"""These go where their owner goes, whether or not the story says so."""

COLOURS = either(
    "red, blue, green, yellow, black, white, brown, pink, purple, orange, gr[ae]y, gold, silver"
)
_QUALITIES = (COLOURS, "big|large", "small|little|tiny", "wooden|metal|plastic|paper|cardboard")
QUALITY = f"(?:{'|'.join(_QUALITIES)}|old|new|shiny|heavy|pretty|round|favou?rite)"
MEALS = either("breakfast, lunch, dinner, supper, picnic")
SEE_THROUGH = either("glass, clear, transparent, see-through, open, wire, mesh, crystal")
BODY = either(
    "head, face, eyes?, ears?, nose, mouth, hands?, arms?, fingers?, foot, feet, back, mind, gaze"
)


def singular(word: str) -> str:
    if word in _KINDS or word.endswith("ss"):
        return word
    stems = (word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((stem for stem in stems if stem in _KINDS), stems[0])


def head_of(key: str) -> str:
    return singular(key.rpartition(" ")[2])


def is_portable(key: str) -> bool:
    """True if it is known to be a thing that can be picked up, whatever the story says of it."""
    return head_of(key) in _KINDS or bool(re.fullmatch(_GENERAL, head_of(key)))


@lru_cache(maxsize=4096)
def is_fixture(key: str) -> bool:
    return bool(re.fullmatch(f"{FURNITURE}|{HOLLOW}", key))


def is_known(key: str) -> bool:
    return is_portable(key) or is_fixture(key) or bool(re.fullmatch(ROOMS, key))


@lru_cache(maxsize=4096)
def are_akin(one: str, other: str) -> bool:
    """True of "key" and "red keys", and of "book" and "novel"."""
    if _are_contrasted(one, other):
        return False
    first, second = head_of(one), head_of(other)
    is_within = first in map(singular, other.split()) or second in map(singular, one.split())
    return is_within or _KINDS.get(first, first) == _KINDS.get(second, second)


def may_be_one(one: str, other: str) -> bool:
    """False only if the two nouns are known to name different things."""
    are_known = all(head_of(key) in _KINDS or is_fixture(key) for key in (one, other))
    return are_akin(one, other) or not (are_known or _are_contrasted(one, other))


def may_be_one_room(one: str, other: str) -> bool:
    """True of "lounge" and "living room", and of "outside" and "garden"."""
    for key, rest in ((one, other), (other, one)):
        is_outdoors = bool(re.fullmatch(f"{OPEN_AIR}|outside|outdoors", rest))
        if key in ("outside", "outdoors", "upstairs", "downstairs"):
            return is_outdoors == key.startswith("out") and not rest.endswith("stairs")
    is_alike = any(re.fullmatch(kind, one) and re.fullmatch(kind, other) for kind in _ROOM_KINDS)
    return is_alike or not re.fullmatch(f"{ROOMS}|{AFIELD}", one)


def _are_contrasted(one: str, other: str) -> bool:
    """True of "red ball" and "blue ball", and of "car key" and "house key"."""

    def described(key: str, words: str) -> set[str]:
        return {word for word in key.split()[:-1] if re.fullmatch(words, word)}

    classes = (COLOURS, f"(?!{QUALITY}$).*") if head_of(one) == head_of(other) else (COLOURS,)
    pairs = [(described(one, each), described(other, each)) for each in classes]
    big, small = _QUALITIES[1:3]
    return any(a and b and not a & b for a, b in pairs) or any(
        described(a, big) and described(b, small) for a, b in ((one, other), (other, one))
    )
