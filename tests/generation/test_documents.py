"""Replies that are checked against their task, and documents of several pages."""

import json
import re

import pytest

import anypage
from anypage import InputError
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Item
from anypage.core.reading import Reading
from anypage.core.requests import Look, MakeRequest
from anypage.generation import generate
from tests.support.chat_server import ChatServer, prompt_text
from tests.support.pages import SAMPLES, page_html

REPLIES = SAMPLES / "replies"
SLIDE = Look(canvas=Canvas(1280, 720))
SECTIONS = {
    "What to bring": "a picnic and spare string",
    "Safety": "stay clear of the power lines",
    "Getting there": "take the coast bus to the last stop",
}
BLOCKS = [Block("paragraph", heading=h, items=(Item(text=t),)) for h, t in SECTIONS.items()]
DECK = "# Kite Day\n\n" + "".join(f"---\n\n## {h}\n\n{t}\n\n" for h, t in SECTIONS.items())


def reply(name):
    return (REPLIES / f"reply-{name}.html").read_text("utf-8")


def slide(*texts):
    return re.sub("<h1>.*</p>", "".join(f"<p>{text}</p>" for text in texts), reply("rewrite"))


def error_codes(draft):
    return {fault.code for fault in draft.faults if fault.severity == "error"}


@pytest.mark.parametrize(
    ("brief", "blocks", "wrong", "code"),
    [
        ("sections", BLOCKS, "titles", "content-missing"),
        ("exact-words", [], "rewrite", "element-missing"),
        ("exact-words", [], "leak", "tool-markup"),
    ],
)
def test_a_reply_that_fails_its_task_goes_back_and_is_a_fault_if_it_stays(
    brief, blocks, wrong, code
):
    request = MakeRequest((REPLIES / f"brief-{brief}.txt").read_text("utf-8"), look=SLIDE)
    reading = Reading(Content(title="Kite Day", blocks=tuple(blocks)))
    right = slide(
        "KITE DAY",
        "Bring a picnic and spare string",
        "Keep clear of power lines",
        "Coast bus, last stop",
    )
    with ChatServer(reply(wrong), right) as server:
        (mended,) = generate(request, server.settings(), reading)
    assert not error_codes(mended)
    assert len(server.requests) > 1
    with ChatServer(reply(wrong)) as server:
        (stubborn,) = generate(request, server.settings(retries=1), reading)
    assert code in error_codes(stubborn)


def test_markup_that_the_user_asked_for_is_no_leak():
    request = MakeRequest("Slide that explains the <tool_call> tag", look=SLIDE)
    with ChatServer(slide("The &lt;tool_call&gt; tag")) as server:
        assert not generate(request, server.settings(), Reading(Content()))[0].faults


def test_a_copy_that_is_unlike_its_screenshot_is_not_sound():
    with ChatServer(reply("unrelated")) as server:
        result = anypage.derender(REPLIES / "screenshot.png", model=server.settings(retries=1))
    assert "screenshot's words" in prompt_text(server.requests[1])
    assert error_codes(result) == {"unlike-source"}


def test_a_deck_is_written_a_slide_at_a_time_in_the_look_of_the_first(tmp_path):
    def step(body):
        asked = json.loads(prompt_text(body).rpartition("\n")[2])["intention"]
        return slide(*(re.sub(r"\{.*\}|#", "", line) for line in asked.split("\n\n")))

    with ChatServer(step) as server:
        result = anypage.make(
            DECK, category="presentation", size="1280x720", model=server.settings()
        )
    assert result.sound
    assert [[text.text for text in layout.texts] for layout in result.layouts] == [
        ["Kite Day"],
        *map(list, SECTIONS.items()),
    ]
    assert ["#fdf6e3" in prompt_text(body) for body in server.requests] == [False, True, True, True]
    assert len(anypage.check(*result.save(tmp_path / "deck.html")).layouts) == 4


def test_the_pages_of_a_brief_know_what_was_said_and_are_checked_together():
    request = MakeRequest(" ".join(SECTIONS.values()), look=Look(canvas=SLIDE.canvas, pages=2))
    first, *others = SECTIONS.values()
    with ChatServer(slide(first), slide(*others)) as server:
        (draft,) = generate(request, server.settings(), Reading(Content(blocks=tuple(BLOCKS))))
    assert (len(draft.document.pages), draft.faults) == (2, ())
    assert f'say: "{first}"' in prompt_text(server.requests[1])


def test_revise_changes_only_the_page_that_is_meant():
    document = anypage.export([page_html("<p>Monday</p>"), page_html("<p>Hall</p>")])

    def step(body):
        return page_html("<p>Friday</p>") if "Monday" in prompt_text(body) else "UNCHANGED"

    with ChatServer(step) as server:
        result = anypage.revise(document, "Move it to Friday", model=server.settings())
    assert [layout.texts[0].text for layout in result.layouts] == ["Friday", "Hall"]
    assert result.document.pages[1] == document.document.pages[1]


def test_a_model_that_writes_html_cannot_follow_a_design():
    with ChatServer("") as server, pytest.raises(InputError, match="--mode outline"):
        anypage.make(DECK, design="keynote", model=server.settings())
