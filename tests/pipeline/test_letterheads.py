import pytest
from msgspec.structs import replace

import anypage
from anypage import InputError
from anypage.core.addresses import strings_of
from anypage.core.content import Block, Content, Item
from anypage.pipeline.brands import load_sender
from anypage.pipeline.letterheads import with_letterhead

BRAND = {"name": "Oak Hall", "contacts": {"address": ["1 Mill Lane", "Leek"], "phone": "555 0100"}}
SENDER = load_sender(BRAND)
INVOICE = Content(category="invoice", title="Invoice 7")


def test_a_letter_gets_the_letterhead_once_and_a_poster_never():
    text = "Dear Sam,\n\nThe hall is yours.\n\nYours sincerely,\n\nJo Reed"
    letter = anypage.make(("letter.md", text.encode()), brand=BRAND)
    shown = " ".join(text.text for text in letter.layout.texts)
    assert all(words in shown for words in ("Oak Hall", "Mill Lane", "555 0100"))
    assert with_letterhead(letter.content, SENDER) == letter.content
    assert "Mill Lane" not in anypage.make({"title": "Fair"}, category="poster", brand=BRAND).html


def test_another_sender_stays_alone():
    party = Block("cards", items=(Item(label="From", title="Elm Ltd"),))
    for content in (replace(INVOICE, brand="Elm Ltd"), replace(INVOICE, blocks=(party,))):
        assert with_letterhead(content, SENDER) == content
    assert "555 0100" in strings_of(with_letterhead(replace(INVOICE, brand="OAK HALL"), SENDER))


def test_a_misspelt_key_is_refused():
    with pytest.raises(InputError, match="adress"):
        load_sender({"contacts": {"adress": "1 Mill Lane"}})
