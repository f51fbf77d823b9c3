import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from anypage.core.canvas import Canvas
from anypage.core.content import Block, Item
from anypage.core.pictures import encode_image
from anypage.prompts import Markup, read_annotation, read_json, read_reply, to_document
from anypage.prompts.outlines import read_outline

PAGE = "<!DOCTYPE html><html><head><style>p{}</style></head><body><p>Hello</p></body></html>"


@pytest.mark.parametrize(
    "reply",
    [
        PAGE,
        f"Here is the `<html>` page:\n```html\n{PAGE}\n```\nIt ends with </html>. Enjoy!",
        f"<think>Perhaps {PAGE.replace('Hello', 'A much longer draft')}</think>{PAGE}",
        f"Perhaps {PAGE.replace('Hello', 'A much longer draft')}</think>\n{PAGE}",
        f"The skeleton is <html></html>, so:\n{PAGE}",
    ],
)
def test_the_page_is_found(reply):
    assert read_reply(reply) == Markup(PAGE, closed=True)


@pytest.mark.parametrize("reply", ["", "I cannot do that.", f"<think>Perhaps {PAGE}"])
def test_a_reply_may_hold_no_page(reply):
    assert read_reply(reply) == Markup("", closed=False)


def test_a_page_cut_off_anywhere_before_its_body_closes_is_not_closed():
    assert not any(read_reply(PAGE[:end]).closed for end in range(PAGE.index("</body>") + 7))


def test_a_whole_fragment_counts_as_a_page():
    fragment = "<style>p{}</style><div><p>Hello</p></div>"
    assert read_reply(f"```\n{fragment}\n```\nDone.") == Markup(fragment, closed=True)
    assert not read_reply(fragment[:-6]).closed


def test_pictures_are_bound_by_number_whatever_size_the_model_guessed():
    pictures = [encode_image(Image.new("RGB", size)) for size in ((60, 20), (20, 40))]
    html = '<img src="image_1_9x9.png"><img src=image_0><img src="image_7.png"><p>image_1.png</p>'
    page = to_document(html + "<script>x()</script>", Canvas(300, 200), pictures)
    assert page.assets == {"image_1_40x20.png": pictures[1], "image_0_20x60.png": pictures[0]}
    assert "<p>image_1.png</p>" in page.html
    assert "script" not in page.html


@pytest.mark.parametrize(
    "reply",
    [
        '{"a": [1]}',
        'Sure!\n```json\n{"a": [1,],}\n```',
        "{'a': [1]}",
        '<think>{"b": 2}</think>{"a": [1]}',
    ],
)
def test_json_is_found_and_mended(reply):
    assert read_json(reply) == {"a": [1]}


@pytest.mark.parametrize("reply", ["no", '{"a": "b', '{"a": [{"b": 1}, {"b": 2}, {"b'])
def test_absent_or_cut_off_json_is_none(reply):
    assert read_json(reply) is None


def test_an_annotation_needs_both_parts():
    assert read_annotation('{"intention": "Sell", "description": "A cat"}') == ("Sell", "A cat")
    assert read_annotation('{"intention": "Sell"}') is None


def test_an_outline_forgives_a_small_models_habits():
    outline = read_outline(
        '{"outline": {"title": "Menu", "subtitle": "...", "sections": ['
        '{"type": "Priced", "title": "Soups", "items": [{"name": "Miso", "price": 4}]},'
        '{"role": "story", "text": "Since then"}, {"role": "list", "items": ["One"]},'
        '{"rows": [["a", "b"], ["c"]]}]}}'
    )
    assert (outline.title, outline.subtitle) == ("Menu", "")
    assert outline.blocks == (
        Block("priced", heading="Soups", items=(Item(title="Miso", value="4"),)),
        Block("paragraph", items=(Item(text="Since then"),)),
        Block("list", items=(Item(text="One"),)),
        Block("table", items=(Item(cells=("a", "b")), Item(cells=("c", "")))),
    )


KEYS = st.sampled_from(["title", "blocks", "items", "role", "rows", "header", "text", "cells"])
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "table", "x"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(VALUES)
def test_any_json_gives_a_well_typed_outline(blocks):
    outline = read_outline(msgspec.json.encode({"title": "T", "blocks": blocks}).decode())
    assert msgspec.json.decode(msgspec.json.encode(outline), type=type(outline)) == outline
