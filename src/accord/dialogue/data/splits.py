"""The names of splits, and splits for dialogues that come without any."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Sequence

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
    dialogues: Sequence[Dialogue], group_of: Callable[[Dialogue], Hashable] | None = None
) -> Splits:
    """A sixth to test on and a ninth to tune on. Fewer than three are all for testing.

    The dialogues of one group count as one, and stay together.
    """
    keys = [group_of(each) if group_of else index for index, each in enumerate(dialogues)]
    groups = list(dict.fromkeys(keys))
    split_of = dict(zip(groups, _draw(len(groups)), strict=True))
    return gather((split_of[key], each) for key, each in zip(keys, dialogues, strict=True))


def _draw(count: int) -> list[str]:
    if count < len(USUAL_SPLITS):
        return ["test"] * count
    held_out = ["test"] * max(1, count // 6) + ["valid"] * max(1, count // 9)
    # Sorting by a hash, unlike a library's shuffle, gives the same order in every release.
    order = sorted(range(count), key=lambda index: hashlib.sha256(b"split %d" % index).digest())
    split_of = dict(zip(order, held_out, strict=False))
    return [split_of.get(index, "train") for index in range(count)]
