"""The reader's vocabulary, as pieces of regular expressions."""

import re


def either(phrases: str) -> str:
    """Any of the comma-separated phrases."""
    ordered = sorted(map(" ".join, map(str.split, phrases.split(","))), key=len, reverse=True)
    return f"(?:{'|'.join(ordered)})"


def verbs(stems: str) -> str:
    """Any form of the verbs. Irregular ones list their odd forms as verbs of their own."""
    forms = []
    for stem in stems.split():
        root = f"{stem[:-1]}e?" if stem.endswith("e") else f"{stem}{stem[-1]}?"
        root = f"{stem[:-1]}[yi]" if re.search("[^aeiou]y$", stem) else root
        forms.append(f"{stem}s?|{root}(?:es|ed|ing)")
    return rf"(?:{'|'.join(forms)})\b"


TITLE = either("mr, mrs, ms, dr, prof")
# A capital A is a name or a label, as in "A and B" and "box A".
DETERMINER = either("the, (?-i:a), an, some, his, her, their, its, my, another")
IS = either("is, are, was, were")
THINK = verbs("think thought believe suppose expect assume guess reckon")
WITHIN = either(
    "in, inside, inside of, within, on, on top of, under, underneath, beneath, behind, at, "
    "next to, beside"
)
RELATIONS = {
    **dict.fromkeys(("under", "underneath", "beneath"), "under"),
    **dict.fromkeys(("next to", "beside"), "next to"),
    **dict.fromkeys(("on", "onto", "on to", "on top of"), "on"),
    "behind": "behind",
    "at": "at",
}
"""The prepositions that do not mean "in", each with the one spelling of its sense."""
INTO = f"(?:{WITHIN}|into|in to|onto|on to|to|over to)"

PARTICIPLE = either(
    """\\w\\w+ed, gone, come, left, put, set, hidden, taken, stolen, given, brought, thrown, stuck,
    laid, run, snuck, seen, found, told, said, lost, eaten, drunk, got, gotten, fallen, slept,
    woken, fled, flown, driven, ridden, withdrawn, heard, forgotten, understood, learnt, shut"""
)

LEADS_ON = either(
    f"{DETERMINER}, {IS}, {THINK}, and, or, but, that, if, unless, whether, while, when, after, "
    "before, as, because, to, into, onto, from, of, with, without, not, never"
)
"""No sentence ends with one of these."""

_LAST_WORD = r"(?:first|next|last|early|late)(?=$|[^\w '-]| and )"
_DEGREE = rf"(?:back|right|straight|deep|close|closer|high|low|far)(?= (?:{INTO}|there)\b)"
# Were any of these let into a name, "Perhaps Anne" would be a person and "box if" a place.
_RESERVED = either(
    f"""{LEADS_ON}, {WITHIN}, then, so, nor, neither, either, no, nobody, none, nothing, cannot,
    someone, somebody, something, somewhere, anyone, anybody, everyone, everybody, everything,
    i, we, you, he, she, it, they, him, them, this, these, those, there, here, who, which, where,
    what, why, how, himself, herself, themselves, both, all, each, every, only, own, other,
    be, been, being, has, have, had, do, does, did, would, could, should, might, must, shall,
    maybe, perhaps, almost, nearly, hardly, barely, rarely, seldom, sometimes, often, always,
    usually, likely, unlikely, once, until, since, though, although, except, instead, rather,
    than, for, by, out, off, up, down, over, through, near, about, outside, away, again, now,
    still, also, too, later, earlier, yesterday, tomorrow, today, tonight, soon, already, just,
    yet, really, together, alone, secretly, privately, publicly, falsely, unseen, unnoticed,
    meanwhile, finally, quickly, quietly, slowly, safely, afterwards, otherwise, say, says, said,
    goes, went, comes, came, moves, moved, puts, takes, took, enters, entered, exits, exited,
    walks, walked, returns, returned, tells, told, sees, hides, hid,
    beforehand, ago, suddenly, gently, happily, briefly, loudly, honestly, sneakily, stealthily,
    (?:last|next) (?:night|week|month|year|time), {_LAST_WORD}, {_DEGREE},
    {verbs("imagine pretend dream dreamt wish know knew wonder")}, \\w+n't,
    \\w\\w\\w+(?:ed|ab|ib|al|ent|ant|ful|ing|ous|ide|ate)ly"""
)
_BEFORE_RESERVED = re.compile(
    rf" (?=(?:{_RESERVED}|(?-i:will|may|hop(?:es?|ed)))(?![\w'-]))", re.IGNORECASE
)


