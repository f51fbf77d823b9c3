import io

import pytest
from PIL import Image

from anypage import InputError
from anypage.core.files import read_text, write_all
from anypage.core.pictures import open_image, read_picture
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_alike_in_common_encodings(tmp_path, encoding):
    text = "Café Müller\nCrème brûlée – 5 €\n"
    (tmp_path / "menu.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "menu.md") == text


def test_one_unwritable_file_leaves_the_others_untouched(tmp_path):
    old = tmp_path / "old.html"
    old.write_text("old")
    with pytest.raises(InputError, match="Cannot write"):
        write_all({old: b"new", old / "below.png": b"new"})
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.html", "old")]
