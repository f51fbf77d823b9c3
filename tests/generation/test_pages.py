import io

import pytest
from PIL import Image

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.core.content import Block, Content, Item
from anypage.core.document import Document
from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import encode_image, read_picture
from anypage.core.reading import Reading
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest
from anypage.dialect import parse
from anypage.generation import generate, revise
from anypage.models import AnswerError
from anypage.quality import is_sound
from tests.support.chat_server import ChatServer, Fail, Say, prompt_text

CANVAS = Canvas(400, 300)
LOOK = Look(canvas=CANVAS)
POSTER = MakeRequest("A poster for a jazz night", look=LOOK)
PHOTO = encode_image(Image.new("RGB", (80, 60), "teal"))
IMG = '<img src="image_0_60x80.png" alt="A photo">'


def page(*texts, css="", extra=""):
    body = "".join(f"<p>{text}</p>" for text in texts)
    return (
        "<!DOCTYPE html><html><head><style>body{margin:0;width:400px;height:300px;display:flex;"
        f"flex-direction:column}} p{{margin:0;font-size:24px}} {css}</style></head>"
        f"<body>{body}{extra}</body></html>"
    )


def run(request, *script, read=Content(), **changes):  # noqa: B008
    """`read` is what the built-in reader is taken to have made of the request; None runs it."""
    with ChatServer(*script) as server:
        drafts = generate(request, server.settings(**changes), read and Reading(read))
        return drafts, server.requests


def texts_of(draft):
    return [text.text for text in measure([draft.page])[0].texts]


TALL = page("Jazz", "Night", "Live", css="body{gap:160px}")


def test_a_good_page_takes_one_request_and_is_sanitised():
    (draft,), sent = run(POSTER, f"```html\n{page('Jazz', extra='<script>x()</script>')}\n```")
    assert len(sent) == 1
    assert "script" not in draft.page.html
    assert draft.provenance["model"] == "scripted"
    assert draft.provenance["completion_tokens"] > 0
    assert "127.0.0.1" not in str(draft.provenance)


def test_an_overflowing_page_is_fitted_without_asking_again():
    (draft,), sent = run(POSTER, TALL)
    assert is_sound(measure([draft.page])[0])
    assert len(sent) == 1
    assert draft.notes


def test_without_fitting_the_raw_page_is_given():
    (draft,), sent = run(POSTER, TALL, fit=False)
    assert draft.page == parse(TALL, CANVAS)
    assert len(sent) == 1


def test_what_fitting_cannot_mend_goes_back_with_its_measurements():
    (draft,), sent = run(POSTER, page("Endless words " * 1500), page("Jazz"))
    assert texts_of(draft) == ["Jazz"]
    assert " px " in sent[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Say(page("Jazz")[:-20], finish="length"), "cut off"),
        (Say(page("Jazz")[:-20], finish="stop"), "cut off"),
        (Say(None, finish="length", extra={"reasoning": "Let me see"}), "cut off"),
        ("Sorry, no.", "no HTML"),
        (Say(None), "empty"),
        (page(), "blank"),
    ],
)
def test_a_useless_reply_is_sent_back_and_at_last_is_an_error(reply, problem):
    (draft,), sent = run(POSTER, reply, page("Jazz"))
    assert texts_of(draft) == ["Jazz"]
    assert problem in sent[1]["messages"][-1]["content"]
    with ChatServer(reply) as server, pytest.raises(AnswerError, match=problem):
        generate(POSTER, server.settings(retries=2), Reading(Content()))
    # A server whose context is full keeps only the system turn and the last.
    assert [POSTER.brief in body["messages"][-1]["content"] for body in server.requests] == [
        True
    ] * 3


def test_a_failing_server_is_an_error_and_not_a_built_in_page():
    with pytest.raises(ModelError, match="out of memory"):
        run(POSTER, Fail(500, "out of memory"))


def test_best_of_prefers_a_page_that_needed_no_repair_and_survives_a_failure():
    replies = [TALL, page("Best"), "no page", Fail(400)]
    (draft,), sent = run(POSTER, lambda body: replies[body["seed"]], best_of=4)
    assert texts_of(draft) == ["Best"]
    assert len(sent) == 4


def test_variants_are_separate_samples():
    request = MakeRequest(POSTER.brief, look=Look(canvas=CANVAS, variants=2, seed=5))
    drafts, _ = run(request, lambda body: page(f"Seed {body['seed']}"))
    assert sorted(map(texts_of, drafts)) == [["Seed 5"], ["Seed 6"]]


def test_a_lost_fact_goes_back_but_another_spelling_of_it_does_not():
    request = MakeRequest("Poster for Jazz Night. Tickets $1,200. Email hi@jazz.example", look=LOOK)
    items = Item(value="$1,200", kind="price"), Item(value="hi@jazz.example", kind="email")
    read = Content(title="Jazz Night", blocks=(Block("facts", items=items),))
    replies = page("Jazz", "$1200"), page("Jazz", "$1200", "HI@jazz.example")
    (stubborn,), _ = run(request, replies[0], read=read, retries=0)
    assert [(f.code, f.severity) for f in stubborn.faults] == [("fact-missing", "error")]
    (draft,), sent = run(request, *replies, read=read)
    assert len(sent) == 2
    assert '"hi@jazz.example" is not' in sent[1]["messages"][-1]["content"]
    assert '"$1,200" is not' not in sent[1]["messages"][-1]["content"]
    assert not draft.faults


