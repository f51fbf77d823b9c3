"""Folders written by release b1f342d, with relative paths and without their reports."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace
from pyarrow import parquet

import anypage
from anypage.core.errors import InputError
from anypage.dataset import Dataset, examples
from anypage.models import Message, ModelSettings, open_model
from anypage.synthesis import Page
from anypage.training.curves import read_curves
from tests.support.chat_server import ChatServer, Fail
from tests.support.synthetic import METADATA, html_of, paragraphs

SFT = {"data": "dataset", "model": "base", "task": "make", "batch": 2, "steps": 2, "lora_rank": 1}


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "samples/format-1/runs", tmp_path / "runs")
    monkeypatch.chdir(tmp_path / "runs")


def page(number, seed):
    return Page(html_of(paragraphs(seed)), replace(METADATA, intention=f"Note {number}"))


def test_a_dataset_opens_whole_and_is_known_to_be_complete():
    dataset = Dataset("dataset")
    assert [row.intention[-1] for row in dataset] == list("01342")
    assert all(dataset.render(row).startswith(b"\x89PNG") for row in dataset)
    [example] = examples(dataset, "test", "compose")
    assert example.request.texts == ("Stall 2",) and len(example.request.pictures) == 1
    assert anypage.synth(5, "dataset", source=page).tallies["split"]["train"] == 3
    with pytest.raises(InputError, match="count was 5 and is now 6"):
        anypage.synth(6, "dataset", source=page)


def test_a_dataset_that_was_stopped_before_its_card_is_finished():
    manifest = Path("dataset/synthesis.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"summary": None}))
    rows = list(Dataset("dataset"))
    assert anypage.synth(5, "dataset", source=page).diversity.vocabulary == 1
    assert list(Dataset("dataset")) == rows


def test_a_finished_run_is_not_repeated_and_its_model_answers():
    stored = json.loads(Path("finished/summary.json").read_text())["content"]
    assert anypage.train("sft", output="finished", **SFT) == stored
    chat = open_model(ModelSettings("hf:finished", max_tokens=2))
    assert (chat.form, chat.tasks) == ("bare", ("make",))
    assert chat.complete([[Message("user", ("A sign",))]])[0].cut_off
    with pytest.raises(InputError, match="max-length was 16384 and is now 99"):
        anypage.train("sft", output="finished", max_length=99, **SFT)


def test_a_stopped_run_goes_on_from_its_checkpoint():
    summary = anypage.train("sft", output="stopped", micro_batch=2, samples=0, **SFT)
    resumed, straight = (read_curves(Path(run, "curves.csv")) for run in ("stopped", "finished"))
    assert summary["steps"] == 2
    assert resumed[0] == straight[0] | {"epoch": resumed[0]["epoch"]}
    assert resumed[1]["loss"] == pytest.approx(straight[1]["loss"], rel=1e-4)


def test_an_evaluation_gets_the_new_metrics_and_asks_for_no_page_again():
    manifest = Path("evaluation/run.json")
    source = json.dumps(str(Path("dataset").resolve()))
    manifest.write_text(manifest.read_text().replace('"dataset"', source))
    with ChatServer(Fail(401)) as server:
        found = anypage.eval("make", "dataset", "evaluation", systems=[server.settings(fit=False)])
    assert not server.requests
    [record] = found.records
    assert (record.error, record.scores["sound"], record.scores["headline"]) == ("", 1, 0)


def test_an_exported_reward_script_still_scores():
    compute_score = runpy.run_path("verl/reward.py.txt")["compute_score"]
    truth = parquet.read_table("verl/train.parquet").to_pylist()[0]["reward_model"]["ground_truth"]
    answer = next(examples(Dataset("dataset"), "train", "compose")).answer
    found = compute_score(answer, truth, kind="paper", gamma=0.9, alpha=1.0)
    assert found == {"score": 1, "rendered": 1, "height": 0, "sound": 1, "placed": 1}
