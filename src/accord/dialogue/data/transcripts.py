"""Dialogues laid out like a play: Setting, Characters and Conversation, with === between them."""

import re
from collections.abc import Iterator
from pathlib import Path

from accord.core.errors import InputError, quote
from accord.core.validation import validate
from accord.dialogue.data.spelling import tidied
from accord.dialogue.dialogues import Dialogue, DialogueTurn
from accord.dialogue.scene import Scene

_Line = tuple[str, str]
"""Its place and its words."""

_REQUIRED = ("setting", "characters", "conversation")
_HEADING = re.compile(r"(setting|characters|objects|conversation)\s*:", re.IGNORECASE)
_SETTING = re.compile(r"^[ \t]*setting[ \t]*:", re.IGNORECASE | re.MULTILINE)
_RULE = re.compile(r"={3,}")
_BULLET = re.compile(r"[*\u2022-]\s*")
_DASH = re.compile(r"\s[-\u2013\u2014](?:\s|$)")
_DEED = re.compile(
    r"(?:(?P<emote>gestures?)|stage\s+directions?)\s*[-\u2013\u2014:](?P<words>.*)", re.IGNORECASE
)
_OPENING_QUOTES, _CLOSING_QUOTES = ('"', "\u201c"), ('"', "\u201d")


def is_transcript(text: str) -> bool:
    return bool(_SETTING.search(text))


def transcript_dialogues(text: str, path: Path) -> list[Dialogue]:
    return [_dialogue(sections, place) for place, sections in _transcripts(text, path)]


def _transcripts(text: str, path: Path) -> Iterator[tuple[str, dict[str, list[_Line]]]]:
    start, section = "", ""
    sections: dict[str, list[_Line]] = {}
    for number, raw in enumerate(text.split("\n"), 1):
        place, line = f"{path}, line {number}", raw.strip()
        heading = _HEADING.match(line)
        is_rule = _RULE.fullmatch(line)
        if sections and (is_rule or (heading and heading[1].lower() in sections)):
            yield start, sections
            sections = {}
        if heading:
            start = start if sections else place
            section, line = heading[1].lower(), line[heading.end() :].strip()
            sections[section] = []
        if line and not is_rule:
            if not sections:
                raise InputError(
                    f"{place}: {quote(line)} is outside any dialogue. "
                    "Remove it, or begin the dialogue with Setting:."
                )
            sections[section].append((place, line))
    if sections:
        yield start, sections


def _dialogue(sections: dict[str, list[_Line]], place: str) -> Dialogue:
    for section in _REQUIRED:
        if not sections.get(section):
            raise InputError(
                f"{place}: the dialogue that begins here has nothing under {section.title()}:. "
                "Each needs Setting:, Characters: and Conversation:."
            )
    name, description = _entry(" ".join(line for _, line in sections["setting"]))
    fields = {
        "name": name,
        "description": description,
        "characters": [
            {"name": who, "persona": persona} for who, persona in _entries(sections["characters"])
        ],
        "things": [
            {"name": what, "description": words}
            for what, words in _entries(sections.get("objects", []))
        ],
        "holdings_known": False,
    }
    scene = validate(Scene, fields, place)
    turns = [_turn(line, scene, at) for at, line in _unwrapped(sections["conversation"], scene)]
    return validate(Dialogue, {"scene": scene, "turns": turns}, place)


def _entries(lines: list[_Line]) -> list[tuple[str, str]]:
    """In a list with bullets, a line without one continues the entry above."""
    entries: list[list[str]] = []
    for _, line in lines:
        if entries and _BULLET.match(entries[-1][0]) and not _BULLET.match(line):
            entries[-1].append(line)
        else:
            entries.append([line])
    return [_entry(" ".join(parts)) for parts in entries]


def _entry(line: str) -> tuple[str, str]:
    bullet = _BULLET.match(line)
    name, *description = _DASH.split(line[bullet.end() if bullet else 0 :], maxsplit=1)
    return name, "".join(description)


def _unwrapped(lines: list[_Line], scene: Scene) -> list[_Line]:
    """An utterance runs on until its quotation mark closes, or until someone else speaks."""
    names = {character.name.casefold() for character in scene.characters}
    turns: list[tuple[str, list[str]]] = []
    is_open = False
    for place, line in lines:
        speaker, colon, words = (part.strip() for part in line.partition(":"))
        if is_open and not (colon and speaker.casefold() in names):
            turns[-1][1].append(line)
        else:
            turns.append((place, [line]))
            is_open = words.startswith(_OPENING_QUOTES)
        is_open = is_open and not line.endswith(_CLOSING_QUOTES)
    return [(place, " ".join(parts)) for place, parts in turns]


def _turn(line: str, scene: Scene, place: str) -> DialogueTurn:
    speaker, colon, words = (part.strip() for part in line.partition(":"))
    if not colon:
        raise InputError(f'{place}: {quote(line)} names no speaker. Write Name: "words".')
    task = "speech"
    if deed := _DEED.fullmatch(words):
        task, words = "emote" if deed["emote"] else "action", deed["words"].lower()
    elif words.startswith(_OPENING_QUOTES) and words.endswith(_CLOSING_QUOTES):
        words = words[1:-1]
    turn = validate(DialogueTurn, {"speaker": speaker, "task": task, "text": words}, place)
    return tidied(turn, scene, place)