def marked(text: str) -> str:
    """With a tab before each reserved word, so that no pattern need repeat the list of them."""
    return _BEFORE_RESERVED.sub("\t", f" {text}")


def unmarked(text: str) -> str:
    return " ".join(text.split())


def pattern(source: str) -> re.Pattern[str]:
    """For marked text."""
    return re.compile(source.replace(" ", r"\s"), re.IGNORECASE)


WORD = r"(?<![\t\w])\w[\w'-]*+"
_WORDS = rf"{WORD}(?: {WORD}){{0,3}}"
NOUN = rf"(?:{DETERMINER} (?:own )?)?{_WORDS}(?: of (?:the )?{_WORDS})?"
THING = rf"(?:it|them|{NOUN})"
THINGS = rf"{THING}(?:(?:, {DETERMINER} {_WORDS})*,? and {DETERMINER} {_WORDS})?"

_CAPITALISED = rf"(?=(?-i:[^\W\d_a-z])){WORD}"
SUBJECT = (
    rf"(?:(?:{DETERMINER}|{WORD}(?<='s)) {WORD}(?: (?:of )?(?!can\b){WORD}){{0,3}}?"
    rf"|(?:{TITLE}\.? )?{_CAPITALISED}(?: (?:van |von |de )?{_CAPITALISED}){{0,3}}(?: \d+)?|{WORD}"
    r"|he|she|it|they|him|her|them|everyone|everybody)\b"
)
# A name can match in several ways, so without atomic groups a list takes exponential time to fail.
SUBJECTS = rf"(?:both )?(?:(?>{SUBJECT}, )*(?>{SUBJECT},? (?:and|&) )+)?{SUBJECT}"
"""A list needs its "and", or "Sally, Anne leaves" would have both leave."""

_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_HOUR = r"(?:noon|midday|midnight|night|dawn|dusk|\w+time|\w+ o'clock|\d\d?(?::\d\d)? ?(?:[ap]m)?)"
_SPAN = "(?:seconds?|moments?|minutes?|hours?|days?|while|time|bit)"
WHEN = either(
    f"""then, now, next, first, later, later on, soon, finally, eventually, afterwards?, meanwhile,
    suddenly, after that, after this, in the meantime, at first, initially, at last, once upon a
    time, at the start, (?:in|at) the beginning, (?:one|the next|that|later that|in the)
    (?:day|morning|afternoon|evening|night), after (?:a while|some time|lunch|dinner|school),
    (?:a )?(?:\\w+ )?(?:{_SPAN}|little) later, however, at {_HOUR}, on {_WEEKDAY}"""
)
HOW = either(
    """then, now, later, soon, also, first, still, both, all, again, finally, eventually, quickly,
    quietly, carefully, slowly, safely, gently, happily, immediately, briefly, really, actually,
    just, together, secretly, sneakily, stealthily, privately, publicly, loudly, falsely,
    truthfully, honestly"""
)
MOVES = verbs("move transfer shift relocate")
CARRIES = verbs("take took taken carry bring brought")
BRIEFLY = rf"briefly|for (?:an? )?(?:\w+ )?{_SPAN}"
ERRAND = either(
    "play, get, fetch, eat, have, look, find, buy, make, wash, answer, do, use, drink, rest, take, "
    "visit, meet, collect, retrieve"
)
SECRETLY = "secretly|sneakily|stealthily|in secret|sneak(?:s|ed)?|snuck|without any(?:one|body)"
AFTERTHOUGHT = either(
    f"""{HOW}, too, instead, as well, afterwards?, in secret, in private, in public, in a hurry,
    on the phone, over the phone, by phone, for safekeeping, for later,
    for (?:a )?\\w+ {_SPAN}"""
)

