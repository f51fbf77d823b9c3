import json

import pytest
from PIL import Image

from anypage.browser import measure
from anypage.core.content import Block, Content, Item
from anypage.core.errors import InputError
from anypage.core.pictures import encode_image
from anypage.core.reading import Reading
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest
from anypage.generation import generate
from anypage.generation.checks import facts_in, page_text
from anypage.models import AnswerError
from anypage.quality import is_sound
from anypage.quality.placement import placement
from tests.support.chat_server import ChatServer

BRIEF = MakeRequest('Poster for "Harbour Jazz" on 14 June. Tickets $25. Email hi@jazz.example')
READ = Content(
    category="poster",
    title="Harbour Jazz",
    blocks=(
        Block("facts", items=(Item(value="14 June"), Item(label="Tickets", value="$25"))),
        Block("contacts", items=(Item(value="hi@jazz.example"),)),
    ),
)
FACTS = [{"label": "When", "value": "14 June"}, {"label": "Tickets", "value": "$25"}]
CONTACTS = {"role": "contacts", "items": ["hi@jazz.example"]}


def outline(*blocks, title="Harbour Jazz"):
    return json.dumps({"title": title, "subtitle": "Music by the water", "blocks": blocks})


def run(request, *script, **changes):
    with ChatServer(*script) as server:
        reading = Reading(READ) if request is BRIEF else None
        (draft,) = generate(request, server.settings(mode="outline", **changes), reading)
    return draft, measure([draft.page])[0], server.requests


def test_a_design_sets_what_the_model_wrote_and_keeps_it_as_content():
    draft, layout, sent = run(BRIEF, outline({"role": "facts", "items": FACTS}, CONTACTS))
    assert "Music by the water" in page_text(layout)
    assert draft.document.content.blocks[1].items[0].kind == "email"
    assert is_sound(layout)
    assert len(sent) == 1


def test_lost_facts_are_asked_for_then_restored_and_invented_ones_dropped():
    invented = [{"label": "Doors", "value": "19:45"}, {"label": "Where", "value": "Fenwick Down"}]
    draft, layout, sent = run(BRIEF, outline({"role": "facts", "items": invented}), retries=1)
    assert "$25" in sent[1]["messages"][-1]["content"]
    text = page_text(layout)
    assert all(fact in text for fact in ("14 June", "$25", "hi@jazz.example"))
    assert not any(word in text for word in ("19:45", "Doors", "Fenwick"))
    assert any("19:45" in note for note in draft.notes)


@pytest.mark.parametrize("reply", ["Harbour Jazz is a concert.", "{}", '{"title": "..."}'])
def test_a_model_that_writes_no_outline_is_an_error(reply):
    with pytest.raises(AnswerError):
        run(BRIEF, reply)


def test_compose_places_each_element_once_whatever_the_model_does():
    texts = "Harbour Jazz", "Tickets", "$25", "$25", "Bring a friend"
    request = ComposeRequest(texts, {"a.png": encode_image(Image.new("RGB", (600, 400), "teal"))})
    items = [{"label": "#2", "value": "#3"}, {"label": "#2", "value": "Free entry"}]
    _, layout, _ = run(request, outline({"role": "facts", "items": items}, title="#1"), retries=0)
    assert placement(layout, texts).share == 1
    assert [picture.src for picture in layout.pictures if picture.src] == ["a.png"]
    assert "Free" not in page_text(layout)
    assert "Music" not in page_text(layout)


def test_derender_has_no_outline_mode():
    with pytest.raises(InputError, match="--mode html"):
        run(DerenderRequest(b"unread"), "")


def test_facts_are_compared_without_their_dress():
    assert facts_in("07:00, $1,200 at WWW.Jazz.example") == facts_in("7 pm 1200 jazz.example")
    assert facts_in("$25") != facts_in("$52")


def test_an_echo_of_the_brief_is_not_printed():
    _, layout, _ = run(BRIEF, outline({"text": BRIEF.brief}), retries=0)
    assert "Poster for" not in page_text(layout)
    assert "14 June" in page_text(layout)


def test_markdown_keeps_its_words_and_costs_no_request():
    _, layout, sent = run(MakeRequest("# Notice\n\nThe lift is closed."), outline())
    assert page_text(layout).split("\n") == ["Notice", "The lift is closed."]
    assert not sent


def test_an_outline_may_have_pages_tables_and_nested_items():
    table = {"role": "table", "new_page": True, "header": ["Seat", "Price"]}
    table["items"] = [{"cells": ["Tickets", "$25"]}]
    acts = {"role": "entries", "new_page": True}
    acts["items"] = [{"title": "Trio", "value": "14 June", "items": [{"text": "Standards"}]}]
    request = MakeRequest(BRIEF.brief, look=Look("presentation"))
    with ChatServer(outline(table, acts, CONTACTS)) as server:
        (draft,) = generate(request, server.settings(mode="outline"), Reading(READ))
    texts = [page_text(layout) for layout in measure(draft.document.pages)]
    assert [("Seat" in text, "Standards" in text) for text in texts] == [
        (False, False),
        (True, False),
        (False, True),
    ]
