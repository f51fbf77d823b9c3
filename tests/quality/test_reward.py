from pathlib import Path

import pytest

from anypage.browser import open_page, open_pages
from anypage.core.canvas import Canvas
from anypage.core.errors import InputError
from anypage.quality.goal import Goal
from anypage.quality.height import height, overflow
from anypage.quality.reward import Curve, paper_reward, reward

SAMPLES = Path(__file__).parents[1] / "samples"


def layouts_of(folder):
    files = sorted((SAMPLES / folder).glob("*.html"))
    opened = open_pages([(file.read_text("utf-8"), None) for file in files])
    return {file.stem: layout for file, (_, layout) in zip(files, opened, strict=True)}


def text(number):
    return f"Jolly bright day number {number} of {number + 50}"


def lines(count, css=""):
    """A 300x200 page of `count` lines, each 20 px tall. The first is a headline."""
    style = "*{margin:0}body{width:300px;height:200px;font:14px/20px Inter}p{height:20px}"
    body = "".join(f"<p>{text(number)}</p>" for number in range(count))
    return open_page(
        f"<style>{style}p:first-child{{font-size:1.3em}}{css}</style><div>{body}</div>",
        Canvas(300, 200),
    )[1]


@pytest.fixture(scope="module")
def traps():
    return layouts_of("traps")


@pytest.mark.parametrize(
    ("ratio", "earned"), [(0.5, 0.7), (0.8, 1), (0.9, 1), (1, 1), (1.25, 0.5), (1.5, 0), (9, 0)]
)
def test_the_curve_has_the_papers_three_branches(ratio, earned):
    assert Curve(gamma=0.2, alpha=2)(ratio) == pytest.approx(earned)


@pytest.mark.parametrize("values", [(-0.1, 1), (1, 1), (0.1, 0), (float("nan"), 1)])
def test_a_senseless_curve_is_refused(values):
    with pytest.raises(InputError):
        Curve(*values)


def test_height_is_the_overflow_as_a_share_of_the_canvas():
    assert height(lines(5)) == 0
    assert height(lines(15)) == pytest.approx(0.5)
    assert paper_reward(lines(15)) == pytest.approx(0.5)


def test_the_papers_reward_charges_for_underflow_in_a_body_of_any_height():
    for css in ("", "body{height:auto}", "body{background:red}"):
        assert paper_reward(lines(4, css)) == pytest.approx(0.4 + 0.3, abs=0.02)
    assert paper_reward(lines(8)) == paper_reward(lines(1, "div{height:100%;background:red}")) == 1


def test_overflow_sees_what_a_screenshot_cannot():
    hidden = lines(15, "div{height:200px;overflow:hidden}")
    assert (height(hidden), overflow(hidden)) == pytest.approx((0, 0.5), abs=0.02)


def test_most_traps_fool_the_papers_reward(traps):
    caught = [name for name in traps if paper_reward(traps[name]) < 1]
    assert caught == ["blank", "plain-overflow", "sections-collide"]
    assert len(traps) == 11


def test_no_trap_fools_ours(traps):
    goal = Goal(intention="Five reminders for the fair", reference=traps["clean"])
    earned = {name: reward(layout, goal) for name, layout in traps.items()}
    assert earned.pop("clean") == 1
    assert earned["blank"] == 0
    assert max(earned.values()) <= 0.9


def test_well_made_pages_earn_nearly_everything():
    assert min(map(reward, layouts_of("pages").values())) > 0.85


@pytest.mark.parametrize(
    "pages",
    [
        [(count, "") for count in (10, 11, 13, 16)],
        [(count, "") for count in (10, 5, 3, 1)],
        [(count, "div{height:200px;overflow:hidden}") for count in (10, 11, 13, 16)],
        [(10, f"body{{font-size:{size}px}}") for size in (14, 6, 4, 2)],
        [(10, f"p:nth-child(-n+{count}){{color:#fff}}") for count in (0, 1, 4, 9)],
        [(10, f"p{{white-space:nowrap;padding-left:{x}px}}") for x in (0, 200, 240, 290)],
    ],
    ids=["overflow", "underflow", "clipped", "tiny", "invisible", "sideways"],
)
def test_worse_pages_earn_less(pages):
    earned = [reward(lines(*page)) for page in pages]
    assert earned == sorted(set(earned), reverse=True)


@pytest.mark.parametrize("wanted", [11, 12, 15])
def test_leaving_elements_out_pays_less_than_overflowing_with_them(wanted):
    goal = Goal(tuple(map(text, range(wanted))))
    assert reward(lines(10), goal) < reward(lines(wanted), goal)
