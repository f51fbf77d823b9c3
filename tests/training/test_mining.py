import re
from functools import partial

import pytest

import anypage
from anypage.core.errors import InputError, ModelError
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
    with ChatServer(*["no page"] * 8, Fail(401)) as server, pytest.raises(ModelError):
        mine(base_url=server.url)
    with ChatServer(taller_with_each_stall) as server:
        summary = mine(base_url=server.url)
    assert len(server.requests) == summary["not_rendered"] == 8


def test_an_unmined_folder_is_refused(signs, tmp_path):
    with pytest.raises(InputError, match="train mine"):
        stalls(signs, hard=str(tmp_path))
