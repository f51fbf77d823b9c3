"""A designed document keeps its content through saving, restyling, resizing and editing."""

import random
import re

import pypdfium2
import pytest
from msgspec.structs import replace

import anypage
from anypage import InputError
from anypage.core.content import Block, Content, Item, Run
from anypage.design.library import designs
from anypage.design.samples import sample
from anypage.pipeline.designing import redesigned
from anypage.reading.pages import read_pages
from tests.support.pages import page_html, picture_bytes

AWKWARD = ["a < b & c", "Zoë's “café”", "2 * 3 _x_ #1", "one\ntwo", "<i>not</i> &amp;"]
LINK = Block("contacts", items=(Item(value="kites.example/old", kind="link"),))
FLYER = Content(
    category="flyer",
    title="Kite Day",
    subtitle="An afternoon on the wind",
    blocks=(
        Block("facts", items=(Item(value="Saturday 3 May", kind="date"),)),
        Block("list", items=(Item(text="Bring a picnic"), Item(text="Spare string"))),
        LINK,
        Block("qr", items=(Item(label="Scan"),)),
    ),
)
DECK = "# Kite Day\n\n---\n\n## Safety\n\nStay clear of lines\n\n<!-- Pause -->"
DECK += "\n\n---\n\n## End\n\nThanks"


@pytest.fixture(scope="module")
def flyer():
    return anypage.make(
        FLYER, size="a5", design="open-field", images=[picture_bytes(size=(900, 600))]
    )


def words(result):
    return " ".join(text.text for layout in result.layouts for text in layout.texts)


def qr_code(result):
    return re.search(r'<img[^>]*class="qr-code"[^>]*>', result.html)[0]


def largest_size(result, text):
    return max(found.size for found in result.layout.texts if text in found.text)


@pytest.mark.parametrize("name", designs())
def test_a_page_in_any_design_reads_back_as_its_content(name):
    dice = random.Random(name)
    content = sample(designs()[name].sample)
    awkward = (Run(dice.choice(AWKWARD)), Run(" b", bold=True), Run("c", link="https://a.example"))
    made = anypage.make(replace(content, subtitle=awkward), design=name)
    opened = anypage.check(made.html)
    assert opened.document.design == made.document.design
    assert opened.content == made.content
    # The pages themselves must say the same, or an edit to one text would change others.
    assert read_pages(opened.document, opened.layouts).content == made.content


@pytest.mark.parametrize("name", random.Random(0).sample(sorted(designs()), 3))
def test_restyling_and_resizing_keep_the_content(name):
    dice = random.Random(name)
    made = anypage.make(sample(designs()[name].sample), design=name)
    width, height = (
        round(s * dice.uniform(1, 1.3)) for s in (made.canvas.width, made.canvas.height)
    )
    resized = anypage.resize(made.html, f"{width}x{height}@{made.canvas.dpi:g}")
    restyled = anypage.restyle(resized.html, "retro")
    assert (resized.canvas.width, restyled.canvas) == (width, resized.canvas)
    assert (restyled.document.design.style, restyled.document.design.name) == (
        "retro",
        resized.document.design.name,
    )
    for result in (resized, restyled):
        assert result.sound
        assert read_pages(result.document, result.layouts).content == made.content


def test_fit_leaves_a_sound_unedited_page_as_it_is(flyer, tmp_path):
    (path,) = flyer.save(tmp_path / "flyer.html")
    fitted = anypage.fit(path)
    assert (fitted.page, fitted.notes) == (anypage.check(path).page, ())


def test_an_edited_link_is_a_fault_until_its_qr_code_follows(flyer):
    edited = anypage.export(flyer.html.replace("/old", "/new", 2)).html
    assert "out-of-date" in [fault.code for fault in anypage.check(edited).faults]
    fitted = anypage.fit(edited)
    assert fitted.sound
    assert "/old" not in fitted.html
    assert qr_code(fitted) != qr_code(flyer)
    assert fitted.document.pictures == flyer.document.pictures


def test_type_shrinks_for_a_longer_text_and_grows_back(flyer):
    long = "Bring a picnic, a rug, a hat and something warm for the evening. " * 6
    crowded = anypage.fit(flyer.html.replace(">Bring a picnic<", f">{long.strip()}<"))
    assert crowded.sound
    assert largest_size(crowded, "Spare") < largest_size(flyer, "Spare")
    eased = anypage.fit(crowded.html.replace(f">{long.strip()}<", ">Bring a picnic<"))
    assert largest_size(eased, "Spare") == largest_size(flyer, "Spare")


def test_a_text_deleted_by_hand_is_not_saved_again(flyer):
    edited = re.sub(r"<li(?:(?!<li).)*?Spare string.*?</li>", "", flyer.html, count=1, flags=re.S)
    assert "Spare string" in edited
    assert "Spare string" not in anypage.export(edited).html
    assert "Spare string" not in anypage.resize(edited, "a4").html


def test_a_style_sheet_added_by_hand_survives_designing_again(flyer):
    edited = flyer.html.replace("</head>", "<style>.subtitle{font-style:italic}</style></head>")
    result = anypage.restyle(anypage.resize(edited, "story").html, "retro")
    assert result.html.count(".subtitle{font-style:italic}") == 1
    assert next(text for text in result.layout.texts if "afternoon" in text.text).italic


