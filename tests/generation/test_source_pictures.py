import numpy as np
from PIL import Image

import anypage
from anypage.browser import screenshots
from anypage.core.pictures import encode_image, open_image
from tests.support.chat_server import ChatServer
from tests.support.pages import page, page_html

CSS = "body{padding:30px}img{width:200px;height:150px;margin:20px 40px 0 0}"


def photo(channel):
    pixels = np.random.default_rng(channel).integers(0, 110, (15, 20, 3), np.uint8)
    pixels[..., channel] += 140
    return encode_image(Image.fromarray(pixels).resize((200, 150), Image.Resampling.BICUBIC))


def test_a_models_copy_gets_the_originals_pictures_in_their_places():
    assets = {"red.png": photo(0), "blue.png": photo(2)}
    original = page(
        '<p>Harbour walk</p><img src="red.png"><img src="blue.png">', CSS, assets=assets
    )
    source = next(screenshots([original]))
    slot = '<img src="https://picsum.photos/200/150" alt="A boat">'
    stray = slot.replace("<img", '<img style="display:block;height:60px"')
    reply = page_html(f"<p>Harbour walk</p>{slot * 2}{stray}", CSS + "p{margin-bottom:25px}")
    with ChatServer(reply) as server:
        result = anypage.derender(source, model=server.settings())
        drawn = anypage.derender(source, model=server.settings(), image_source="art")
    *placed, spare = (result.page.assets[picture.src] for picture in result.layout.pictures)
    means = [np.asarray(open_image(asset.data).convert("RGB")).mean((0, 1)) for asset in placed]
    assert [mean.argmax() for mean in means] == [0, 2]
    assert spare.mime == "image/svg+xml"
    assert any(note.startswith("1 picture(s) had no match") for note in result.notes)
    assert {asset.mime for asset in drawn.page.assets.values()} == {"image/svg+xml"}
