"""LIGHT in ParlAI's text format: an example a line, seen by one of the two characters.

An example's text holds only what is new since the one before, and its label comes back as a line
of the next. Turns keep the file's order, so each label has the context that ParlAI gives it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from accord.core.errors import InputError, quote, suggest
from accord.core.files import read_text
from accord.core.validation import validate
from accord.dialogue.data.pairs import aimed, told_apart
from accord.dialogue.data.rows import MAX_FILE_BYTES
from accord.dialogue.data.splits import SPLIT_NAMES, Splits, gather, hold_out
from accord.dialogue.dialogues import TASKS, Dialogue
from accord.dialogue.world.names import plain

_FILE_NAME = re.compile(
    r"(?P<task>speech|action|emote|which)_(?P<split>train|valid|test_unseen|test)(?![a-z]|.*_cands)"
)
_TEXT_FIELD = re.compile(r"\s*+(?:[^\t\n]*\t)*text:")
_TOKEN = re.compile(r"_[a-z]+_[a-z_]+")
_TURNS = {
    f"_{side}_{verb}": (seat, task)
    for seat, side in enumerate(("self", "partner"))
    for verb, task in zip(("say", "act", "emote"), TASKS, strict=True)
}
_HEADER = (
    *(f"_task_{task}" for task in (*TASKS, "which")),
    *("_setting_name", "_setting_desc", "_partner_name", "_self_name"),
    *("_self_persona", "_other_persona", "_object_desc"),
    *("_object_in_room", "_object_carrying", "_object_wearing", "_object_wielding"),
)
_NO_WHICH = "ParlAI's `which` task is not supported. Give the speech, action or emote files."


class _Line(NamedTuple):
    token: str
    content: str


@dataclass(frozen=True)
class _Example:
    place: str
    lines: list[_Line]
    label: str
    candidates: list[str]
    ends_episode: bool

    @property
    def has_header(self) -> bool:
        return any(line.token in _HEADER for line in self.lines)


def is_parlai(text: str) -> bool:
    return bool(_TEXT_FIELD.match(text))


def parlai_splits(text: str, path: Path) -> Splits:
    """One file's episodes, in the split that its name gives, if it gives one."""
    dialogues = _dialogues(text, path)
    if named := _FILE_NAME.match(path.name.lower()):
        return gather((SPLIT_NAMES[named["split"]], dialogue) for dialogue in dialogues)
    return hold_out(dialogues, _meeting)


def parlai_files(folder: Path) -> dict[Path, str]:
    """The folder's files of examples with their splits. Lists of candidates are passed over."""
    named = {
        path: match
        for path in sorted(folder.iterdir())
        if path.suffix.lower() == ".txt" and (match := _FILE_NAME.match(path.name.lower()))
    }
    usable = {path: match["split"] for path, match in named.items() if match["task"] != "which"}
    if named and not usable:
        raise InputError(f"{folder}: {_NO_WHICH}")
    return {path: SPLIT_NAMES[split] for path, split in usable.items()}


def read_parlai(files: dict[Path, str]) -> Splits:
    return gather(
        (split, dialogue)
        for path, split in files.items()
        for dialogue in _dialogues(read_text(path, MAX_FILE_BYTES), path)
    )


def _meeting(dialogue: Dialogue) -> str:
    """A dialogue is written once for each character. Both views must fall in one split."""
    scene = dialogue.scene
    return "\n".join([scene.name, *sorted({plain(each.name) for each in scene.characters})])


def _dialogues(text: str, path: Path) -> list[Dialogue]:
    named = _FILE_NAME.match(path.name.lower())
    dialogues = [
        _dialogue(episode, named["task"] if named else None)
        for episode in _episodes(text, path)
        if any(example.label for example in episode)
    ]
    if not dialogues:
        raise InputError(f"{path}: no line has labels or eval_labels. Give a file of examples.")
    return dialogues


def _episodes(text: str, path: Path) -> Iterator[list[_Example]]:
    """Excerpts lack `episode_done`, so a header also begins an episode."""
    episode: list[_Example] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        example = _example(line, f"{path}, line {number}")
        if example.has_header:
            if episode:
                yield episode
            episode = []
        elif not episode or episode[-1].ends_episode:
            raise InputError(
                f"{example.place}: an episode begins without a header such as _task_speech or "
                "_setting_name. Include the episode's first line."
            )
        episode.append(example)
    yield episode


