import io

import pytest
from PIL import Image

from anypage import InputError
from anypage.core.pictures import open_image, read_picture
from anypage.core.rasters import read_pages
from anypage.core.requests import DerenderRequest
from tests.support.pages import picture_bytes


def test_a_phone_photo_is_turned_upright_and_loses_its_location():
    exif = Image.Exif()
    exif[0x0112] = 6
    exif.get_ifd(0x8825)[1] = "N"
    asset = read_picture(picture_bytes(kind="JPEG", exif=exif))
    assert (asset.width, asset.height) == (80, 120)
    assert not Image.open(io.BytesIO(asset.data)).getexif()


def test_cmyk_and_transparency_keep_their_colours():
    red = read_picture(picture_bytes((0, 255, 255, 0), kind="JPEG", mode="CMYK"))
    assert open_image(red.data).getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=6)
    clear = read_picture(picture_bytes((0, 0, 0, 0), mode="RGBA"))
    assert open_image(clear.data).getpixel((5, 5))[3] == 0


def test_an_svg_gets_a_size_and_loses_its_script():
    asset = read_picture(b'<svg viewBox="0 0 40 10" onload="x()"><script>x()</script><g/></svg>')
    assert (asset.width, asset.height) == (40, 10)
    assert b"x()" not in asset.data
    assert read_picture(asset.data) == read_picture(read_picture(asset.data).data)


@pytest.mark.parametrize("data", [b"words", picture_bytes()[:60], b"<html></html>", b"<svg"])
def test_broken_pictures_are_refused(data):
    with pytest.raises(InputError, match=r"logo\.png is not a readable"):
        read_picture(data, "logo.png")


HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"


def test_heic_without_a_decoder_names_one(monkeypatch):
    monkeypatch.setattr("anypage.core.pictures.find_spec", lambda _: None)
    with pytest.raises(InputError, match="pip install pillow-heif"):
        read_picture(HEIC, "IMG_1.HEIC")


def test_heic_opens_upright_with_a_decoder():
    heif = pytest.importorskip("pillow_heif")
    exif, buffer = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    heif.register_heif_opener()
    Image.new("RGB", (96, 64), "red").save(buffer, "HEIF", exif=exif.tobytes())
    asset = read_picture(buffer.getvalue())
    assert (asset.mime, asset.width, asset.height) == ("image/jpeg", 64, 96)


def test_each_page_of_a_tiff_is_read_at_its_own_size():
    first, second = Image.new("RGB", (80, 60), "red"), Image.new("L", (40, 90), 0)
    buffer = io.BytesIO()
    first.save(buffer, "TIFF", save_all=True, append_images=[second])
    pages = list(read_pages(DerenderRequest(buffer.getvalue())))
    assert [(p.number, p.count, p.image.size) for p in pages] == [
        (1, 2, (80, 60)),
        (2, 2, (40, 90)),
    ]
    (chosen,) = read_pages(DerenderRequest(buffer.getvalue(), page=2))
    assert chosen.image.getpixel((5, 5)) == (0, 0, 0)