FURNITURE = "(?:.*[ _])?" + either(
    """window, door, table, desk, chair, sofa, couch, shelf, sink, corner, counter, fireplace, wall,
    fridge, refrigerator, freezer, oven, stove, cupboard, cabinet, drawer, dresser, wardrobe,
    bookcase, safe, box, basket, bag, bin, mirror, floor, rug, carpet, stool, armchair, bookshelf,
    piano, curtains?, lamp, radiator, dishwasher, microwave, blackboard, whiteboard, bed, mat,
    pillow, cushion, bench, hook, nightstand"""
)
HOLLOW = "(?:.*[ _])?" + either(
    """fridge, refrigerator, freezer, oven, microwave, cupboard, cabinet, drawer, wardrobe, safe,
    box, basket, bag, bin, jar, tin, chest, crate, suitcase, envelope, bucket, pot, car, \\w+box,
    case, briefcase, \\w+bag, backpack, purse, pocket, bowl, vase, bottle, cup, mug, trunk, locker,
    closet, pantry, container, tub, bathtub, sack, pouch, folder, dish, tray"""
)
"""To be on one of these is not to be in it."""
ROOMS = either(
    """(?:.* )?\\w*room, kitchen, hall, hallway, garden, yard, garage, office, attic, cellar,
    basement, study, lounge, porch, house, building, park, playground, shop, school, den, lab,
    corridor, lobby, patio, balcony, workshop"""
)
AFIELD = "(?:.*[ _])?" + either(
    """garden, yard, backyard, park, playground, street, beach, field, forest, woods, shop, shops,
    store, market, supermarket, school, work, office, library, gym, church, hospital, bank, town,
    (?:mail|post|letter)box, cinema, restaurant, cafe, station, car, outside, outdoors, upstairs,
    downstairs"""
)
"""Stories name these more often to put someone out of the way than to set the scene."""
BUILDINGS = either("house, home, building, flat, apartment")
REGIONS = either(
    f"{BUILDINGS}, school, work, office, shop, outside, outdoors, upstairs, downstairs"
)
"""These may have rooms of their own."""

# Of any other name, "he" and "she" are both possible.
FEMALE = either(
    """mrs, ms, miss, mother, mum, mom, mummy, mommy, sister, aunt, grandma, grandmother, granny,
    girl, woman, lady, wife, daughter, niece, queen, princess, abigail, aisha, alice, amanda,
    amelia, amy, ana, ann, anna, anne, annie, ava, barbara, bella, beth, carla, carol, charlotte,
    chloe, claire, clara, daisy, diana, elena, elizabeth, ella, ellie, emily, emma, eva, eve,
    fatima, fiona, grace, hannah, helen, holly, iris, isabel, isabella, ivy, jane, jennifer, jenny,
    jessica, jill, julia, julie, karen, kate, katie, laura, leah, lena, lily, linda, lisa, lucy,
    maria, mary, maya, megan, mia, molly, nancy, nina, nora, olivia, paula, priya, rachel, rebecca,
    rita, rosa, rose, ruby, ruth, sally, sara, sarah, sofia, sophia, sophie, sue, susan, tina, vera,
    wendy, zoe"""
)
MALE = either(
    """mr, father, dad, daddy, brother, uncle, grandpa, grandfather, boy, man, husband, son, nephew,
    king, prince, adam, ahmed, alan, andrew, arthur, ben, benjamin, bill, billy, bob, brian, carl,
    carlos, charles, dan, daniel, dave, david, ed, edward, eric, ethan, felix, frank, fred, george,
    greg, harry, henry, hugo, ian, ivan, jack, jacob, jake, james, jim, joe, john, juan, kevin, leo,
    liam, lucas, luis, luke, marco, mark, martin, matt, max, maxi, michael, mike, nick, noah,
    oliver, omar, oscar, owen, paul, pete, peter, raj, richard, robert, ryan, simon, steve, ted,
    theo, thomas, tim, tom, tommy, tony, victor, william"""
)
ADULTS = either(
    f"""{TITLE}, mother, mum, mom, mummy, mommy, aunt, grand\\w+, granny, woman, lady, wife, father,
    dad, daddy, uncle, man, husband, teacher, doctor, nurse, cook, cleaner, janitor, boss"""
)
ROLES = either(f"{FEMALE}, {MALE}, {ADULTS}, friend, child, children, neighbou?r")
