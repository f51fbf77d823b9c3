import io

import pytest
from PIL import Image

from anypage.browser.vectors import rasterise
from anypage.core.errors import InputError
from anypage.core.pictures import read_picture

LEFT_HALF = '<rect width="20" height="10" fill="red"/>'


def drawing(attributes, shapes=LEFT_HALF):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{shapes}</svg>'
    return read_picture(svg.encode())


@pytest.mark.parametrize(
    "attributes",
    [
        'width="40" height="10"',
        'viewBox="0 0 40 10"',
        'width="100%" height="100%" viewBox="0 0 40 10"',
        'width="4cm" height="1cm" viewBox="0 0 40 10"',
    ],
)
@pytest.mark.parametrize("longest", [20, 400])
def test_a_drawing_fills_a_picture_of_its_own_shape_and_stays_clear_elsewhere(attributes, longest):
    image = Image.open(io.BytesIO(rasterise(drawing(attributes), longest).data))
    assert image.size == (longest, longest // 4)
    assert image.getbbox() == (0, 0, longest // 2, longest // 4)
    assert image.getpixel((1, 1)) == (255, 0, 0, 255)


def test_a_vast_drawing_is_refused():
    with pytest.raises(InputError):
        rasterise(drawing('viewBox="0 0 900000 900000"'))
