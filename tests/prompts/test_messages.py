import json

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from anypage.core.canvas import Canvas
from anypage.core.document import Brand
from anypage.core.pictures import encode_image
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest
from anypage.prompts import annotation_messages, build_messages

LOOK = Look("planner", ("natural",), Canvas(300, 200))
WIDE, TALL = (encode_image(Image.new("RGB", size)) for size in ((60, 20), (20, 40)))


def bare(request):
    (message,) = build_messages(request, "bare")
    return message


def test_the_bare_forms_are_those_of_appendix_b():
    assert bare(MakeRequest("Plan a café", look=LOOK)).text == (
        '{"width": 300, "height": 200, "category": "planner", "styles": ["natural"], '
        '"intention": "Plan a café"}'
    )
    assert bare(DerenderRequest(WIDE.data)).text == (
        '{"width": 60, "height": 20, "screenshot": "<image>"}'
    )
    message = bare(ComposeRequest(("a", "a"), {"x.png": WIDE, "y.png": TALL}, LOOK))
    assert message.text == (
        '{"width": 300, "height": 200, "texts": ["a", "a"], '
        '"images": {"image_0": "<image>", "image_1": "<image>"}}'
    )
    assert message.images == [WIDE, TALL]


def test_the_full_form_names_pictures_height_first_and_hides_their_paths():
    request = ComposeRequest(("a",), {"/home/me/private.png": WIDE}, LOOK)
    rules, task = build_messages(request, "full")
    assert "picsum.photos/W/H" in rules.text
    assert '"src": "image_0_20x60.png"' in task.text
    assert "private" not in task.text


def test_the_full_form_carries_the_brand_and_a_description():
    look = Look("menu", (), Canvas(300, 200), Brand(("#aa0000",), "Lora"))
    text = build_messages(MakeRequest("Costs $5", look=look), "full", description="A list")[1].text
    fields = json.loads(text[text.index("{") :])
    assert fields["colors"] == ["#aa0000"]
    assert (fields["heading_font"], fields["description"]) == ("Lora", "A list")
    assert fields["intention"] == "Costs $5"


def test_annotation_shows_the_page():
    assert annotation_messages(WIDE)[0].images == [WIDE]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["<image>", "<video>", "<|im_end|>", "\\", '"', "$x", "\n", "字"])))
def test_a_users_text_stays_text(pieces):
    text = "".join(pieces)
    line = bare(ComposeRequest((text,), {"x": WIDE}, LOOK)).text
    assert json.loads(line)["texts"] == [text]
    assert line.count("<") == line.count("<image>") == 1