def test_markdown_may_not_be_reworded():
    request = MakeRequest("# Notice\n\nThe lift is closed.", look=LOOK)
    (draft,), _ = run(request, page("Notice", "The elevator is shut."), read=None, retries=0)
    assert [(fault.code, fault.severity) for fault in draft.faults] == [
        ("element-missing", "error")
    ]


ELEMENTS = ComposeRequest(("Jazz", "8 pm", "8 pm"), {"photo.png": PHOTO}, LOOK)
COMPLETE = page("Jazz", "8 pm", "8 pm", extra=IMG, css="img{width:80px}")


@pytest.mark.parametrize(
    ("wrong", "code", "named"),
    [
        (page("Jazz", "8 pm", extra=IMG), "element-missing", "8 pm"),
        (page("JAZZ!", "8 pm", "8 pm", extra=IMG), "element-missing", "Jazz"),
        (page("Jazz", "8 pm", "8 pm"), "element-missing", "image_0"),
        (page("Jazz", "8 pm", "8 pm", extra=IMG * 2), "element-repeated", "image_0"),
        (page("Jazz", "8 pm", "8 pm", "Welcome", extra=IMG), "element-added", "Welcome"),
    ],
)
def test_compose_holds_each_element_exactly_once(wrong, code, named):
    (draft,), sent = run(ELEMENTS, wrong, COMPLETE)
    assert named in prompt_text(sent[1]).partition("problems were found")[2].partition("Mend")[0]
    assert not draft.faults
    assert list(draft.page.assets.values()) == [PHOTO]
    (stubborn,), _ = run(ELEMENTS, wrong, retries=0)
    assert [fault.code for fault in stubborn.faults] == [code]


def test_a_tuned_model_is_sampled_again_and_never_lectured():
    _, sent = run(ELEMENTS, page("Jazz"), COMPLETE, prompt_form="bare")
    assert sent[0]["messages"] == sent[1]["messages"]
    assert prompt_text(sent[0]).startswith('{"width": 400')


def test_a_tuned_model_gets_the_users_picture_in_its_placeholder():
    request = MakeRequest(POSTER.brief, {"photo.png": PHOTO}, LOOK)
    reply = page("Jazz", extra='<img src="https://picsum.photos/400/100" alt="A band">')
    (draft,), _ = run(request, reply, prompt_form="bare")
    assert [(a.width, a.height) for a in draft.page.assets.values()] == [(400, 100)]
    assert not draft.faults


def test_a_text_only_model_composes_from_sizes():
    def step(body):
        return (
            Fail(400, "image input is not supported")
            if "<image>" in prompt_text(body)
            else COMPLETE
        )

    (draft,), _ = run(ELEMENTS, step)
    assert "cannot see" in draft.notes[0]


def test_an_svg_is_shown_as_a_raster_and_placed_as_a_vector():
    logo = read_picture(b'<svg viewBox="0 0 80 60"><circle cx="40" cy="30" r="20"/></svg>')
    (draft,), sent = run(ComposeRequest(ELEMENTS.texts, {"logo.svg": logo}, LOOK), COMPLETE)
    assert "data:image/jpeg" in str(sent[0])
    assert list(draft.page.assets.values()) == [logo]


def test_each_page_of_a_pdf_is_derendered_at_its_own_size():
    first, second = Image.new("RGB", (400, 300), "white"), Image.new("RGB", (500, 300), "white")
    pdf = io.BytesIO()
    first.save(pdf, "PDF", resolution=300, save_all=True, append_images=[second])
    (draft,), sent = run(DerenderRequest(pdf.getvalue()), page("Jazz"), retries=0)
    assert [str(one.canvas) for one in draft.document.pages] == ["400x300", "500x300"]
    assert [prompt_text(body).count("<image>") for body in sent] == [1, 1]


def test_best_of_derender_keeps_the_page_that_looks_most_alike():
    source = encode_image(Image.new("RGB", (400, 300), "gold")).data
    colors = ["white", "gold", "pink"]

    def step(body):
        return page("Jazz", css=f"body{{background:{colors[body['seed']]}}}")

    (draft,), _ = run(DerenderRequest(source), step, best_of=3)
    assert "gold" in draft.page.html


def test_revise_keeps_pictures_fits_and_names_what_went():
    original = parse(
        page("Jazz", "Monday", extra='<img src="a.png">'), CANVAS, assets={"a.png": PHOTO}
    )
    reply = page("Jazz", "Friday", extra='<img src="a.png">', css="body{gap:160px}")
    with ChatServer(reply) as server:
        draft = revise(Document((original,)), "Move it to Friday", server.settings())
    assert "Monday" in prompt_text(server.requests[0])
    assert "Move it to Friday" in prompt_text(server.requests[0])
    assert draft.page.assets == {"a.png": PHOTO}
    assert is_sound(measure([draft.page])[0])
    assert draft.notes[-1] == 'Changed or removed: "Monday"'


def test_an_abbreviated_revision_goes_back():
    original = parse(page("A", "B", "C", "D"), CANVAS)
    with ChatServer(page("Z", extra="<!-- rest unchanged -->"), page("Z", "B", "C", "D")) as server:
        assert texts_of(revise(Document((original,)), "A to Z", server.settings())) == [
            "Z",
            "B",
            "C",
            "D",
        ]


def test_a_tuned_model_cannot_revise():
    with ChatServer("") as server, pytest.raises(InputError, match="follows instructions"):
        revise(Document((parse(page("A"), CANVAS),)), "Bigger", server.settings(prompt_form="bare"))
