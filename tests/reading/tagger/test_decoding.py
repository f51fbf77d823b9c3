"""Decoding, on outputs written by hand: one piece for each word."""

import re

import numpy as np
import pytest

from anypage.reading.tagger.adapter import PAIRING, WHOLE
from anypage.reading.tagger.decoding import decode
from anypage.reading.tagger.labels import write_labelled
from anypage.reading.tagger.pieces import END, Piece, windows

ROLES = "", "title", "text", "note", "item", "look"
HEADS = {"role": ROLES, "edge": ("first", "last", "joined")} | dict.fromkeys(WHOLE, ("", "en"))
TALK, TEXT = {"": 1}, {"text": 1}


def decoded(*stretches, title=None, split=r"\n|[^\s]+"):
    """Stretches are words with their chances. The network is sure of where each starts and ends."""
    text, pieces, roles, edges = "", [], [], []
    for words, chances in stretches:
        found = list(re.finditer(split, words))
        for at, word in enumerate(found):
            start, end = len(text) + word.start(), len(text) + word.end()
            pieces.append(Piece(END, start, start) if word[0] == "\n" else Piece(9, start, end))
            each = chances[at] if isinstance(chances, list) else chances
            roles.append([np.log(each.get(role, 1e-4)) for role in ROLES])
            edges.append([5 if at == 0 else -5, 5 if at == len(found) - 1 else -5, -5])
        text += words
    titles = np.zeros((len(pieces), 4 + 2 * PAIRING))
    titles[:, 2:4] = -20
    if title:
        titles[title[0], 2] = titles[title[1], 3] = 5
    rows = {"role": roles, "edge": edges, "title": titles}
    rows |= dict.fromkeys(WHOLE, np.zeros((len(pieces), 2)))
    outputs = [
        (window, {k: np.pad(np.float32(v)[window], ((1, 1), (0, 0))) for k, v in rows.items()})
        for window in windows(len(pieces))
    ]
    tagging = decode(text, pieces, outputs, HEADS)
    doubtful = [text[start:end] for start, end in tagging.doubtful]
    return write_labelled(text, tagging).partition("\n")[2].strip(), doubtful


def test_a_dip_in_mid_phrase_does_not_break_a_span():
    chances = [TEXT, {"": 0.9, "text": 0.1}, TEXT]
    assert decoded(("wear something bright", chances)) == ("[text wear something bright]", [])


def test_doubt_between_roles_does_not_drop_the_words():
    chances = {"": 0.35, "text": 0.25, "note": 0.2, "item": 0.2}
    assert decoded(("no dogs please", chances)) == ("[text no dogs please]", [])


def test_an_even_chance_is_kept_and_doubted():
    words = "bring a rug"
    assert decoded((words, {"": 0.55, "text": 0.45})) == (f"[text {words}]", [words])


def test_a_clause_dropped_without_confidence_is_doubted():
    found = decoded(("thanks a lot mate. ", TALK), ("it might rain", {"": 0.83, "text": 0.17}))
    assert found == ("thanks a lot mate. it might rain", ["it might rain"])


def test_the_title_is_one_whole_span_whatever_its_tokens_say():
    marked, _ = decoded(("for ", TALK), ("Jazz in the Park 7pm", TEXT), title=(1, 4))
    assert marked == "for [title Jazz in the Park] [text 7pm]"


def test_words_that_lose_the_title_are_still_printed():
    assert decoded(("Spring Fair", {"title": 0.9, "text": 0.1}))[0] == "[text Spring Fair]"


def test_a_span_never_crosses_a_line():
    assert decoded(("one\ntwo", TEXT))[0] == "[text one]\n[text two]"


@pytest.mark.parametrize(
    "whole", ["{{First name}}", "1,250.50", "https://a.example/b?c=1", "l’été"]
)
def test_what_belongs_together_is_never_cut(whole):
    marked, _ = decoded((whole[:-2], TEXT), (whole[-2:], {"": 0.95, "text": 0.05}), split=r"\S")
    assert marked == f"[text {whole}]"


def test_words_without_spaces_may_be_cut_anywhere():
    assert decoded(("请做", TALK), ("春季义卖", TEXT), split=r"\S")[0] == "请做[text 春季义卖]"


@pytest.mark.parametrize(
    ("typed", "marked"),
    [
        ("(cash", "([text cash]"),
        ("only),", "[text only]),"),
        ("soup (v)", "[text soup (v)]"),
        ('pizza 12"', '[text pizza 12"]'),
        ("see you :)", "[text see you :)]"),
    ],
)
def test_half_a_pair_of_brackets_is_left_out(typed, marked):
    assert decoded((typed, TEXT))[0] == marked


def test_spans_run_on_across_windows():
    marked, _ = decoded(*[("so anyway ", TALK), ("one two three four five ", TEXT)] * 150)
    assert marked == ("so anyway [text one two three four five] " * 150).strip()
