"""CaSiNo, by Chawla, Ramirez, Clever, Lucas, May and Gratch: campers who bargain for supplies.

Only the utterances, priorities and reasons are read. The workers' demographics never are.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel

from accord.core.errors import InputError
from accord.core.files import StrPath, read_text
from accord.core.validation import AnyCase, validate
from accord.dialogue.data.rows import MAX_FILE_BYTES, Row, json_rows
from accord.dialogue.data.splits import Splits, hold_out
from accord.dialogue.dialogues import Dialogue
from accord.domains.issues.campsite import CAMPERS, ITEMS, Order

TRAIN_FILE = "casino_train.json"

_Worker = Literal["mturk_agent_1", "mturk_agent_2"]
_Item = Annotated[Literal["food", "water", "firewood"], AnyCase]
_CAMPER_OF = dict(zip(get_args(_Worker), CAMPERS, strict=True))
_BUTTONS = ("Submit-Deal", "Accept-Deal", "Reject-Deal", "Walk-Away")
PLACE = "campsite"
SETTING = "Two neighbours at a campsite share out three packages each of food, water and firewood."


class _Issues(BaseModel):
    High: _Item
    Medium: _Item
    Low: _Item


class _Reasons(BaseModel):
    High: str
    Medium: str
    Low: str


class _Participant(BaseModel):
    value2issue: _Issues
    value2reason: _Reasons


class _Participants(BaseModel):
    mturk_agent_1: _Participant
    mturk_agent_2: _Participant


class _Needs(BaseModel):
    value2issue: _Issues


class _BothNeeds(BaseModel):
    mturk_agent_1: _Needs
    mturk_agent_2: _Needs


class _Scenario(BaseModel):
    participant_info: _BothNeeds


class _Message(BaseModel):
    id: Annotated[_Worker, AnyCase]
    text: str


class _Record(BaseModel):
    chat_logs: list[_Message]
    participant_info: _Participants


def read_casino(path: StrPath) -> list[Dialogue]:
    """The dialogues of one of CaSiNo's files, in its order."""
    return casino_dialogues(json_rows(read_text(path, MAX_FILE_BYTES), path), path)


def casino_dialogues(rows: Iterable[Row], path: StrPath) -> list[Dialogue]:
    dialogues = [_dialogue(validate(_Record, row, place), place) for place, row in rows]
    if not dialogues:
        raise InputError(f"{path}: it holds no dialogue. Give one of CaSiNo's files.")
    return dialogues


def read_casino_orders(path: StrPath) -> list[tuple[Order, Order]]:
    """Both campers' priorities in each record of one of CaSiNo's files."""
    rows = json_rows(read_text(path, MAX_FILE_BYTES), path)
    if not (orders := [casino_orders(row, place) for place, row in rows]):
        raise InputError(f"{path}: it holds no dialogue. Give one of CaSiNo's files.")
    return orders


def casino_orders(record: dict[str, Any], place: str) -> tuple[Order, Order]:
    orders = []
    for worker, needs in validate(_Scenario, record, place).participant_info:
        orders.append([item.capitalize() for _, item in needs.value2issue])
        if len(set(orders[-1])) < len(ITEMS):
            raise InputError(
                f"{place}: participant_info.{worker}.value2issue: name each item once."
            )
    return orders[0], orders[1]


def read_casino_folder(folder: Path) -> Splits:
    """The official validation file is too small to tune on, so it joins the training data."""
    splits = hold_out(read_casino(folder / TRAIN_FILE))
    if (valid := folder / "casino_valid.json").exists():
        splits["train"] = [*splits["train"], *read_casino(valid)]
    if (test := folder / "casino_test.json").exists():
        splits["unseen"] = read_casino(test)
    return splits


def _dialogue(record: _Record, place: str) -> Dialogue:
    scene = {
        "name": PLACE,
        "description": SETTING,
        "characters": [_camper(_CAMPER_OF[id_], info) for id_, info in record.participant_info],
        "things": [{"name": item} for item in ITEMS],
    }
    turns = [
        {"speaker": _CAMPER_OF[message.id], "text": message.text}
        for message in record.chat_logs
        if message.text.strip() not in ("", *_BUTTONS)
    ]
    return validate(Dialogue, {"scene": scene, "turns": turns}, place)


def _camper(name: str, participant: _Participant) -> dict[str, Any]:
    reasons = (reason.strip().rstrip(",;") for _, reason in participant.value2reason)
    return {
        "name": name,
        "persona": " ".join(_sentence(reason) for reason in reasons if reason),
        "priorities": [item.capitalize() for _, item in participant.value2issue],
    }


def _sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?", "…")) else f"{words}."
