"""The names of splits, and splits for dialogues that come without any."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence

from accord.dialogue.dialogues import Dialogue

Splits = dict[str, Sequence[Dialogue]]

USUAL_SPLITS = ("train", "valid", "test")
SPLIT_NAMES = {
    **{split: split for split in (*USUAL_SPLITS, "unseen")},
    "dev": "valid",
    "val": "valid",
    "validation": "valid",
    "test_unseen": "unseen",
}


def gather(labelled: Iterable[tuple[str, Dialogue]]) -> Splits:
    """The three usual splits are always there, even if empty."""
    splits: dict[str, list[Dialogue]] = {split: [] for split in USUAL_SPLITS}
    for split, dialogue in labelled:
        splits.setdefault(split, []).append(dialogue)
    return dict(splits)


def hold_out(
    dialogues: Sequence[Dialogue], group_of: Callable[[Dialogue], str] | None = None
) -> Splits:
    """A sixth to test on and a ninth to tune on. Fewer than three are all for testing.

    The dialogues of one group count as one, and stay together. The draw goes by the groups'
    names, or by position, which suits only a file that nobody edits.
    """
    keys = [group_of(each) if group_of else str(index) for index, each in enumerate(dialogues)]
    # Sorting by a hash, unlike a library's shuffle, gives the same order in every release.
    groups = sorted(set(keys), key=lambda key: hashlib.sha256(f"split {key}".encode()).digest())
    split_of = dict(zip(groups, _shares(len(groups)), strict=True))
    return gather((split_of[key], each) for key, each in zip(keys, dialogues, strict=True))


def wording(dialogue: Dialogue) -> str:
    """Names a group by content, so that a dialogue keeps its split when others come and go."""
    return json.dumps([dialogue.scene.name, *(turn.text for turn in dialogue.turns)])


def _shares(count: int) -> list[str]:
    if count < len(USUAL_SPLITS):
        return ["test"] * count
    held_out = ["test"] * max(1, count // 6) + ["valid"] * max(1, count // 9)
    return held_out + ["train"] * (count - len(held_out))
