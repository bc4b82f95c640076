"""What LIGHT's two formats share: a pair of characters, who may have the same name."""

import re

from accord.dialogue.world.names import plain

_AIMED = r"^(hug|hit|give .+ to|steal .+ from) "


def told_apart(first: str, second: str) -> tuple[str, str]:
    """Of two guards, the second becomes the "other guard"."""
    return first.strip(), f"other {plain(second)}" if plain(first) == plain(
        second
    ) else second.strip()


def aimed(action: str, speaker: str, names: tuple[str, str]) -> str:
    """Nobody hugs themselves: the first guard's "hug guard" means the other one."""
    first, second = names
    action = " ".join(action.split())
    if speaker != first or second != f"other {plain(first)}":
        return action
    match = re.match(_AIMED, action, re.IGNORECASE)
    is_at_namesake = match and plain(action[match.end() :]) == plain(first)
    return f"{match[0]}{second}" if match and is_at_namesake else action
