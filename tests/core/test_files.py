import pytest

from accord.core.errors import InputError
from accord.core.files import read_text

TEXTS = [
    'name = "Büro"\nprice = "5 €"\n',
    "Zähler;Wärme;°C;m³\n1;2;3;4\n",
    "Zoë went to the café. “Hi”, she said…\n",
    ";;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;\n;;; Zählerstand ½\n(role white)\n",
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
