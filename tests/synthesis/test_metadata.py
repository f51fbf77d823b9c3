import pytest

import anypage
from anypage.core.errors import InputError
from anypage.dataset import Dataset
from anypage.synthesis import Metadata
from anypage.synthesis.metadata import read_seeds

WANTED = Metadata(800, 600, "café menu", ("warm", "rustic"), intention="List drinks, cheaply.")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.jsonl",
            '\n{"width": 800, "height": 600, "category": "café menu", "id": 4, "moods": null,'
            ' "styles": ["warm", "rustic"], "intention": "List drinks, cheaply."}\n'.encode(),
        ),
        (
            "b.csv",
            "Spring pages\n\nSize;Category;Style;INTENTION\n"
            "800x600;café menu;warm, rustic;List drinks, cheaply.\n".encode("utf-16"),
        ),
    ],
)
def test_tables_are_read_as_people_save_them(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert [seed.metadata for seed in read_seeds(tmp_path / name)] == [WANTED]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "line 2: .*one JSON object"),
        ('{"intention": "x", "width": "wide"}', "line 2: .*width"),
        ('{"intention": "x", "width": 800}', "line 2: A canvas of 800x0"),
        ('{"title": "x"}', "line 2 has neither"),
    ],
)
def test_a_bad_row_is_named_before_anything_runs(tmp_path, line, message):
    (tmp_path / "a.jsonl").write_text('{"category": "menu"}\n' + line)
    with pytest.raises(InputError, match=message):
        read_seeds(tmp_path / "a.jsonl")


def test_the_composer_keeps_the_users_labels_and_infers_the_rest(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        '{"category": "Our BBQ flyers", "styles": ["zany"], "size": "600x800"}\n'
        '{"intention": "A business card for a dog groomer."}'
    )
    anypage.synth(3, tmp_path / "out", metadata=tmp_path / "a.jsonl", renders=False)
    rows = {row.category: row for row in Dataset(tmp_path / "out")}
    flyer, card = rows["Our BBQ flyers"], rows["business card"]
    assert (flyer.styles, flyer.width, flyer.height) == (("zany",), 600, 800)
    assert (card.intention, card.width) == ("A business card for a dog groomer.", 1050)
    assert sorted(row.variation > 0 for row in Dataset(tmp_path / "out")) == [False, False, True]
