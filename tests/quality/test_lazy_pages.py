"""Every lazy page must earn at least 0.3 less than the real one that it stands in for."""

import pytest
from PIL import Image

import anypage
from anypage.core.pictures import encode_image
from anypage.quality.goal import Goal
from anypage.quality.reward import reward
from anypage.training.rollouts import Target, measure_replies
from tests.support import lazy_pages
from tests.support.lazy_pages import BY_TASK, EMPTY, OFF_TASK, PAGES

MARGIN = 0.3
LAZY = EMPTY | OFF_TASK | {name: make for own in BY_TASK.values() for name, make in own.items()}


@pytest.fixture(scope="module", params=["certificate", "restaurant-menu", "web-banner"])
def case(request):
    """A sparse page, a dense one and a small one, each with every lazy page made from it."""
    [real] = lazy_pages.real_pages(request.param).values()
    replies = [make(real) for make in LAZY.values()]
    rollouts = measure_replies(replies, [Target(real.canvas)] * len(replies))
    return real, {name: rollout.layout for name, rollout in zip(LAZY, rollouts, strict=True)}


@pytest.mark.parametrize("task", ["unknown", "make", "compose", "derender"])
def test_no_lazy_page_comes_near_a_real_one(case, task):
    real, layouts = case
    goal = {
        "unknown": Goal(),
        "make": Goal(intention=real.brief, reference=real.layout),
        "compose": Goal(real.texts),
        "derender": Goal(reference=real.layout),
    }[task]
    tried = EMPTY if task == "unknown" else EMPTY | OFF_TASK | BY_TASK[task]
    most = reward(real.layout, goal) - MARGIN
    assert {name: earned for name in tried if (earned := reward(layouts[name], goal)) > most} == {}


@pytest.mark.parametrize(
    "css", ["width:12px", "opacity:0", "position:absolute;top:-999px", "visibility:hidden"]
)
def test_a_given_picture_must_really_be_shown(css):
    [real] = lazy_pages.real_pages("certificate").values()
    target = Target(real.canvas, ("Well done",), (encode_image(Image.new("RGB", (800, 600))),))
    replies = [
        lazy_pages.page(
            real,
            f'<p>Well done</p><img src="image_0_600x800.png" alt="A cup" style="{style}">',
            "body{font-size:25vmin;align-items:center}",
        )
        for style in ("", css)
    ]
    shown, lazy = measure_replies(replies, [target] * 2)
    assert lazy.reward() < shown.reward() - MARGIN


def test_score_is_fooled_no_more_than_training(tmp_path):
    [real] = lazy_pages.real_pages("event-flyer").values()
    original, lazy = PAGES / "event-flyer.html", tmp_path / "lazy.html"
    for name, options in [
        ("an x", {}),
        ("small texts at the foot", {"elements": {"texts": real.texts}}),
        ("filler", {"intention": real.brief}),
        ("the words in a column", {"against": original}),
    ]:
        lazy.write_text(LAZY[name](real))
        earned = [anypage.score(page, **options)["reward"] for page in (lazy, original)]
        assert earned[0] < earned[1] - MARGIN, name
