import io

import pytest
from PIL import Image

from anypage.core.canvas import Canvas
from anypage.core.errors import InputError
from anypage.core.rasters import read_pages
from anypage.core.requests import DerenderRequest


def saved(kind, *images, **options):
    buffer = io.BytesIO()
    images[0].save(buffer, kind, save_all=len(images) > 1, append_images=images[1:], **options)
    return buffer.getvalue()


def letter_pdf(*colors):
    return saved("PDF", *(Image.new("RGB", (612, 792), color) for color in colors))


def test_every_page_of_a_pdf_keeps_its_paper():
    pages = list(read_pages(DerenderRequest(letter_pdf("red", "blue"))))
    assert [(page.number, page.count) for page in pages] == [(1, 2), (2, 2)]
    assert pages[0].canvas.size_pt == (612, 792)
    assert pages[0].image.size == (1275, 1650)
    assert pages[1].image.getpixel((9, 9)) == pytest.approx((0, 0, 255), abs=3)


def test_one_page_can_be_chosen_and_a_missing_one_is_refused():
    data = letter_pdf("red", "blue")
    assert [page.number for page in read_pages(DerenderRequest(data, page=2))] == [2]
    with pytest.raises(InputError, match="no page 3; choose one from 1 to 2"):
        read_pages(DerenderRequest(data, page=3))


def test_damaged_and_locked_pdfs_say_so():
    data = letter_pdf("red")
    with pytest.raises(InputError, match="damaged"):
        read_pages(DerenderRequest(data[:60]))
    key = b"<" + b"41" * 32 + b">"
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + b"/U" + key + b">>/Root"
    with pytest.raises(InputError, match="locked"):
        read_pages(DerenderRequest(data.replace(b"/Root", lock)))


def test_a_clear_picture_lies_on_white_and_a_scan_keeps_its_resolution():
    data = saved("PNG", Image.new("RGBA", (300, 200)), dpi=(200, 200))
    (page,) = read_pages(DerenderRequest(data))
    assert page.canvas == Canvas(300, 200, 200)
    assert page.image.getpixel((0, 0)) == (255, 255, 255)


def test_a_size_may_scale_a_page_but_not_stretch_it():
    data = saved("PNG", Image.new("RGB", (300, 200)))
    (page,) = read_pages(DerenderRequest(data, canvas=Canvas(600, 400)))
    assert page.image.size == (600, 400)
    with pytest.raises(InputError, match="different shape"):
        read_pages(DerenderRequest(data, canvas=Canvas(600, 600)))
