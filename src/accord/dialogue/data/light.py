"""LIGHT's dialogue pickles, by Urbanek et al.: two people who play characters in a fantasy room."""

import random
import re
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from accord.core.errors import InputError, TooLargeError
from accord.core.validation import validate
from accord.dialogue.data.light_files import FILES, light_folder
from accord.dialogue.data.pairs import aimed, told_apart
from accord.dialogue.data.pickles import read_pickle
from accord.dialogue.data.splits import Splits, gather, hold_out
from accord.dialogue.dialogues import MAX_TURNS, TASKS, Corpus, Dialogue
from accord.dialogue.scene import MAX_THINGS
from accord.dialogue.world.names import plain

OFFICIAL_NAME = "LIGHT"
MAX_RECORD_NESTING = 4

# ParlAI's recipe for the published splits, which the records themselves do not hold.
_HELD_OUT_FROM = range(1368, 4733)
_SPLIT_SEED, _TEST_COUNT, _VALID_COUNT = 42, 1000, 500
_HOLDINGS = ("carrying", "wearing", "wielding")
_HANDOVER = re.compile(r"give (?P<given>.+) to .+|steal (?P<stolen>.+) from .+", re.IGNORECASE)

_Names = Annotated[list[str], Field(max_length=MAX_THINGS)]
_NamesByTurn = Annotated[list[_Names | None], Field(max_length=MAX_TURNS)]
_TextByTurn = Annotated[list[str | None], Field(max_length=MAX_TURNS)]


class _Agent(BaseModel):
    name: str
    persona: str | None = None


class _Setting(BaseModel):
    name: str
    description: str | None = None


class _Record(BaseModel):
    agents: tuple[_Agent, _Agent]
    setting: _Setting
    all_descriptions: dict[str, str | None] = {}
    speech: _TextByTurn
    action: _TextByTurn
    emote: _TextByTurn
    room_objects: _NamesByTurn = []
    carrying: _NamesByTurn = []
    wearing: _NamesByTurn = []
    wielding: _NamesByTurn = []


def read_downloaded_light() -> Corpus:
    """The official files, from the cache folder."""
    folder, paths = light_folder(), []
    for file in FILES.values():
        path = file.find_in(folder)
        if path is None:
            raise InputError(
                f"{folder}: LIGHT's {file.name} is not there. Run `accord dialogue download`."
            )
        if not file.matches(path):
            raise InputError(
                f"{path}: its checksum is not that of the official file. "
                "Run `accord dialogue download` to replace it."
            )
        paths.append(path)
    return _corpus(paths[0], paths[1], is_official=True)


def read_light(seen: Path, unseen: Path | None = None) -> Corpus:
    """Pickles in LIGHT's layout. Only the official ones are given its name."""
    is_official = FILES["seen"].matches(seen) and (not unseen or FILES["unseen"].matches(unseen))
    return _corpus(seen, unseen, is_official)


def unofficial(name: str) -> str:
    """A file's or folder's name, as a label that no reader of results can take for LIGHT."""
    return f"{name} (not the official files)" if name.upper() == OFFICIAL_NAME else name


def _corpus(seen: Path, unseen: Path | None, is_official: bool) -> Corpus:
    records = _read_records(seen, is_official)
    splits = _published_splits(records) or hold_out([found for found in records if found])
    if unseen:
        unseen_records = _read_records(unseen, is_official)
        splits["unseen"] = [found for found in unseen_records if found]
        records += unseen_records
    skipped = sum(found is None for found in records)
    name = OFFICIAL_NAME if is_official else unofficial(seen.name)
    return Corpus(name, splits, skipped=skipped)


def _published_splits(records: list[Dialogue | None]) -> Splits | None:
    """They go by position, so the records without a dialogue must still be in the list."""
    if len(records) < _HELD_OUT_FROM.stop:
        return None
    order = list(_HELD_OUT_FROM)
    random.Random(_SPLIT_SEED).shuffle(order)
    split_of = dict.fromkeys(order[:_TEST_COUNT], "test")
    split_of |= dict.fromkeys(order[_TEST_COUNT : _TEST_COUNT + _VALID_COUNT], "valid")
    return gather(
        (split_of.get(index, "train"), found) for index, found in enumerate(records) if found
    )