def _example(line: str, place: str) -> _Example:
    fields = {}
    for field in filter(str.strip, line.split("\t")):
        key, colon, value = field.partition(":")
        if not colon:
            raise InputError(
                f"{place}: {quote(field)} is not of the form key:value. "
                "Inside a value, write a tab as \\t and a line break as \\n."
            )
        fields[key.strip()] = value
    labels = _listed(fields.get("labels") or fields.get("eval_labels", ""))
    if len(labels) > 1:
        raise InputError(
            f"{place}: it has {len(labels)} labels. Keep one, and write a bar in it as __PIPE__."
        )
    return _Example(
        place,
        _lines(_unescaped(fields.get("text", "")), place),
        labels[0] if labels else "",
        _listed(fields.get("label_candidates", "")),
        fields.get("episode_done", "").strip().lower() in ("true", "1"),
    )


def _unescaped(value: str) -> str:
    return value.replace("\\t", "\t").replace("\\n", "\n").replace("__PIPE__", "|")


def _listed(value: str) -> list[str]:
    return [item for raw in value.split("|") if (item := _unescaped(raw).strip())]


def _lines(text: str, place: str) -> list[_Line]:
    """A line without a token continues a description or an utterance that had a line break."""
    found: list[tuple[str, list[str]]] = []
    for line in text.strip().split("\n") if text.strip() else ():
        token, _, content = line.partition(" ")
        if token in _TURNS or token in _HEADER:
            found.append((token, [content]))
        elif _TOKEN.fullmatch(token):
            hint = suggest(token, [*_HEADER, *_TURNS])
            raise InputError(f"{place}: {quote(token)} is not one of LIGHT's tokens. {hint}")
        elif found:
            found[-1][1].append(line)
        else:
            raise InputError(
                f"{place}: the text {quote(line)} does not begin with one of LIGHT's tokens, "
                "such as _setting_name or _partner_say. Give a file of ParlAI's light_dialog task."
            )
    return [_Line(token, "\n".join(parts).strip()) for token, parts in found]


def _dialogue(episode: Sequence[_Example], task_of_file: str | None) -> Dialogue:
    place, header = episode[0].place, dict(episode[0].lines)
    stated = (token.removeprefix("_task_") for token in header if token.startswith("_task_"))
    task = next(stated, task_of_file)
    if task == "which":
        raise InputError(f"{place}: {_NO_WHICH}")
    if task is None:
        raise InputError(
            f"{place}: nothing says what its labels are. Begin its text with _task_speech, "
            "_task_action or _task_emote, or give the file a name like speech_train.txt."
        )
    names = told_apart(header.get("_self_name") or "self", header.get("_partner_name") or "partner")
    scene = _scene(episode[0].lines, names)
    return validate(Dialogue, {"scene": scene, "turns": _turns(episode, task, names)}, place)


def _scene(lines: list[_Line], names: tuple[str, str]) -> dict[str, Any]:
    header = dict(lines)
    objects = (
        f"{content} ".partition(" : ") for token, content in lines if token == "_object_desc"
    )
    # The room's category follows its name, after a comma.
    setting = header.get("_setting_name", "").rsplit(",", 1)[0]
    return {
        "name": setting or "room",
        "description": header.get("_setting_desc", ""),
        "characters": [
            {"name": name, "persona": header.get(token, "")}
            for name, token in zip(names, ("_self_persona", "_other_persona"), strict=True)
        ],
        "things": [
            {"name": name, "description": words} for name, _, words in objects if name.strip()
        ],
        "holdings_known": False,
    }


def _turns(episode: Sequence[_Example], task: str, names: tuple[str, str]) -> list[dict[str, Any]]:
    def worded(text: str, seat: int, kind: str) -> str:
        return aimed(text, names[seat], names) if kind == "action" else text

    turns: list[dict[str, Any]] = []
    last_label = ""
    for example in episode:
        for token, content in example.lines:
            if token not in _TURNS or not content:
                continue
            seat, kind = _TURNS[token]
            is_repeat = (seat, kind, content) == (0, task, last_label)
            if is_repeat or seat == 1:
                last_label = ""
            if not is_repeat:
                text = worded(content, seat, kind)
                turns.append(
                    {"speaker": names[seat], "task": kind, "text": text, "predicted": False}
                )
        if last_label := example.label:
            label = worded(example.label, 0, task)
            listed = [worded(candidate, 0, task) for candidate in example.candidates]
            candidates = list(dict.fromkeys([*listed, label])) if listed else []
            turns.append(
                {"speaker": names[0], "task": task, "text": label, "candidates": candidates}
            )
    return turns
