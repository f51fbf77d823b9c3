import json
from pathlib import Path

import pytest
from PIL import Image

import anypage
from anypage.browser import open_page
from anypage.cli.main import main
from anypage.core.layout import Box
from anypage.evaluation.blocks import find_blocks, mark
from anypage.evaluation.geometry import Footprint, elements_of
from anypage.evaluation.ink import pictured_inks
from tests.support.chat_server import ChatServer, prompt_text

SAMPLES = Path(__file__).parents[1] / "samples"


def page(body, css=""):
    rules = "*{margin:0}body{width:400px;height:200px;font:700 30px/40px Inter}"
    return f"<style>{rules}{css}</style><body>{body}</body>"


def blocks_of(html):
    return find_blocks(open_page(html)[0]).blocks


def test_a_block_hugs_the_ink_and_takes_its_true_colour():
    (block,) = blocks_of(page("<p> HI </p>", "p{padding:80px 100px;color:#c00;background:#fe0}"))
    assert block.text == "hi"
    assert block.box.x * 400 == pytest.approx(102, abs=2)
    assert block.box.h * 200 == pytest.approx(30 * 0.727, abs=2)  # Inter's capital height
    assert block.color == pytest.approx((204, 0, 0), abs=4)


def test_blocks_follow_the_originals_known_behaviour():
    blocks = blocks_of(
        page(
            'loose<p>one<br><i>two</i></p><p style="display:none">gone</p>'
            '<p style="opacity:0">clear</p><p style="border:2px solid">boxed</p>'
        )
    )
    assert [block.text for block in blocks] == ["one", "two", "clear", "boxed"]
    one, two, clear, boxed = blocks
    assert one.box == two.box
    assert clear.color == (255, 255, 255)
    assert boxed.box.w == 1


OVER = "position:absolute;left:0;top:0;width:400px;height:200px"
SQUARE = '<svg width="40" height="40"><rect width="40" height="40" fill="currentColor"/></svg>'
DRAWN = {
    "plain": ("<p>Harbour <b>lights</b> at dusk</p>", "b{color:#c00}"),
    "spaced capitals": ("<p>Harbour</p>", "p{text-transform:uppercase;letter-spacing:12px}"),
    "wrapped": ("<p>a Jolly jig on a sea</p>", "p{width:150px;text-transform:capitalize}"),
    "colliding": ("<p>Harbour</p><p>Harbour lights</p>", "p+p{margin-top:-40px}"),
    "overflowing": ("<p>Harbour</p>", "p{padding:300px 0 0 420px}"),
    "translucent": ("<p>Harbour</p>", "body{background:#036}p{color:#fff8;opacity:.8}"),
    "faded from above": ("<section><p>Harbour</p></section><p>Quay</p>", "section{opacity:.5}"),
    "tinted": ("<p>Harbour</p><div></div>", f"div{{{OVER};background:#f004}}"),
    "tinted by itself": ("<p>Harbour</p>", f"p::after{{content:'';{OVER};background:#f004}}"),
    "under a picture": (
        f'<p>Harbour</p><img src="https://picsum.photos/400/200" style="{OVER}">',
        "",
    ),
    "clipped": ("<p>Harbour</p>", "p{width:50px;overflow:hidden}"),
    "off the page": ("<p>Harbour</p>", "p{margin-left:-60px}"),
    "turned": ("<p>Harbour</p>", "p{width:150px;margin:60px;rotate:30deg}"),
    "filtered": ("<p>Harbour</p><p>Quay</p>", "p+p{filter:invert(1)}"),
    "thin": ("<p>Harbour</p>", "p{font:300 8px Inter}"),
    "ruled": ("<p>Harbour</p>", "p{padding:20px;border-bottom:2px solid}"),
    "with an icon": (f"<p>Harbour {SQUARE}</p>", ""),
    "listed": ("<ol><li>Harbour</li></ol>", "ol{padding-left:80px}"),
    "prefixed": ("<p>Harbour</p>", "p::before{content:'The old '}"),
    "with an initial": ("<p>Harbour</p>", "p::first-letter{font-size:90px;color:red}"),
    "partly recoloured": ("<p>Harbour <em>lights</em></p>", "em{color:red}"),
    "filled by a gradient": (
        "<p>Harbour</p>",
        "p{color:#0000;background:linear-gradient(90deg,red,blue) text}",
    ),
}


