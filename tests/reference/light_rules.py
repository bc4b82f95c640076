"""LIGHT's rules, stated plainly.

A world is a dict:
    agents   the characters' names
    label    thing -> what it is called (two things may be called the same)
    traits   thing -> a set of traits, or None if unknown
    at       thing -> ("room",), ("unknown",), ("gone",), ("in", thing), ("carrying", agent),
                      ("wearing", agent) or ("wielding", agent)
"""

ROOM, UNKNOWN, GONE = ("room",), ("unknown",), ("gone",)


def every_action(world):
    """Each verb with each argument, as (text, verb, first argument, second argument)."""
    label = world["label"]
    for agent in world["agents"]:
        yield f"hug {agent}", "hug", agent, None
        yield f"hit {agent}", "hit", agent, None
    for thing in label:
        for verb in ("get", "drop", "wear", "wield", "remove", "eat", "drink"):
            yield f"{verb} {label[thing]}", verb, thing, None
        for agent in world["agents"]:
            yield f"give {label[thing]} to {agent}", "give", thing, agent
            yield f"steal {label[thing]} from {agent}", "steal", thing, agent
        for box in label:
            yield f"put {label[thing]} in {label[box]}", "put", thing, box
            yield f"get {label[thing]} from {label[box]}", "get", thing, box


def could_be(world, thing, trait):
    return world["traits"][thing] is None or trait in world["traits"][thing]


def in_reach(world, actor, thing):
    place = world["at"][thing]
    if place == GONE:
        return False
    if place in (ROOM, UNKNOWN):
        return True
    if place[0] == "in":
        return in_reach(world, actor, place[1])
    return place[1] == actor


def is_or_is_within(world, inner, outer):
    place = world["at"][inner]
    return inner == outer or (place[0] == "in" and is_or_is_within(world, place[1], outer))


def could_take(world, actor, box, thing):
    return (
        (could_be(world, box, "container") or could_be(world, box, "surface"))
        and in_reach(world, actor, box)
        and not is_or_is_within(world, box, thing)
    )


def allowed(world, actor, verb, first, second):
    if verb in ("hug", "hit"):
        return first != actor
    place = world["at"][first]
    loose = place in (("carrying", actor), UNKNOWN)
    if verb == "get":
        if not could_be(world, first, "gettable"):
            return False
        if place == UNKNOWN:
            return second is None or could_take(world, actor, second, first)
        if place == ROOM:
            return second is None
        return place[0] == "in" and second in (None, place[1]) and in_reach(world, actor, place[1])
    if verb == "drop":
        return loose
    if verb == "put":
        return loose and could_take(world, actor, second, first)
    if verb == "give":
        return loose and second != actor
    if verb == "steal":
        return place in (("carrying", second), UNKNOWN) and second != actor
    if verb == "remove":
        return place in (("wearing", actor), ("wielding", actor), UNKNOWN)
    trait = {"wear": "wearable", "wield": "weapon", "eat": "food", "drink": "drink"}[verb]
    return loose and could_be(world, first, trait)


def perform(world, actor, verb, first, second):
    at = world["at"]
    if verb in ("get", "steal", "remove"):
        at[first] = ("carrying", actor)
    if verb == "drop":
        at[first] = ROOM
    if verb == "put":
        at[first] = ("in", second)
    if verb == "give":
        at[first] = ("carrying", second)
    if verb == "wear":
        at[first] = ("wearing", actor)
    if verb == "wield":
        at[first] = ("wielding", actor)
    if verb in ("eat", "drink"):
        at[first] = GONE
        for thing in at:
            if at[thing] == ("in", first):
                at[thing] = ROOM
