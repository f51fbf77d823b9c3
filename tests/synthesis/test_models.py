"""Runs that call a model, against a scripted server."""

import base64
import io
import json
import os
import re
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import psutil
import pytest
from PIL import Image

import anypage
from anypage.core.errors import ModelError
from anypage.dataset import Dataset
from anypage.synthesis import Page
from tests.support.chat_server import ChatServer, Fail, Raw, Say, prompt_text
from tests.support.synthetic import METADATA, contents, html_of, paragraphs, pictures, rejections


def designer(body):
    size = re.search(r'"width": (\d+), "height": (\d+)', prompt_text(body))
    return f"```html\n{html_of(paragraphs(body['seed']), *size.groups())}\n```" if size else "OK"


@pytest.fixture
def table(tmp_path):
    record = {"size": "320x240", "category": "note", "styles": "plain"}
    lines = (json.dumps(record | {"intention": f"Say thing {n}."}) for n in range(9))
    (tmp_path / "pages.jsonl").write_text("\n".join(lines))
    return tmp_path / "pages.jsonl"


def test_calls_overlap_up_to_the_limit_and_none_is_spare(tmp_path):
    together, flying, most = threading.Barrier(2, timeout=60), [], []

    def reply(body):
        flying.append(body)
        most.append(len(flying))
        together.wait()
        flying.remove(body)
        return designer(body)

    with ChatServer(reply) as server:
        model = server.settings(concurrency=2)
        summary = anypage.synth(4, tmp_path, model=model, variations=1, renders=False)
    assert (len(server.requests), summary.attempted, max(most)) == (4, 4, 2)
    assert all('"description": "This ' in prompt_text(body) for body in server.requests)
    assert server.url not in (tmp_path / "synthesis.json").read_text()


def test_a_request_that_fails_or_is_cut_off_costs_only_its_row(tmp_path, table):
    def reply(body):
        text = prompt_text(body)
        odd = {0: Fail(500), 1: Say(designer(body)[:-40], "length"), 2: "I cannot draw."}
        return next((odd[n] for n in odd if f"thing {n}" in text), designer(body))

    with ChatServer(reply) as server:
        model, out = server.settings(), tmp_path / "out"
        anypage.synth(12, out, metadata=table, model=model, variations=1, renders=False)
    details = " ".join(row["detail"] for row in rejections(out))
    assert all(part in details for part in ("answered 500", "cut off", "I cannot draw"))
    assert len(list(Dataset(out))) == 12


def test_a_dead_endpoint_stops_the_run_and_no_finished_call_is_repeated(tmp_path, table):
    settings = {"count": 6, "output": tmp_path / "out", "metadata": table, "renders": False}
    with ChatServer(*[designer] * 4, Fail(503)) as dying, pytest.raises(ModelError, match="503"):
        anypage.synth(model=dying.settings(concurrency=1), **settings)
    with ChatServer(designer) as moved:
        assert anypage.synth(model=moved.settings(), **settings).attempted == 6
        assert len(moved.requests) == 2
        anypage.synth(model=moved.settings(), restart=True, **settings | {"count": 7})
        assert len(moved.requests) == 3


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_killed_run_resumes_to_the_same_rows_and_leaves_no_process(tmp_path, table):
    out, held, gate = tmp_path / "out", threading.Event(), threading.Event()
    with ChatServer(designer) as server:
        anypage.synth(24, tmp_path / "whole", metadata=table, model=server.settings())
    whole = Dataset(tmp_path / "whole")
    rows = [row for split in ("train", "val", "test") for row in whole.rows(split)]
    last = max(rows, key=lambda row: row.idx).intention

    def reply(body):
        # The last page's first call hangs, while the other slot finishes the first shard.
        if last in prompt_text(body):
            held.set()
            gate.wait(600)
        return designer(body)

    with ChatServer(reply) as server:
        line = [Path(sys.executable).with_name("anypage"), "synth", "--count", "24", "-o", out]
        line += ["--metadata", table, "--concurrency", "2", *server.flags]
        process = subprocess.Popen(line, env=os.environ | {"ANYPAGE_WORKERS": "4"})
        while not (held.is_set() and any(out.glob(".work/shards/*.json"))):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        process.wait()
        gate.set()
        anypage.synth(24, out, metadata=table, model=server.settings())
        asked = Counter(body["seed"] for body in server.requests)
        assert sorted(asked.values()) == [1] * 23 + [2]  # only the call under way is made again
    assert contents(out) == contents(tmp_path / "whole")
    for _ in range(300):  # a worker looks for its parent only now and then
        children = list(filter(is_alive, psutil.wait_procs(children, timeout=0.1)[1]))
    assert children == []


def test_documents_are_annotated_once_for_all_their_variations(tmp_path):
    folder = tmp_path / "documents"
    folder.mkdir()
    Image.new("RGB", (300, 200), "teal").save(folder / "a.PNG")
    first, second = (Image.new("RGB", (144, 144), color) for color in ("red", "blue"))
    first.save(folder / "b.pdf", save_all=True, append_images=[second])
    (folder / "c.jpg").write_text("not a picture")
    note = json.dumps({"intention": "Invite guests to a wedding.", "description": "Two names."})
    with ChatServer(note) as seer, ChatServer(designer) as coder:
        models = {"annotator": seer.settings(), "model": coder.settings()}
        anypage.synth(12, tmp_path / "out", metadata=folder, variations=2, renders=False, **models)
    assert len(seer.requests) == 3
    rows = list(Dataset(tmp_path / "out"))
    assert {(row.width, row.height) for row in rows} == {(300, 200), (600, 600)}
    assert {(row.category, row.description) for row in rows} == {
        ("wedding invitation", "Two names.")
    }
    assert "c.jpg is not a readable image" in rejections(tmp_path / "out")[0]["detail"]


def test_pictures_are_paid_for_once_and_only_for_clean_pages(tmp_path, monkeypatch):
    png = io.BytesIO()
    Image.new("RGB", (64, 64), "green").save(png, "PNG")
    painted = Raw({"data": [{"b64_json": base64.b64encode(png.getvalue()).decode()}]})

    def page(number, seed):
        body = paragraphs(seed, 14 if number == 0 else 2) + pictures((50 + number, 40))
        return Page(html_of(body), METADATA)

    with ChatServer(lambda body: Fail(400) if "51" in body["prompt"] else painted) as server:
        monkeypatch.setenv("ANYPAGE_IMAGE_BASE_URL", server.url)
        monkeypatch.setattr("anypage.art.source.cache_dir", lambda _: tmp_path / "cache")
        for out in ("a", "b"):
            anypage.synth(1, tmp_path / out, source=page, image_source="openai:painter")
    prompts = Counter(body["prompt"] for body in server.requests)
    assert (prompts["A hill 50"], prompts["A hill 52"]) == (0, 1)
    assert [row["reason"] for row in rejections(tmp_path / "a")] == ["overflow", "image"]
    [(_, _, assets)] = contents(tmp_path / "a")
    assert assets["image_0_40x52.png"].mime == "image/png"
