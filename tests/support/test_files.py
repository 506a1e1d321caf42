import os

import pytest

from throwdown import InputError
from throwdown.support.files import read_text, require_empty_folder, write_whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "f").write_bytes("# café\nx: 1\n".replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "f", 100) == "# café\nx: 1\n"


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("“é”", "cp1252"), ("Łukasz", "cp1250"), ("камень, ножницы", "cp1251"), ("グー チョキ パー", "cp932")],
)
@pytest.mark.parametrize("around", ["# %s\nmoves: [a, b]\n", "name,move\n%s,rock\nbob,paper\n"])
def test_windows_encodings_are_told_apart(tmp_path, words, encoding, around):
    (tmp_path / "f").write_bytes((around % words).encode(encoding))
    assert read_text(tmp_path / "f", 100) == around % words


def test_a_late_accent_counts_and_bytes_are_not_text(tmp_path):
    (tmp_path / "f").write_bytes(("rock,paper\n" * 50_000 + "Zoë").encode())
    assert read_text(tmp_path / "f", 10**6).endswith("Zoë")
    (tmp_path / "f").write_bytes(bytes(range(256)))
    with pytest.raises(InputError, match="is not text"):
        read_text(tmp_path / "f", 1000)


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "f").write_text("x" * 11)
    with pytest.raises(InputError, match="limit of 10 bytes"):
        read_text(tmp_path / "f", 10)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "f", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space"):
        write_whole(tmp_path / "f", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"f": "old"}


def test_only_a_new_or_empty_folder_takes_results(tmp_path):
    require_empty_folder(tmp_path)
    require_empty_folder(tmp_path / "new")
    (tmp_path / "f").touch()
    for taken, cause in ((tmp_path, "not empty"), (tmp_path / "f", "is a file")):
        with pytest.raises(InputError, match=cause):
            require_empty_folder(taken)
