import base64
import json
import re
from functools import partial

import pytest

import anypage
from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import open_image
from anypage.dataset import Dataset
from anypage.training import mining
from anypage.training.cases import Split
from tests.support.chat_server import ChatServer, Fail, prompt_text


def stall(text):
    return int(re.search(r"Stall (\d+)", text)[1])


def taller_with_each_stall(body):
    return (
        f"<html><body style='margin:0;height:{160 + stall(prompt_text(body))}px'>Hi</body></html>"
    )


@pytest.fixture
def mine(signs, tmp_path):
    options = {"task": "compose", "model": "scripted", "keep": 3}
    return partial(anypage.train, "mine", data=signs, output=tmp_path, **options)


def stalls(signs, **choice):
    split = Split(Dataset(signs))
    return sorted(stall(split.answer(key)) for key in split.choose(["compose"], **choice))


def test_the_cases_that_overflow_most_are_kept(mine, signs, tmp_path):
    with ChatServer(taller_with_each_stall) as server:
        summary = mine(base_url=server.url)
    assert (summary["measured"], summary["kept"]) == (16, 3)
    assert stalls(signs, hard=str(tmp_path)) == stalls(signs)[-3:]
    assert all(len(body["messages"]) == 1 for body in server.requests)


def test_a_server_that_dies_loses_only_the_chunk_in_hand(mine, monkeypatch):
    monkeypatch.setattr(mining, "_CHUNK", 4)
    replies = ["no page", taller_with_each_stall] * 4
    with ChatServer(*replies, Fail(401)) as server, pytest.raises(ModelError, match="401"):
        mine(base_url=server.url)
    with ChatServer(taller_with_each_stall) as server:
        summary = mine(base_url=server.url)
    assert (len(server.requests), summary["not_rendered"], summary["rendered"]) == (8, 4, 0.75)


def test_a_model_that_writes_no_page_stops_the_run(mine, tmp_path):
    with ChatServer("Sorry.") as server, pytest.raises(ModelError, match="None of 16 replies"):
        mine(base_url=server.url)
    assert not any(tmp_path.iterdir())


def test_shards_share_the_rows_and_the_last_ranks_them(mine, signs, tmp_path, monkeypatch):
    monkeypatch.setattr(mining, "_CHUNK", 4)
    with ChatServer(taller_with_each_stall) as server:
        assert mine(base_url=server.url, shard="2/2")["chunks_left_to_others"] == 2
        assert mine(base_url=server.url, shard="1/2")["measured"] == len(server.requests) == 16
    assert stalls(signs, hard=str(tmp_path)) == stalls(signs)[-3:]


def test_a_server_is_sent_pictures_within_the_models_budget(mine, tuned):
    with ChatServer("<html><body>Hi</body></html>") as server:
        mine(base_url=server.url, model=tuned, task="derender", limit=1)
    address = re.search(r"base64,([\w+/=]+)", json.dumps(server.requests[0]))[1]
    width, height = open_image(base64.b64decode(address)).size
    assert 0.9 * 80 * 80 < width * height <= 80 * 80


def test_an_unmined_folder_is_refused(signs, tmp_path):
    with pytest.raises(InputError, match="train mine"):
        stalls(signs, hard=str(tmp_path))
