"""From a name or a path to a corpus of dialogues."""

from itertools import chain
from pathlib import Path

from accord.core.errors import InputError, quote, suggest
from accord.core.files import corpus_folder, read_text
from accord.core.specs import parse_spec
from accord.core.validation import Settings, validate
from accord.dialogue.data import casino, light, own, parlai, transcripts
from accord.dialogue.data.light_files import FILES
from accord.dialogue.data.pickles import is_pickle
from accord.dialogue.data.rows import MAX_FILE_BYTES, json_rows
from accord.dialogue.data.splits import Splits, hold_out, wording
from accord.dialogue.dialogues import Corpus
from accord.dialogue.world.rooms import read_rooms
from accord.dialogue.world.synthetic import generated_play

NAMES = ("casino", "light", "play")


class _Play(Settings):
    rooms: str | None = None
    dialogues: int = 1500


def read_corpus(source: str | Path) -> Corpus:
    """`source` is casino, light, play:rooms=PATH,dialogues=N, a file or a folder.

    A name wins over a folder that is called the same, such as a run's output.
    """
    if isinstance(source, str):
        name = source.strip().lower()
        if name == "casino":
            return Corpus("CaSiNo", casino.read_casino_folder(corpus_folder(name)))
        if name == "light":
            return light.read_downloaded_light()
        if name.partition(":")[0].strip() == "play":
            return _generated(source)
        if not name or (name.replace("-", "_").isidentifier() and not Path(source).exists()):
            hint = suggest(name, NAMES)
            raise InputError(f"No corpus, file or folder is named {quote(source)}. {hint}")
    path = Path(source)
    return _read_folder(path) if path.is_dir() else _read_file(path)


def _generated(spec: str) -> Corpus:
    parsed = parse_spec(spec)
    if ":" in parsed.name:
        raise InputError(f"{quote(spec)}: write play or play:rooms=PATH,dialogues=N.")
    play = validate(_Play, parsed.parameters, quote(spec))
    rooms = read_rooms(Path(play.rooms).expanduser() if play.rooms else corpus_folder("light"))
    return generated_play(rooms, play.dialogues, seed=0)


def _read_folder(folder: Path) -> Corpus:
    name = light.unofficial(folder.resolve().name)
    try:
        if (folder / casino.TRAIN_FILE).exists():
            return Corpus(name, casino.read_casino_folder(folder))
        if seen := FILES["seen"].find_in(folder):
            return light.read_light(seen, FILES["unseen"].find_in(folder))
        if files := parlai.parlai_files(folder):
            return Corpus(name, parlai.read_parlai(files))
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}.") from None
    raise InputError(
        f"{folder}: it holds no {casino.TRAIN_FILE}, no {FILES['seen'].name} and no ParlAI file "
        "with a name like speech_train.txt. Name the file of dialogues."
    )


def _read_file(path: Path) -> Corpus:
    if is_pickle(path):
        return light.read_light(path)
    return Corpus(light.unofficial(path.name), _text_splits(read_text(path, MAX_FILE_BYTES), path))


def _text_splits(text: str, path: Path) -> Splits:
    if text.lstrip().startswith(("{", "[")):
        rest = json_rows(text, path)
        if (first := next(rest, None)) is None:
            raise InputError(f"{path}: it holds no dialogue. Add one, or give another file.")
        rows = chain([first], rest)
        is_casino = "chat_logs" in first[1] or "participant_info" in first[1]
        return hold_out(casino.casino_dialogues(rows, path)) if is_casino else own.own_splits(rows)
    if parlai.is_parlai(text):
        return parlai.parlai_splits(text, path)
    if transcripts.is_transcript(text):
        return hold_out(transcripts.transcript_dialogues(text, path), wording)
    opening = text.lstrip().partition("\n")[0]
    raise InputError(
        f"{path}: no format of dialogues begins with {quote(opening)}. Give JSON Lines, CaSiNo's "
        "JSON, LIGHT's pickle, ParlAI's text or a transcript, with no title or comment above it."
    )
