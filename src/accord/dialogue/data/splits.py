"""Splits for dialogues that come without any."""

import hashlib
from collections.abc import Sequence

from accord.dialogue.dialogues import Dialogue

Splits = dict[str, Sequence[Dialogue]]

USUAL_SPLITS = ("train", "valid", "test")


def hold_out(dialogues: Sequence[Dialogue]) -> Splits:
    """A sixth to test on and a ninth to tune on. Fewer than three are all for testing."""
    count = len(dialogues)
    if count < len(USUAL_SPLITS):
        return {"train": [], "valid": [], "test": list(dialogues)}
    test, valid = max(1, count // 6), max(1, count // 9)
    # Sorting by a hash, unlike a library's shuffle, gives the same order in every release.
    order = sorted(range(count), key=lambda index: hashlib.sha256(b"split %d" % index).digest())
    chosen = {
        "train": order[test + valid :],
        "valid": order[test : test + valid],
        "test": order[:test],
    }
    return {split: [dialogues[index] for index in sorted(chosen[split])] for split in chosen}
