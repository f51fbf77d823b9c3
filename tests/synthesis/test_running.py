import errno
import json
from collections import Counter

import fsspec.implementations.local
import pytest
from msgspec.structs import replace

import anypage
from anypage.cli.main import main
from anypage.core.errors import InputError
from anypage.dataset import Dataset
from anypage.synthesis import Page
from tests.support.synthetic import METADATA, contents, html_of, paragraphs, plain_page


def test_the_command_designs_pages_with_a_card_and_a_gallery(tmp_path, capsys):
    assert main(["synth", "--count", "2", "-o", str(tmp_path), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["kept"] == 2
    assert "2/2" in printed.err
    rows = list(Dataset(tmp_path))
    assert all(row.intention and row.description and row.category for row in rows)
    gallery = (tmp_path / "gallery/index.html").read_text("utf-8")
    assert all(f'src="{row.idx}.png"' in gallery for row in rows)
    assert len(list(tmp_path.glob("gallery/*.png"))) == 3


def test_splits_are_eight_one_one_by_page_on_any_file_system():
    anypage.synth(60, "memory://splits", source=plain_page, variations=3, renders=False)
    rows = list(Dataset("memory://splits"))
    assert Counter(row.split for row in rows) == {"train": 48, "val": 6, "test": 6}
    assert len({(row.page_id, row.split) for row in rows}) == 20


def test_labels_stay_text_in_the_gallery_and_plots(tmp_path):
    metadata = replace(METADATA, category=r"<b>$\oops$", intention="<script>x</script>")
    anypage.synth(1, tmp_path, source=lambda _, seed: Page(html_of(paragraphs(seed)), metadata))
    gallery = (tmp_path / "gallery/index.html").read_text("utf-8")
    assert "&lt;script&gt;x" in gallery
    assert "<b><b>" not in gallery


def test_changed_settings_are_refused_until_a_restart(tmp_path):
    anypage.synth(2, tmp_path, source=plain_page)
    before = contents(tmp_path)
    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        anypage.synth(2, tmp_path, source=plain_page, seed=1)
    assert anypage.synth(2, tmp_path, source=plain_page).kept == 2
    assert contents(tmp_path) == before
    anypage.synth(1, tmp_path, source=plain_page, seed=1, restart=True)
    assert len(contents(tmp_path)) == 1


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        anypage.synth(1, tmp_path, source=plain_page, restart=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_second_run_cannot_write_to_the_same_folder(tmp_path):
    refusals = []

    def page(number, seed):
        with pytest.raises(InputError, match="Another run") as refusal:
            anypage.synth(1, f"{tmp_path}/.", source=page)
        refusals.append(refusal)
        return plain_page(number, seed)

    anypage.synth(1, tmp_path, source=page)
    assert len(refusals) == 1


def test_a_full_disk_stops_the_run_and_it_resumes_to_the_same_rows(tmp_path, monkeypatch):
    opener, out = fsspec.implementations.local.LocalFileOpener, tmp_path / "out"
    write = opener.write

    def write_until_full(file, data):
        if any(out.glob(".work/shards/*")):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(file, data)

    with monkeypatch.context() as patch:
        patch.setattr(opener, "write", write_until_full)
        with pytest.raises(InputError, match="No space left on device; free some space"):
            anypage.synth(23, out, source=plain_page, renders=False)
    assert len(list(Dataset(out))) == 20
    resumed = anypage.synth(23, out, source=plain_page, renders=False)
    assert resumed == anypage.synth(23, tmp_path / "whole", source=plain_page, renders=False)
    assert list(Dataset(out)) == list(Dataset(tmp_path / "whole"))


def test_a_source_that_never_gives_a_good_page_stops_and_says_why(tmp_path):
    with pytest.raises(InputError, match="60 pages in a row were rejected, most as overflow"):
        anypage.synth(20, tmp_path, source=lambda _, seed: plain_page(3, seed))
    assert any(tmp_path.glob("rejected/*.parquet"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--count", "0"], "at least 1"),
        (["--count", "9999999999"], "Too many rows"),
        (["--count", "1", "--image-source", "nowhere"], "not an image source"),
        (["--count", "1", "--image-gpus", "1"], "add --ray"),
        (["--count", "1", "--metadata", "absent.csv"], "Cannot read"),
        (["--count", "1", "--annotator", "seer"], "name one with --metadata"),
    ],
)
def test_bad_settings_write_nothing(tmp_path, capsys, flags, message):
    assert main(["synth", "-o", str(tmp_path / "out"), *flags]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
