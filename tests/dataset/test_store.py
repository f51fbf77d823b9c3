import io
import json
import pickle
import re
import tarfile

import pyarrow
import pyarrow.parquet
import pytest
from PIL import Image

import anypage
from anypage.core.errors import InputError
from anypage.dataset import Dataset, answer_for, examples, read_flat, request_for
from anypage.prompts import build_messages, to_document
from anypage.synthesis import Page
from tests.support.synthetic import METADATA, html_of, paragraphs, pictures

OFFICIAL = """idx page_id variation width height category styles moods topics intention description
score html html_with_assets html_with_assets_permuted html_abs html_abs_with_assets
html_abs_with_assets_permuted num_images image_filenames element_image_order intention_input
screenshot_input element_input"""
SIZES = ((40, 30), (50, 20), (60, 44), (70, 36))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def page(_, seed):
        body = paragraphs(seed, 5) + "<p>twice</p><p>twice</p>" + pictures(*SIZES)
        return Page(html_of(body), METADATA)

    folder = tmp_path_factory.mktemp("dataset")
    anypage.synth(6, folder, source=page)
    return folder


def test_the_files_have_the_official_names_and_columns(folder):
    table = pyarrow.parquet.read_table(folder / "data/test/test-0000-of-0001.parquet")
    assert table.column_names[:24] == OFFICIAL.split()
    idx = table["idx"][0].as_py()
    with tarfile.open(folder / "assets/test/test-0000-of-0001.tar") as archive:
        assert archive.getnames()[1] == f"{idx}/image_1_20x50.png"
        picture = Image.open(archive.extractfile(archive.getnames()[1]))
        assert (picture.format, picture.size) == ("PNG", (50, 20))
    with tarfile.open(folder / "renders/test/test-0000-of-0001.tar") as archive:
        assert Image.open(archive.extractfile(f"{idx}.png")).size == (320, 240)


def test_the_element_task_leaks_neither_text_order_nor_picture_order(folder):
    dataset = Dataset(folder)
    orders, in_order = set(), 0
    for row in dataset:
        request, answer = request_for(dataset, row, "compose"), answer_for(dataset, row, "compose")
        natural = re.findall("<p>(.*?)</p>", row.html)
        assert sorted(request.texts) == sorted(natural)
        in_order += list(request.texts) == natural
        orders.add(row.element_image_order)
        # Bound by number alone, as at inference, the answer shows each picture in its own place.
        page = to_document(answer, row.canvas, request.pictures.values())
        shown = [page.assets[name] for name in re.findall('src="(.*?)"', page.html)]
        assert shown == list(dataset.assets(row).values())
    assert in_order == 0
    assert len(orders) > 2


@pytest.mark.parametrize(
    ("task", "column"),
    [("make", "intention_input"), ("derender", "screenshot_input"), ("compose", "element_input")],
)
def test_a_stored_prompt_is_the_one_that_inference_builds(folder, task, column):
    dataset = Dataset(folder)
    row, example = dataset.rows("train")[0], next(examples(dataset, "train", task))
    assert build_messages(example.request, "bare")[0].text == getattr(row, column)
    assert ("picsum.photos/50/20" in example.answer) == (task != "compose")


@pytest.fixture
def release(folder, tmp_path):
    """A row as the official release has it: no extra columns, numeric ids, nulls, other names."""
    dataset = Dataset(folder)
    row = dataset.rows("test")[0]
    record = {name: getattr(row, name) for name in OFFICIAL.split()}
    record |= {"page_id": 2, "moods": None, "html_abs": None, "score": 7.5, "unheard_of": 1}
    for split in ("test", "test_1000_screenshot"):
        (tmp_path / "data" / split).mkdir(parents=True)
        table = pyarrow.Table.from_pylist([record])
        pyarrow.parquet.write_table(table, tmp_path / f"data/{split}/part.parquet")
    for kind in ("renders", "assets"):
        (tmp_path / kind / "test").mkdir(parents=True)
        with (
            tarfile.open(folder / kind / "test/test-0000-of-0001.tar") as ours,
            tarfile.open(tmp_path / kind / "test/test-0003-of-0009.tar", "w") as theirs,
        ):
            for member in ours:
                data = io.BytesIO(ours.extractfile(member).read())
                theirs.addfile(member.replace(name=f"./{member.name}"), data)
    return tmp_path


def test_the_official_release_reads_like_ours(folder, release):
    ours, theirs = Dataset(folder), pickle.loads(pickle.dumps(Dataset(release)))
    own, row = ours.rows("test")[0], theirs.rows("test_1000_screenshot")[-1]
    assert (row.page_id, row.moods, row.score) == ("2", (), 7.5)
    assert len(list(theirs)) == 1
    for task in ("make", "derender", "compose"):
        assert request_for(theirs, row, task) == request_for(ours, own, task)
        assert answer_for(theirs, row, task, "flat") == answer_for(ours, own, task, "flat")
    assert len(read_flat(answer_for(theirs, row, "make", "flat")).elements) == 12
    assert not list(examples(theirs, "test", "make", "absolute"))


def test_what_is_missing_or_damaged_is_named(release, tmp_path):
    with pytest.raises(InputError, match="has no data"):
        Dataset(tmp_path / "nothing")
    dataset = Dataset(release)
    with pytest.raises(InputError, match="choose from test, test_1000"):
        dataset.rows("train")
    next(release.glob("renders/test/*")).unlink()
    with pytest.raises(InputError, match=r"lacks 000002-0\.png"):
        dataset.render(dataset.rows("test")[0])
    (release / "data/test/part.parquet").write_text("half a file")
    with pytest.raises(InputError, match="not readable Parquet"):
        dataset.rows("test")


def test_a_newer_format_is_refused(release):
    record = {"idx": "a", "width": 99, "height": 99, "html": "", "format_version": 99}
    table = pyarrow.Table.from_pylist([record])
    pyarrow.parquet.write_table(table, release / "data/test/part.parquet")
    with pytest.raises(InputError, match="upgrade anypage"):
        list(Dataset(release))


def test_the_datasets_library_opens_it(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    loaded = datasets.load_dataset(str(folder), cache_dir=str(tmp_path))
    assert loaded.num_rows == {"train": 4, "validation": 1, "test": 1}
    assert json.loads(loaded["train"][0]["provenance"])["images"] == "art"
