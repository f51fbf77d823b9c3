import random

import pytest

from anypage.browser import open_page
from anypage.core.content import Block, Content, Item
from anypage.dataset.meaning import Meaning, meaning_of
from anypage.evaluation.reading import asked_in, reading_scores, shown_meaning

DISHES = {"Soup": "$4", "Fish pie": "$12", "Risotto": "$11", "Lemon tart": "$6"}
ITEMS = tuple(Item(title=name, value=price) for name, price in DISHES.items())
MEANING = meaning_of(Content(title="Corner Table", blocks=(Block("priced", items=ITEMS),)))
PERFECT = {"headline": 1, "order": 1, "pairing": 1}


def menu(rows=None, title="Corner Table", css=""):
    body = "".join(f"<div><p>{a}</p><p>{b}</p></div>" for a, b in rows or DISHES.items())
    style = "*{margin:0}body{width:600px;height:400px}div{display:flex;gap:30px}"
    return open_page(f"<style>{style}{css}</style><h1>{title}</h1><main>{body}</main>")[1]


@pytest.mark.parametrize(
    "css",
    [
        "",
        "div{justify-content:space-between}",
        "div{flex-direction:column;gap:0}",
        "div{flex-direction:column-reverse;gap:0}",
        "main{display:grid;grid-template-columns:1fr 1fr}div{justify-content:space-between}",
        "main{columns:2}",
        "main{display:flex;direction:rtl;gap:20px}div{flex-direction:column}",
    ],
)
def test_any_sensible_arrangement_is_perfect(css):
    assert reading_scores(menu(css=css), MEANING) == PERFECT


def test_each_measure_sees_its_own_fault_alone():
    names, prices = list(DISHES), list(DISHES.values())
    swapped = zip(names, [prices[1], prices[0], *prices[2:]], strict=True)
    assert reading_scores(menu(list(swapped)), MEANING) == PERFECT | {"pairing": 0.5}
    upside_down = menu(css="main{display:flex;flex-direction:column-reverse}")
    assert reading_scores(upside_down, MEANING) == PERFECT | {"order": 0}
    assert reading_scores(menu(css="h1{font-size:9px}"), MEANING) == PERFECT | {"headline": 0}


def test_an_intention_is_no_headline():
    title = "The document presents the lunch menu of the Corner Table to its guests"
    assert reading_scores(menu(title=title), MEANING)["headline"] == pytest.approx(4 / 15)


def test_a_heap_of_the_right_texts_pairs_few_values():
    texts, scores = [*DISHES, *DISHES.values()], []
    for seed in range(6):
        heap = random.Random(seed).sample(texts, len(texts))
        page = menu(list(zip(heap[::2], heap[1::2], strict=True)), css="div{display:block}")
        scores.append(reading_scores(page, MEANING)["pairing"])
    assert sum(scores) / len(scores) < 0.5


def test_a_missing_text_is_misplaced_unless_the_request_never_gave_it():
    short = menu(list(DISHES.items())[:2])
    assert reading_scores(short, MEANING) == {"headline": 1, "order": 1 / 3, "pairing": 0.5}
    assert reading_scores(short, asked_in(MEANING, "soup $4 and fish pie, $12")) == PERFECT
    assert reading_scores(short, Meaning()) == {}


def test_a_page_alone_gives_its_headline_and_order():
    meaning = shown_meaning(menu())
    assert reading_scores(menu(), meaning) == {"headline": 1, "order": 1}
    assert reading_scores(menu(list(DISHES.items())[::-1]), meaning)["order"] < 0.7
