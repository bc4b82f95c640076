import os
import stat
import struct

import pytest

from accord.core.errors import InputError
from accord.core.files import read_document, read_text, replacing, write_text

TEXTS = [
    'name = "Büro"\nprice = "5 €"\n',
    "Zähler;Wärme;°C;m³\n1;2;3;4\n",
    "Zoë went to the café. “Hi”, she said…\n",
    ";;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;\n;;; Zählerstand ½\n(role white)\n",
    'x = "' + "a." * 100 + '"\n',
    "time,kW\n2024-06-03 00:00,10\n",
]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_documented_encoding_gives_the_same_text(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "file", 1000) == text


@pytest.mark.parametrize("word", ["€", "\u202e", "À", "Łódź", "珈琲", "😀"])
def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path, word):
    for text in TEXTS:
        for place in range(0, len(text), 7):
            marked = text[:place] + word + text[place:]
            (tmp_path / "file").write_bytes(marked.encode())
            assert read_text(tmp_path / "file", 1000) == marked


@pytest.mark.parametrize(
    ("raw", "message"),
    [(b"", "empty"), (b" \r\n", "empty"), (b"PK\x03\x04", "workbook"), (bytes(99), "not text")],
)
def test_what_is_no_text_is_refused(tmp_path, raw, message):
    (tmp_path / "file").write_bytes(raw)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "file", 1000)


DEEP = "a." * 200 + "a"


@pytest.mark.parametrize(
    "text",
    [
        f"{DEEP} = 1",
        f"[{DEEP}]",
        f"[[{DEEP}]]",
        f"x = {{ {DEEP} = 1 }}",
        "\"a\" . 'b' . " * 100 + "c = 1",
        f'x = {{ y = """\n""", {DEEP} = 1 }}',
        f"x = {{ y = '''\n'''', {DEEP} = 1 }}",
    ],
    ids=range(7),
)
def test_the_dots_of_a_key_count_as_nesting(tmp_path, text):
    with pytest.raises(InputError, match="nested deeper"):
        read_document(write_text(tmp_path / "deep.toml", text))


def test_dots_and_brackets_elsewhere_do_not(tmp_path):
    words = "Well... [" * 30
    text = f'a.b.c = {[0.5] * 30} # {words}\nd = """\n{words}\n"""\n"{words}" = \'{words}\''
    assert read_document(write_text(tmp_path / "flat.toml", text)) == {
        "a": {"b": {"c": [0.5] * 30}},
        "d": f"{words}\n",
        words: words,
    }


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("permissions", [0o600, 0o640, 0o666])
def test_a_rewritten_file_and_its_draft_have_the_old_permissions(tmp_path, permissions):
    path = write_text(tmp_path / "out.csv", "old")
    path.chmod(permissions)
    os.utime(path, (0, 0))
    with replacing(path) as file:
        assert [mode(each) for each in tmp_path.iterdir()] == [permissions] * 2
        file.write(b"new")
    assert (path.read_text(), mode(path)) == ("new", permissions)
    assert path.stat().st_mtime > 0


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    assert mode(write_text(tmp_path / "out.csv", "new")) == mode(tmp_path / "usual")


def test_a_rewritten_file_keeps_its_owner_group_and_access_list(tmp_path):
    path, name = write_text(tmp_path / "out.csv", "old"), "system.posix_acl_access"
    # The owner and user 4321 may read and write, and the group and the others may not.
    entries = [(1, 6, -1), (2, 6, 4321), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.chown(path, 1234, 5678)
        os.setxattr(path, name, access)
    except (OSError, AttributeError):
        pytest.skip("it needs root, and a file system with access lists")
    after = write_text(path, "new").stat()
    assert (after.st_uid, after.st_gid, os.getxattr(path, name)) == (1234, 5678, access)


def test_a_link_is_followed_to_a_file_of_its_own_kind_only(tmp_path):
    for name in ("private.csv", "notes.txt"):
        write_text(tmp_path / name, "old").chmod(0o600)
    (tmp_path / "out.csv").symlink_to("private.csv")
    (tmp_path / "report.html").symlink_to("notes.txt")

    assert write_text(tmp_path / "out.csv", "new").is_symlink()
    assert ((tmp_path / "private.csv").read_text(), mode(tmp_path / "out.csv")) == ("new", 0o600)
    with pytest.raises(InputError, match="another kind"):
        write_text(tmp_path / "report.html", "new")
    assert (tmp_path / "report.html").read_text() == "old"


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "out.csv")
    with pytest.raises(InputError, match="not a plain file"):
        write_text(tmp_path / "out.csv", "new")
    assert (tmp_path / "out.csv").is_fifo()