@pytest.mark.parametrize("name", DRAWN)
def test_blocks_are_those_that_three_whole_screenshots_give(name):
    opened, layout = open_page(page(*DRAWN[name]))
    whole = Box(0, 0, layout.scroll_width, layout.scroll_height)
    versions, texts = mark(opened)
    inks = pictured_inks(versions, whole)
    expected = [(text, *inks[marker]) for text, marker in texts if marker in inks]
    blocks = find_blocks(opened).blocks
    assert [block.text for block in blocks] == [text for text, _, _ in expected]
    for block, (_, box, color) in zip(blocks, expected, strict=True):
        own = block.box
        edges = own.x * whole.w, own.y * whole.h, own.right * whole.w, own.bottom * whole.h
        assert edges == pytest.approx((box.x, box.y, box.right, box.bottom), abs=2.5)
        assert block.color == pytest.approx(color, abs=3)


def test_overflow_compresses_the_boxes():
    (short,) = blocks_of(page("<p>Hi</p>"))
    (tall,) = blocks_of(page('<p>Hi</p><div style="height:360px"></div>'))
    assert tall.box.h == pytest.approx(short.box.h / 2)


def test_elements_are_texts_and_images_but_no_container_or_background():
    _, layout = open_page(
        page(
            '<img src="https://picsum.photos/400/200" style="position:absolute">'
            '<div><p>Hi</p><img src="https://picsum.photos/50/60" style="display:block"></div>'
        )
    )
    assert elements_of(layout) == [
        Footprint("text", (0, 0, 400, 40)),
        Footprint("image", (0, 40, 50, 100)),
    ]


def test_a_moved_and_recoloured_page_loses_position_and_colour_only():
    reference = page("<p>Harbour lights</p>")
    scores = anypage.score(
        page("<p>Harbour lights</p>", "p{margin-top:0;padding-top:50px;color:red}"),
        against=reference,
    )
    assert (scores["block"], scores["text"]) == (1, 1)
    assert scores["position"] == pytest.approx(0.75, abs=0.005)
    assert scores["color"] == pytest.approx(0.496, abs=0.01)


def test_the_command_prints_only_what_was_computed(capsys):
    assert main(["score", str(SAMPLES / "traps/plain-overflow.html"), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["height"] == pytest.approx(1 - scores["paper_reward"]) and scores["height"] > 0.3
    assert {"overlap", "alignment", "reward"} <= scores.keys()
    assert not {"block", "clip", "placed"} & scores.keys()


def test_a_missing_element_lowers_the_reward_whatever_the_pictures_are_called(tmp_path):
    for name in ("given.png", "renamed.png"):
        Image.new("RGB", (100, 160), "teal").save(tmp_path / name)
    (tmp_path / "page.html").write_text(
        page('<p>Tea</p><img src="renamed.png" style="display:block">')
    )
    elements = {"texts": ["Tea"], "images": [str(tmp_path / "given.png")]}
    whole = anypage.score(tmp_path / "page.html", elements=elements)
    lacking = anypage.score(tmp_path / "page.html", elements=elements | {"texts": ["Tea", "Cake"]})
    assert (whole["placed"], lacking["placed"]) == (1, pytest.approx(2 / 3))
    assert lacking["reward"] < whole["reward"] - 0.1 and lacking["paper_reward"] == 1


def test_a_vision_model_rates_one_page(capsys):
    marks = dict.fromkeys(("layout", "image", "typography", "content", "innovation"), 7)
    with ChatServer(json.dumps(marks), '{"Intention": "9"}') as server:
        line = ["score", str(SAMPLES / "traps/clean.html"), "--json", *server.flags]
        assert main([*line, "--intention", "Sell tickets"]) == 0
    assert json.loads(capsys.readouterr().out).items() >= {**marks, "intention": 9}.items()
    assert "Sell tickets" in prompt_text(server.requests[1])


def test_a_picture_is_refused_as_the_reference(tmp_path):
    Image.new("RGB", (40, 40)).save(tmp_path / "flyer.png")
    with pytest.raises(anypage.InputError, match="HTML page"):
        anypage.score(page("<p>Hi</p>"), against=tmp_path / "flyer.png")


def test_a_tiny_clip_sees_the_artwork_but_not_the_words(tmp_path):
    import torch
    from transformers import CLIPConfig, CLIPImageProcessorPil, CLIPModel

    torch.manual_seed(0)
    size = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    CLIPModel(CLIPConfig(text_config=size, vision_config=size)).save_pretrained(tmp_path / "tiny")
    CLIPImageProcessorPil().save_pretrained(tmp_path / "tiny")

    def similarity(html):
        scores = anypage.score(html, against=page("<p>Harbour</p>"), clip=str(tmp_path / "tiny"))
        assert "clip" not in scores
        return scores["similarity:tiny"]

    assert similarity(page("<p>Other words here</p>")) > 0.999
    assert similarity(page("<p>Harbour</p>", "body{background:#036}")) < 0.95
