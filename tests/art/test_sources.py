import base64
import io

import pytest
from PIL import Image, ImageColor

from anypage.art import ImageSource, Wanted, fill_placeholders, open_source
from anypage.browser import measure, screenshots
from anypage.core.canvas import Canvas
from anypage.core.colors import contrast
from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import SVG, encode_image, open_image
from anypage.dialect import parse
from tests.support.chat_server import ChatServer, Fail, Raw

PAGE = parse(
    "<style>body{background:#fdf6ec;color:#222} h1{color:rgb(20,90,160)} p{color:#e4572e}"
    "div{height:50px;background:url(https://picsum.photos/600/50)}</style><h1>Harbour</h1><p>Day</p>"
    '<img alt="A &quot;lighthouse&quot;" src="https://picsum.photos/300/200">'
    '<img src="https://picsum.photos/64/64" alt="Anchor logo"><div></div>',
    Canvas(600, 500),
)


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("ANYPAGE_CACHE", str(tmp_path / "cache"))


def color_of(asset):
    image = open_image(asset.data)
    return image.convert("RGB").getpixel((image.width // 2, image.height // 2))


def test_filling_replaces_every_placeholder_and_moves_nothing():
    filled = fill_placeholders(PAGE, open_source(None))
    assert "picsum" not in filled.html
    assert len(filled.assets) == 3
    before, after = measure([PAGE, filled])
    assert [node.box for node in before.nodes] == [node.box for node in after.nodes]
    assert fill_placeholders(filled, open_source(None)) is filled


@pytest.mark.parametrize("color", ["#fff", "#111"])
@pytest.mark.parametrize(
    "backdrop",
    [
        '<img src="https://picsum.photos/600/500" alt="A forest" style="grid-area:1/1">',
        "<style>body{background:url(https://picsum.photos/600/500)}</style>",
    ],
)
def test_text_stays_readable_on_art(color, backdrop):
    lines = "<p>Deep in the forest</p>" * 4
    text = f'<div style="grid-area:1/1;z-index:1;font-size:40px;color:{color}">{lines}</div>'
    page = parse(f'<body style="margin:0;height:500px;display:grid">{backdrop}{text}', PAGE.canvas)
    filled = fill_placeholders(page, open_source("art"), layout=measure([page])[0])
    shot = Image.open(io.BytesIO(next(screenshots([filled], css="p{visibility:hidden}"))))
    patches = shot.convert("RGB").resize((8, 8), Image.Resampling.BOX).getcolors()
    ink = ImageColor.getrgb(color)
    assert min(contrast(ink, patch) for _, patch in patches) > 3


def test_a_source_is_told_the_alt_text_size_and_palette():
    asked = []

    class Recording(ImageSource):
        def make(self, wanted):
            asked.extend(wanted)
            return open_source("art").make(wanted)

    fill_placeholders(PAGE, Recording())
    assert [(w.alt, w.width, w.height) for w in asked] == [
        ("Harbour Day", 600, 50),
        ('A "lighthouse"', 300, 200),
        ("Anchor logo", 64, 64),
    ]
    assert asked[0].palette[0] == "#fdf6ec"
    assert set(asked[0].palette[1:]) == {"#145aa0", "#e4572e"}


def test_a_folder_gives_its_best_match_once_and_art_for_the_rest(tmp_path):
    for name, color in {
        "Red_Lighthouses.PNG": "red",
        "IMG_1.png": "lime",
        "IMG_2.png": "blue",
    }.items():
        Image.new("RGB", (90, 90), color).save(tmp_path / name)
    (tmp_path / "IMG_2.txt").write_text("fishing boats")
    alts = "A dog", "A logo", "A boat", "The lighthouse", "Another lighthouse"
    source = open_source(str(tmp_path))
    dog, logo, boat, lighthouse, spare = source.make_for_page([Wanted(a, 200, 120) for a in alts])
    assert [color_of(p).index(max(color_of(p))) for p in (lighthouse, dog, boat)] == [0, 1, 2]
    assert (boat.width, boat.height) == (200, 120)
    assert logo.mime == spare.mime == SVG


@pytest.mark.parametrize("spec", ["no-such-folder", "diffusers:", "openai:"])
def test_a_mistyped_source_is_refused(spec):
    with pytest.raises(InputError, match="not an image source"):
        open_source(spec)


def test_an_images_api_is_asked_once_for_a_fixed_size_and_cropped(monkeypatch):
    png = base64.b64encode(encode_image(Image.new("RGB", (96, 64), "red")).data).decode()

    def step(body):
        if "response_format" in body:
            return Fail(400, "Unknown parameter: 'response_format'.")
        return Raw({"data": [{"b64_json": png}]})

    with ChatServer(step) as server:
        monkeypatch.setenv("ANYPAGE_IMAGE_BASE_URL", server.url)
        monkeypatch.setenv("ANYPAGE_API_KEY", "for-the-chat-server")
        first, again = (open_source("openai:m").make([Wanted("A fox", 300, 100)]) for _ in range(2))
    assert first == again
    assert (first[0].width, first[0].height) == (300, 100)
    assert server.requests[1:] == [{"model": "m", "prompt": "A fox", "size": "1536x1024"}]
    assert "for-the-chat-server" not in str(server.headers[0])


def test_a_link_from_an_images_api_is_not_followed(monkeypatch):
    with ChatServer(lambda _: Raw({"data": [{"url": f"{server.url}/fox.png"}]})) as server:
        monkeypatch.setenv("ANYPAGE_IMAGE_BASE_URL", server.url)
        with pytest.raises(ModelError, match="base64"):
            open_source("openai:m").make([Wanted("A fox", 300, 100)])


def test_flux_paints_each_picture_the_same_in_any_batch(tmp_path, monkeypatch):
    from tests.support.tiny_flux import write_tiny_flux

    write_tiny_flux(tmp_path / "flux")
    source = open_source(f"diffusers:{tmp_path / 'flux'}")
    fox, owl = Wanted("a fox", 300, 200), Wanted("an owl", 50, 70, seed=1)
    together = source.make([fox, owl])
    assert [Image.open(io.BytesIO(p.data)).size for p in together] == [(300, 200), (50, 70)]
    assert len(list((tmp_path / "cache/images").iterdir())) == 2
    monkeypatch.setenv("ANYPAGE_CACHE", str(tmp_path / "empty"))
    assert source.make([owl]) == together[1:]


def test_a_gpt_image_model_costs_one_request_a_picture(monkeypatch):
    png = base64.b64encode(encode_image(Image.new("RGB", (96, 64), "red")).data).decode()
    with ChatServer(Raw({"data": [{"b64_json": png}]})) as server:
        monkeypatch.setenv("ANYPAGE_IMAGE_BASE_URL", server.url)
        open_source("openai:gpt-image-2.6-flare").make([Wanted("A heron", 300, 100)])
    assert [sorted(body) for body in server.requests] == [["model", "prompt", "size"]]