def _read_records(path: Path, is_official: bool) -> list[Dialogue | None]:
    records = read_pickle(path)
    if not isinstance(records, list | tuple):
        raise InputError(
            f"{path}: expected a list of dialogue records, not a {type(records).__name__}. "
            f"Give LIGHT's {FILES['seen'].name}."
        )
    dialogues: list[Dialogue | None] = []
    faults = []
    for number, record in enumerate(records, 1):
        try:
            dialogues.append(_dialogue(record, f"{path}, record {number}"))
        except InputError as fault:
            # Nobody can correct an official file, so one odd record must not cost the rest.
            if not is_official:
                raise
            faults.append(fault)
            dialogues.append(None)
    if not any(dialogues):
        raise faults[0] if faults else InputError(f"{path}: no record has a turn.")
    return dialogues


def _dialogue(fields: Any, place: str) -> Dialogue | None:
    if not isinstance(fields, dict):
        raise InputError(f"{place}: expected a dictionary, not a {type(fields).__name__}.")
    if not any(fields.get(task, True) for task in TASKS):
        return None
    wanted = {name: fields[name] for name in _Record.model_fields if name in fields}
    _check_nesting(wanted, place)
    record = validate(_Record, wanted, place)
    names = told_apart(record.agents[0].name, record.agents[1].name)
    turns = _turns(record, names)
    if not turns:
        return None
    return validate(Dialogue, {"scene": _scene(record, names), "turns": turns}, place)


def _check_nesting(record: dict[str, Any], place: str) -> None:
    """A few bytes of pickle can hold a list that is endless when written out."""
    level: list[Any] = [record]
    for _ in range(MAX_RECORD_NESTING):
        inner = (part for whole in level for part in _parts(whole))
        containers = (part for part in inner if isinstance(part, list | tuple | dict))
        level = list({id(part): part for part in containers}.values())
    if level:
        raise TooLargeError(
            f"{place}: nested deeper than the limit of {MAX_RECORD_NESTING} levels."
        )


def _parts(whole: Any) -> Any:
    return whole.values() if isinstance(whole, dict) else whole


def _turns(record: _Record, names: tuple[str, str]) -> list[dict[str, str]]:
    turns = []
    for number, texts in enumerate(zip_longest(record.speech, record.action, record.emote)):
        speaker = names[number % 2]
        for task, text in zip(TASKS, texts, strict=True):
            if text and text.strip():
                words = aimed(text, speaker, names) if task == "action" else text
                turns.append({"speaker": speaker, "task": task, "text": words})
    return turns


def _scene(record: _Record, names: tuple[str, str]) -> dict[str, Any]:
    holdings = [
        {how: _at_turn(getattr(record, how), seat) for how in _HOLDINGS} for seat in range(2)
    ]
    _undo_opening_handover(record, holdings[0]["carrying"], holdings[1]["carrying"])
    held = [name for holding in holdings for things in holding.values() for name in things]
    descriptions = dict.fromkeys([*_at_turn(record.room_objects, 0), *held], "")
    descriptions |= {name: words or "" for name, words in record.all_descriptions.items()}
    return {
        "name": record.setting.name,
        "description": record.setting.description or "",
        "characters": [
            {"name": name, "persona": agent.persona or "", **holding}
            for name, agent, holding in zip(names, record.agents, holdings, strict=True)
        ],
        "things": [
            {"name": name, "description": words}
            for name, words in descriptions.items()
            if name.strip()
        ],
        "holdings_known": bool(record.carrying),
    }


def _at_turn(by_turn: list[list[str] | None], turn: int) -> list[str]:
    names = by_turn[turn] if turn < len(by_turn) else None
    return [name for name in names or () if name.strip()]


def _undo_opening_handover(record: _Record, first: list[str], second: list[str]) -> None:
    """The second character's things are listed only after the first one has acted."""
    opening = record.action[0] if record.action else None
    if not (handover := _HANDOVER.fullmatch((opening or "").strip())):
        return
    thing = plain(handover["given"] or handover["stolen"])
    with_first, with_second, described = (
        [name for name in listed if plain(name) == thing]
        for listed in (first, second, record.all_descriptions)
    )
    if handover["given"] and with_first and with_second:
        second.remove(with_second[0])
    elif handover["stolen"] and not with_first and not with_second:
        second.extend(described[:1])
