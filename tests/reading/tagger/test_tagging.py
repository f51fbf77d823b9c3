"""The shipped reader, on the real encoder."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from anypage.core import limits
from anypage.core.errors import InputError
from anypage.reading.tagger import EncoderMissing, tag
from anypage.training.reader.examples import our_examples
from anypage.training.reader.scoring import average, judge

BRIEF = "hi, can you make a poster for the Spring Fair on 3 May at Holt Village Hall? thanks"


def roles(text):
    return {text[span.start : span.end]: span.role for span in tag(text).spans}


def run_python(code, **variables):
    command = [sys.executable, "-c", f"from anypage.reading.tagger import *\n{code}"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_a_brief_is_read():
    wanted = {"Spring Fair": "title", "3 May": "date", "Holt Village Hall": "place"}
    assert roles(BRIEF) == {"poster": "kind", **wanted}


def test_capitals_are_read_as_well():
    assert roles(BRIEF.upper())["SPRING FAIR"] == "title"


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\u2028", " \n"])
def test_line_ends_of_any_kind_read_alike(line_end):
    lines = ["Fern Cafe", "", "Latte $4", "Scone $3"]
    assert roles(line_end.join(lines)) == roles("\n".join(lines))


def test_held_out_examples_are_read_well():
    scores = average(judge(e, tag(e.text)) for e in our_examples()[1][::8])
    assert scores["span_f1"] > 0.7 and scores["nothing_lost"] > 0.75


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(st.text(max_size=30) | st.text(' \n\t\r"(),.aİß1春\u200b\ud800😀', max_size=30))
@example("")
def test_any_text_gives_ordered_spans_on_single_lines(text):
    spans = tag(text).spans
    assert all(first.end <= second.start for first, second in pairwise(spans))
    for span in spans:
        words = text[span.start : span.end]
        assert words == words.strip() != "" and "\n" not in words


def test_a_text_of_several_windows_loses_nothing():
    dishes = [f"{a} {b}" for a in ("Roast", "Grilled", "Smoked") for b in ("lamb", "trout", "leek")]
    lines = [f"{dish} £{price}.50" for price in range(10, 20) for dish in dishes]
    text = "\n".join(["The Anchor Inn", *lines])
    found = [span.role for span in tag(text).spans]
    assert found == ["title", *["item", "price"] * len(lines)]


def test_threads_may_tag_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(tag, [BRIEF] * 4)) == {tag(BRIEF)}


def test_too_long_a_text_is_refused():
    with pytest.raises(InputError, match="Too many characters"):
        tag("a" * (limits.MAX_TEXT_CHARS + 1))


def test_once_prepared_it_loads_neither_torch_nor_the_hub():
    tag(BRIEF)
    done = run_python("import sys; warm_up(); tag('hello'); print(*sys.modules)")
    assert done.returncode == 0, done.stderr
    assert not {"torch", "huggingface_hub", "onnx"} & set(done.stdout.split())


def test_offline_and_without_the_encoder_it_says_how_to_get_it(tmp_path):
    nowhere = dict.fromkeys(("ANYPAGE_CACHE", "HF_HUB_CACHE"), str(tmp_path))
    done = run_python("warm_up(); tag('hello')", HF_HUB_OFFLINE="1", ANYPAGE_ENCODER="", **nowhere)
    assert "EncoderMissing" in done.stderr and "name it in ANYPAGE_ENCODER" in done.stderr


def test_a_named_folder_must_hold_the_encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYPAGE_ENCODER", str(tmp_path))
    with pytest.raises(EncoderMissing, match=r"has no config\.json"):
        tag(BRIEF)


def test_a_named_folder_must_hold_a_reader(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYPAGE_READER", str(tmp_path))
    with pytest.raises(InputError, match="not a trained reader"):
        tag(BRIEF)
