"""Training, converting and tagging, end to end on a tiny random encoder."""

import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file

import anypage
from anypage.cli.main import main
from anypage.core.errors import InputError
from anypage.reading.tagger import tag
from anypage.reading.tagger.adapter import FILE_NAME, read_stamp
from anypage.reading.tagger.labels import parse_labelled
from anypage.reading.tagger.model import Model
from anypage.reading.tagger.pieces import END, START
from anypage.training.reader import learning
from anypage.training.reader.network import Network
from anypage.training.reader.targets import heads_for
from tests.support.tiny_encoder import write_tiny_encoder

LESSONS = """\
# event poster | en
please make a [kind poster] for [title Harbour Lights] on [date 3 May] at [+time 7pm]
# cafe menu | en
[title Fern Cafe]
[item latte] [+price $4]
thanks so much
"""
FROM_SCRATCH = {"start": "none", "epochs": 60, "rate": 0.01, "limit": 1}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    (folder / "lessons.txt").write_text(LESSONS)
    texts = [line for text, _ in parse_labelled(LESSONS) for line in text.splitlines()]
    write_tiny_encoder(folder, [*texts, "|"] * 5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANYPAGE_ENCODER", str(folder))
        patch.setenv("ANYPAGE_CACHE", str(folder / "cache"))
        yield folder


@pytest.fixture(scope="module")
def trained(home):
    anypage.train("reader", examples=home / "lessons.txt", output=home / "first", **FROM_SCRATCH)
    return home / "first"


def test_a_taught_reader_tags_as_it_was_taught(trained, monkeypatch):
    monkeypatch.setenv("ANYPAGE_READER", str(trained))
    for text, wanted in parse_labelled(LESSONS):
        found = tag(text)
        assert [(s.role, s.start, s.end, s.joined) for s in found.spans] == [
            (s.role, s.start, s.end, s.joined) for s in wanted.spans
        ]
        assert found.category == wanted.category


def test_the_converted_model_agrees_with_the_trained_one(home, trained):
    model, network = (
        Model(trained / FILE_NAME),
        Network(home, read_stamp(trained / FILE_NAME).heads),
    )
    network.restore(trained / FILE_NAME)
    pieces = model.splitter.split("a POSTER for\nFern Cafe")
    ids = torch.tensor([[START, *(piece.id for piece in pieces), END]])
    with torch.no_grad():
        wanted = network(ids, torch.tensor([[False, *(p.capitals for p in pieces), False]]))
    for name, found in model.run(pieces).items():
        error = np.linalg.norm(found - wanted[name][0].cpu().numpy()) / np.linalg.norm(found)
        assert error < 0.05, name


def test_the_encoder_is_computed_as_transformers_computes_it(home):
    from transformers import XLMRobertaModel

    network = Network(home, heads_for([], {}) | {"role": ("",) * 64})
    network.learnt["head.role"] = torch.eye(64, 65, device=network.device)
    ids = torch.tensor([[0, 9, 30, 2, 17, 2], [0, 11, 2, 1, 1, 1]])
    theirs = XLMRobertaModel.from_pretrained(home, add_pooling_layer=False)
    with torch.no_grad():
        wanted = theirs(ids, attention_mask=ids != 1).last_hidden_state
        found = network(ids, ids < 0)["role"].cpu()
    assert (found - wanted)[ids != 1].abs().max() < 0.1


def test_the_command_goes_on_from_an_earlier_reader_and_learns_a_new_language(
    home, trained, capsys
):
    (home / "more.txt").write_bytes("\ufeff# cafe menu | cy\r\n[title Fern Cafe]\r\n".encode())
    files = [str(home / "lessons.txt"), str(home / "more.txt")]
    options = ["--start", str(trained), "--limit", "1", "--epochs", "1", "--json"]
    assert main(["train", "reader", *files, "-o", str(home / "second"), *options]) == 0
    assert json.loads(capsys.readouterr().out)["your_title_right"] == 1
    assert "cy" in read_stamp(home / "second" / FILE_NAME).heads["lang"]


def test_an_interrupted_run_goes_on_from_its_checkpoint(home, monkeypatch):
    learn, firsts = learning.learn, []

    def interrupted(network, steps, rate, first):
        firsts.append(first)
        for count, loss in enumerate(learn(network, steps, rate, first)):
            if count == 51 and not first:
                raise KeyboardInterrupt
            yield loss

    monkeypatch.setattr(learning, "learn", interrupted)
    options = {"examples": [home / "lessons.txt"], "output": home / "third", **FROM_SCRATCH}
    with pytest.raises(KeyboardInterrupt):
        anypage.train("reader", **options | {"epochs": 110})
    assert anypage.train("reader", **options | {"epochs": 110})["your_all_three"] == 1
    assert firsts == [0, 50]
    assert [path.name for path in (home / "third").glob("*.safetensors")] == [FILE_NAME]


def test_edited_examples_are_not_taken_for_a_finished_run(home, tmp_path):
    lessons = shutil.copy(home / "lessons.txt", tmp_path)
    options = {"examples": lessons, "output": tmp_path / "out", **FROM_SCRATCH, "epochs": 1}
    assert anypage.train("reader", **options) == anypage.train("reader", **options)
    (tmp_path / "lessons.txt").write_text(LESSONS.replace("[item", "[text"))
    with pytest.raises(InputError, match="examples have changed"):
        anypage.train("reader", **options)


@pytest.mark.parametrize(
    ("lessons", "complaint"),
    [
        ("a [title poster]", "Start each example"),
        ("# other | en\n[headline Hello]", "unknown role"),
        ("# other | en\n[title One] [title Two]", "two titles"),
        ("# other | en\n[title Hello", "bracket"),
        ("# postr | en\n[title Hello]", "postr"),
    ],
)
def test_bad_examples_are_refused_before_anything_is_written(home, tmp_path, lessons, complaint):
    (tmp_path / "bad.txt").write_text(lessons)
    with pytest.raises(InputError, match=complaint):
        anypage.train("reader", examples=tmp_path / "bad.txt", output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_reader_for_another_encoder_is_refused(home, tmp_path):
    with pytest.raises(InputError, match="another encoder"):
        tag("hello")
    with pytest.raises(InputError, match="another encoder"):
        anypage.train("reader", output=tmp_path, limit=1)


def test_a_reader_of_a_later_format_is_refused(trained, tmp_path, monkeypatch):
    stamp = json.dumps({"version": 2})
    save_file(load_file(trained / FILE_NAME), tmp_path / FILE_NAME, {"anypage": stamp})
    monkeypatch.setenv("ANYPAGE_READER", str(tmp_path))
    with pytest.raises(InputError, match="format 2"):
        tag("hello")