@pytest.mark.parametrize(
    ("old", "new"),
    [("</style>", "p{font-style:italic}</style>"), ("<body", '<body style="font-style:italic"')],
)
def test_a_change_to_the_designs_own_css_is_never_lost_unsaid(flyer, tmp_path, old, new):
    path = tmp_path / "flyer.html"
    path.write_text(flyer.html.replace(old, new, 1).replace("Kite Day", "Kite Days"), "utf-8")
    fitted = anypage.fit(path)
    assert new in fitted.html
    assert "not designed again" in fitted.notes[0]
    restyled = anypage.restyle(fitted, "retro")
    assert "not carried over" in restyled.notes[0]
    with pytest.raises(InputError, match="is an input"):
        restyled.save(path)


def test_find_and_replace_reaches_words_that_a_design_splits():
    made = anypage.make("# Kites: a day out\n\nMeet us from 10 am sharp", design="hero-rays")
    assert 'class="is-part turn"' in made.html
    edited = made.html.replace("Kites: a day out", "Kite Fest Now").replace(
        "from 10 am", "by 11 am"
    )
    words = " ".join(text.text for text in anypage.fit(edited).layout.texts)
    assert words == "Kite Fest Now Meet us by 11 am sharp"


def test_a_picture_deleted_by_hand_is_gone(flyer):
    fitted = anypage.fit(re.sub(r"<img[^>]*data-picture[^>]*>", "", flyer.html))
    assert (fitted.sound, fitted.content.figures) == (True, ())
    assert "image/png" not in fitted.html


def test_a_picture_that_cannot_be_loaded_stays_a_fault(flyer):
    edited = re.sub(r'src="data:image/png[^"]*"', 'src="absent.png"', flyer.html)
    assert not anypage.fit(edited).sound


def test_a_slide_deleted_by_hand_takes_its_notes_with_it():
    html = anypage.make(DECK, category="presentation", size="960x540@144").html
    start, end = (html.index(f'<div data-anypage-page="{number}"') for number in (2, 3))
    fitted = anypage.fit((html[:start] + html[end:]).replace(">Thanks<", ">Dziękuję<"))
    assert (len(fitted.pages), fitted.notes) == (2, ())
    assert not {"Pause", "Safety", "shadowrootmode"} & set(re.findall(r"\w+", fitted.html))


def test_the_content_or_design_can_be_replaced(flyer):
    result = redesigned(
        flyer.document, content=replace(flyer.content, title="Kite Night", figures=())
    )
    assert "Kite Night" in words(result)
    assert (result.document.design.name, result.document.pictures) == ("open-field", {})


def test_like_and_several_sizes_give_one_family(flyer):
    model = anypage.restyle(flyer, "retro", brand={"colors": ["#0b5d4b"]})
    same = anypage.make("# Boat Day\n\nBring oars", like=model.html)
    assert (same.canvas, same.document.design.name) == (flyer.canvas, "open-field")
    campaign = anypage.make("# Boat Day\n\nBring oars", like=model, size=["post", "a4"])
    assert [str(one.canvas) for one in campaign.documents] == ["1080x1350", "1240x1754"]
    for one in (same, *campaign.documents):
        assert (one.document.design.style, one.document.design.brand.colors) == (
            "retro",
            ("#0b5d4b",),
        )
    with pytest.raises(InputError, match="carries its design"):
        anypage.make("# Boat Day", like=page_html("<p>Foreign</p>"))


def test_restyle_alone_picks_another_design_and_reads_a_foreign_page():
    made = anypage.restyle(page_html("<h1>Lift closed</h1><p>Use the stairs</p>"), "retro")
    assert (made.content.title, str(made.canvas)) == ("Lift closed", "600x400")
    other = anypage.restyle(made)
    assert other.document.design.name != made.document.design.name
    assert other.content == made.content


def test_a_document_is_one_file_and_numbered_pictures(tmp_path):
    deck = anypage.make(DECK, category="presentation", size="960x540@144")
    files = deck.save(*(tmp_path / f"d.{kind}" for kind in ("html", "pdf", "pptx", "docx", "png")))
    names = ["d.html", "d.pdf", "d.pptx", "d.docx", "d-1.png", "d-2.png", "d-3.png"]
    assert [path.name for path in files] == names
    assert len(pypdfium2.PdfDocument(files[1])) == len(deck.pages) == 3
    assert anypage.check(files[0]).document.notes == ("", "Pause", "")
    broken = anypage.check(deck.html.replace(">Thanks<", f">{'Thanks again. ' * 90}<"))
    assert {fault.page for fault in broken.faults if fault.severity == "error"} == {3}
    assert [page.sound for page in broken.pages] == [True, True, False]
    assert anypage.fit(broken).sound


def test_variants_are_numbered_and_exported_files_are_joined(flyer, tmp_path):
    variants = anypage.make("# Boat Day\n\nBring oars", variants=2, size="a6")
    assert [path.name for path in variants.save(tmp_path / "v.pdf")] == ["v-1.pdf", "v-2.pdf"]
    anypage.export([variants, flyer], tmp_path / "all.pdf", bleed="3mm")
    sheets = pypdfium2.PdfDocument(tmp_path / "all.pdf")
    assert len(sheets) == 3
    assert sheets[0].get_trimbox()[0] - sheets[0].get_bleedbox()[0] == pytest.approx(8.5, abs=0.1)
    with pytest.raises(InputError, match="for PDF files"):
        flyer.save(tmp_path / "flyer.png", bleed="3mm")
