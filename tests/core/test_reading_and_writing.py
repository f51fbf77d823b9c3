import errno
import os
from pathlib import Path

import pytest

from anypage.core.errors import InputError
from anypage.core.files import decode_text, read_bytes, read_text, recording_reads, write_all


def tree(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_alike_in_common_encodings(tmp_path, encoding):
    text = "Café Müller\nCrème brûlée – 5 €\n"
    (tmp_path / "menu.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "menu.md", None if "utf" in encoding else encoding) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("ad\nAyşe\nÇağlar\n", "cp1254"),
        ("name\nŁukasz\nDvořák\n", "cp1250"),
        ("Søren\nCrème\n", "cp1252"),
        ("имя,город\nИван,Москва\n", "cp1251"),
        ("名前,住所\n山田太郎,東京\n", "cp932"),
    ],
)
def test_a_short_text_is_read_rightly_or_refused(text, encoding):
    try:
        outcome = decode_text(text.encode(encoding), "list")
    except InputError as error:
        outcome = str(error)
    assert outcome == text or "encoding is not certain" in outcome


def test_one_unwritable_file_leaves_the_others_untouched(tmp_path):
    old = tmp_path / "old.html"
    old.write_text("old")
    with pytest.raises(InputError, match="Cannot write"):
        write_all({old: b"new", tmp_path / "a/b/c.png": b"new", old / "below.png": b"new"})
    assert tree(tmp_path) == {Path("old.html"): b"old"}


@pytest.mark.parametrize(
    ("step", "number"), [("write_bytes", errno.ENOSPC), ("replace", errno.EACCES)]
)
def test_a_failure_at_the_last_file_undoes_the_others(tmp_path, monkeypatch, step, number):
    (tmp_path / "old").write_text("old")
    real, calls = getattr(Path, step), []

    def failing_the_third(path, argument):
        calls.append(path)
        if len(calls) == 3:
            raise OSError(number, os.strerror(number))
        return real(path, argument)

    monkeypatch.setattr(Path, step, failing_the_third)
    with pytest.raises(InputError, match=r"last: .* No file was changed"):
        write_all({tmp_path / name: b"new" for name in ("old", "out/new", "last")})
    assert tree(tmp_path) == {Path("old"): b"old"}


def test_a_read_only_file_system_is_named(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", refuse)
        patch.setattr(Path, "unlink", refuse)
        with pytest.raises(InputError, match="Read-only file system"):
            write_all({tmp_path / "page.pdf": b"new"})


def test_a_link_stays_and_its_target_is_written(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "link").symlink_to("real")
    write_all({tmp_path / "link": b"new"})
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"


def test_only_an_ordinary_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        write_all({tmp_path / "pipe": b"new"})


def test_reads_count_for_every_block_around_them():
    with recording_reads() as outer, recording_reads() as inner:
        read_bytes(__file__)
    assert outer == inner == {Path(__file__)}


def test_a_rival_encoding_that_gives_no_word_leaves_no_doubt():
    assert decode_text("name,place\nAnn,café\n".encode("cp1252"), "a.csv").endswith("café\n")
