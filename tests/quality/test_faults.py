import pytest

import anypage
from anypage.core.pictures import read_picture
from tests.support.pages import SAMPLES, faults_of, page_html, picture_bytes

TRAPS = {
    "blank": "blank",
    "ellipsis": "text-clipped",
    "hidden-overflow": "text-clipped",
    "invisible-ink": "text-invisible",
    "microscopic": "text-too-small",
    "off-the-side": "text-off-canvas",
    "off-the-top": "text-off-canvas",
    "plain-overflow": "page-too-tall",
    "sections-collide": "text-collision",
    "squashed-image": "picture-collapsed",
}
ASSETS = {
    "black.png": read_picture(picture_bytes("black")),
    "clear.png": read_picture(picture_bytes((0, 0, 0, 0), mode="RGBA")),
}
WORDS = "<p>Harbour lights</p>"
OVER = "position:absolute;left:0;top:0;width:300px;height:200px"
UNDER = f"img{{{OVER};z-index:-1}}"
CASES = {
    "panel over text": (f"{WORDS}<div></div>", f"div{{{OVER};background:red}}", "text-covered"),
    "unclickable panel": (
        f"{WORDS}<div></div>",
        f"div{{{OVER};background:red;pointer-events:none}}",
        "text-covered",
    ),
    "pseudo-element": (
        f"<div>{WORDS}</div>",
        f"div{{position:relative}}div::after{{content:'';{OVER};background:red}}",
        "text-covered",
    ),
    "photo over text": (f'{WORDS}<img src="black.png">', f"img{{{OVER}}}", "text-covered"),
    "clear frame over text": (f'{WORDS}<img src="clear.png">', f"img{{{OVER}}}", None),
    "black on a black photo": (f'<img src="black.png">{WORDS}', UNDER, "text-invisible"),
    "white on a black photo": (f'<img src="black.png">{WORDS}', UNDER + "p{color:#fff}", None),
    "light end of a gradient": (
        WORDS,
        "body{background:linear-gradient(#fff,#000);color:#fff}",
        "text-invisible",
    ),
    "dark end of a gradient": (
        WORDS,
        "body{background:linear-gradient(#000,#fff);color:#fff}",
        None,
    ),
    "gradient-filled letters": (
        WORDS,
        "p{background:linear-gradient(red,blue);background-clip:text;color:transparent}",
        None,
    ),
    "out of its card": (
        f"<div>{WORDS * 3}</div>",
        "div{height:50px;background:gold}",
        "text-spills",
    ),
    "out of an unseen box": (f"<div>{WORDS * 3}</div>", "div{height:50px;background:#fff}", None),
    "clear ink": (WORDS, "p{color:transparent}", "text-invisible"),
    "nothing but hidden text": (WORDS, "p{visibility:hidden}", "blank"),
    "scaled to a speck": (WORDS, "p{transform:scale(.2)}", "text-too-small"),
    "clip path": (WORDS, "p{clip-path:inset(0 90% 0 0)}", "text-clipped"),
    "line clamp": (
        f"<p>{'word ' * 60}</p>",
        "p{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1;overflow:hidden}",
        "text-clipped",
    ),
    "crushed leading": (
        f"<p>{'word ' * 60}</p>",
        "p{line-height:4px;padding:20px}",
        "text-collision",
    ),
    "tight display leading": ("<p>BIG<br>TYPE</p>", "p{font:120px/.85 Anton;padding:20px}", None),
    "turned paragraph": (
        f"<div>{WORDS * 3}</div>",
        "body{padding:120px}div{width:200px;rotate:-30deg}",
        None,
    ),
    "bleeding decoration": (
        f"{WORDS}<div></div>",
        f"div{{{OVER};left:500px;top:300px;background:red}}",
        None,
    ),
    "remote picture": (
        f'{WORDS}<img src="https://example.com/a.png" alt="">',
        "",
        "picture-missing",
    ),
    "other scripts": ("<p>你好，世界 こんにちは مرحبا שלום Привет नमस्ते สวัสดี</p>", "", None),
    "rare ideographs": ("<p>龘鑫 繁體</p>", "", None),
    "unassigned character": ("<p>a \U00020000\U000323af</p>", "", "missing-glyphs"),
}


def codes(faults, severity="error"):
    return {fault.code for fault in faults if fault.severity == severity}


@pytest.mark.parametrize(("name", "code"), TRAPS.items())
def test_each_trap_is_caught_for_its_own_reason(name, code):
    assert code in codes(anypage.check(SAMPLES / f"traps/{name}.html").faults)


def test_good_pages_pass_even_the_strict_rules():
    assert anypage.check(*SAMPLES.glob("pages/*.html"), strict=True).sound
    assert anypage.check(SAMPLES / "traps/clean.html").faults == ()


def test_every_strained_page_fails():
    pages = anypage.check(*SAMPLES.glob("strained/*.html")).pages
    assert [page.sound for page in pages] == [False] * 51


@pytest.mark.parametrize(("body", "css", "code"), CASES.values(), ids=CASES)
def test_what_a_reader_would_see(body, css, code):
    assert codes(faults_of(body, css, assets=ASSETS)) == ({code} if code else set())


def test_a_fault_names_its_element_and_amount():
    (fault,) = faults_of(f'{WORDS * 9}<div class="tail"></div>', ".tail{height:180px}")
    assert (fault.code, fault.amount) == ("page-too-tall", 50)
    fault = faults_of('<p class="fine">x</p>', ".fine{font-size:4px}")[0]
    assert (fault.element, fault.amount) == ("p.fine", 3)


def test_warnings_leave_a_page_sound():
    css = "p{color:#aaa;font-family:Georgia}img{width:300px;height:30px}"
    faults = faults_of(f'{WORDS}<img src="black.png">', css, assets=ASSETS)
    expected = {"low-contrast", "font-substituted", "picture-stretched", "half-empty"}
    assert (codes(faults), codes(faults, "warning")) == (set(), expected)


def test_strict_adds_the_papers_rules():
    html = page_html(
        '<h1>Hi</h1><img src="https://picsum.photos/9/9">', "h1{position:absolute;top:99px}"
    )
    rules = {f"dialect-{rule}" for rule in ("tag", "display", "position", "text", "alt")}
    assert codes(anypage.check(html, strict=True).faults) == rules
