"""What both reasoners share: reading a caller's roles and moves, and the faults that play shows."""

from collections.abc import Collection, Iterable, Sequence
from numbers import Integral

from accord.core.errors import InputError, TooLargeError, quote, suggest
from accord.gdl.game import MAX_JOINT_MOVES, MAX_MOVES, RulesError
from accord.gdl.parser import parse_term
from accord.gdl.rules import Description, Term, binds, is_variable, kif, relation

MAX_GOAL_DIGITS = 18
"""Goals are kept as 64-bit integers."""


def normalise(text: str) -> str:
    """KIF in any case and spacing, as the game writes it."""
    if not isinstance(text, str):
        raise InputError(f"Expected KIF text, such as '(mark 1 2)', not {quote(text)}.")
    return kif(parse_term(text))


def role_index(roles: Sequence[str], role: str) -> int:
    name = role if role in roles else normalise(role)
    if name not in roles:
        raise InputError(f"The game has no role {quote(role)}. {suggest(name, roles)}")
    return roles.index(name)


def joint_move(
    roles: Sequence[str], moves: Sequence[str], legal: Sequence[Collection[str]]
) -> tuple[str, ...]:
    """The caller's moves, normalised and checked against each role's legal ones."""
    if isinstance(moves, str) or not hasattr(moves, "__len__") or len(moves) != len(roles):
        raise InputError(
            f"Expected a list with one move for each of {_listed(roles)}, not {quote(moves)}."
        )
    return tuple(map(legal_move, roles, moves, legal))


def legal_move(role: str, move: str, legal: Collection[str]) -> str:
    name = move if isinstance(move, str) and move in legal else normalise(move)
    if name not in legal:
        raise InputError(
            f"{quote(move)} is not a legal move for {role} in this state. "
            f"Legal: {_listed(legal) or 'none'}."
        )
    return name


def banned_moves(roles: Sequence[str], banned: Iterable[tuple[str, str]]) -> set[tuple[int, str]]:
    """The argument of `Game.without`, as (role's index, normalised move)."""
    return {(role_index(roles, role), normalise(move)) for role, move in banned}


def check_count(count: int, what: str, least: int = 0) -> None:
    if not isinstance(count, Integral) or count < least:
        raise InputError(f"{what} must be a whole number from {least} up, not {quote(count)}.")


def goal_number(value: str) -> int | None:
    """None unless the KIF is a whole number."""
    digits = value.removeprefix("-")
    is_number = digits.isascii() and digits.isdigit() and len(digits) <= MAX_GOAL_DIGITS
    return int(value) if is_number else None


def one_goal(source: str, role: str, values: Collection[str], facts: Iterable[str] = ()) -> int:
    """A role's goal, from all the values that the rules give it in a state, as KIF."""
    if not values:
        raise no_goal(source, role, facts)
    if len(values) > 1:
        raise several_goals(source, role, values, facts)
    (value,) = values
    number = goal_number(value)
    if number is None:
        raise RulesError(
            f"{source}: the goal of {role} is {quote(value)}{_where(facts)}, which is not a whole "
            f"number of at most {MAX_GOAL_DIGITS} digits. Use goals such as 0 to 100."
        )
    return number


def no_goal(source: str, role: str, facts: Iterable[str] = ()) -> RulesError:
    return RulesError(
        f"{source}: {role} has no goal{_where(facts)}. "
        "Add goal rules, so that each role has one in every terminal state."
    )


def several_goals(
    source: str, role: str, values: Iterable[str], facts: Iterable[str] = ()
) -> RulesError:
    return RulesError(
        f"{source}: {role} has more than one goal ({_listed(values)}){_where(facts)}. "
        "Make its goal rules exclude one another."
    )


def no_legal_move(source: str, role: str, facts: Iterable[str] = ()) -> RulesError:
    return RulesError(
        f"{source}: {role} has no legal move{_where(facts)}, and the game is not over. "
        "Give it a move such as noop, or make the state terminal."
    )


def never_ends(source: str) -> RulesError:
    return RulesError(
        f"{source}: the game never ends: a playout did not reach a terminal state within "
        f"{MAX_MOVES:,} moves. Add a step counter, and a terminal rule for its last step."
    )


def too_wide(source: str) -> TooLargeError:
    return TooLargeError(
        f"{source}: a state has more than the limit of {MAX_JOINT_MOVES:,} joint moves, too many "
        "to search. Let the roles take turns, or play at random: playouts, or --moves random."
    )


def goal_range(description: Description) -> tuple[int, int]:
    """0 to 100, widened to every number that can flow into a goal rule's value."""
    # Places are (name, argument), of relations and functions alike. A variable joins them.
    numbers: dict[tuple[str, int], set[int]] = {}
    sources: dict[tuple[str, int], set[tuple[str, int]]] = {
        ("true", 1): {("init", 1), ("next", 1)},
        ("does", 1): {("legal", 1)},
        ("does", 2): {("legal", 2)},
    }
    for rule in description.rules:
        binders: dict[str, tuple[str, int]] = {}
        for literal in rule.body:
            if binds(literal):
                # Any one occurrence bounds a variable's values.
                for place, name in _leaves(literal.atom):
                    binders.setdefault(name, place)
        for place, name in _leaves(rule.head):
            if is_variable(name) and name in binders:
                sources.setdefault(place, set()).add(binders[name])
            elif (number := goal_number(name)) is not None:
                numbers.setdefault(place, set()).add(number)
    reached, pending = {("goal", 2)}, [("goal", 2)]
    while pending:
        fresh = sources.get(pending.pop(), set()) - reached
        reached |= fresh
        pending.extend(fresh)
    values = {0, 100}.union(*(numbers.get(place, ()) for place in reached))
    return min(values), max(values)


def _leaves(term: Term) -> Iterable[tuple[tuple[str, int], str]]:
    if isinstance(term, tuple):
        for index, argument in enumerate(term[1:], 1):
            if isinstance(argument, str):
                yield (relation(term), index), argument
            else:
                yield from _leaves(argument)


def _where(facts: Iterable[str]) -> str:
    listed = _listed(sorted(facts))
    return f" in the state {{{listed}}}" if listed else ""


def _listed(names: Iterable[str], most: int = 12) -> str:
    names = [name if len(name) <= 80 else f"{name[:77]}..." for name in names]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
