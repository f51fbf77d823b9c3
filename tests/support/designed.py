"""Pictures to design with, and questions to ask of designed documents."""

import random

from PIL import Image, ImageDraw
from selectolax.lexbor import LexborHTMLParser

from anypage import browser, quality
from anypage.core.addresses import texts_of
from anypage.core.content import plain
from anypage.core.fault import errors
from anypage.core.pictures import encode_image


def photo(seed=0, size=(320, 240)):
    noise = Image.frombytes("RGB", (16, 12), random.Random(seed).randbytes(16 * 12 * 3))
    return encode_image(noise.resize(size, Image.Resampling.BICUBIC), lossy=True)


def logo(color="#101010", size=(300, 100)):
    image = Image.new("RGBA", size)
    ImageDraw.Draw(image).ellipse((10, 10, size[0] - 10, size[1] - 10), fill=color)
    return encode_image(image)


def shown(document):
    """Each address with the words that the pages show for it."""
    found = {}
    for page in document.pages:
        for element in LexborHTMLParser(page.html.replace("<br>", "\n")).css("[data-text]"):
            address = element.attributes["data-text"]
            assert (address in found) == ("data-continued" in element.attributes), address
            found[address] = found.get(address, "") + element.text()
    return found


def assert_sound_and_whole(document):
    layouts = browser.measure(document.pages)
    assert [str(f) for layout in layouts for f in errors(quality.inspect(layout))] == []
    assert shown(document) == {a: plain(text) for a, text in texts_of(document.content).items()}
    return layouts
