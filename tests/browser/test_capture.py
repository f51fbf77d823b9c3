import io

import pytest
from PIL import Image

from anypage.browser import screenshots
from anypage.core.canvas import Canvas
from anypage.core.layout import Box
from anypage.core.pictures import encode_image
from anypage.dialect import parse


@pytest.mark.parametrize("scale", [0.25, 0.5, 0.7, 1.5])
def test_a_fractional_scale_does_not_repeat_the_first_row_or_column(scale):
    css = "margin:0;height:383px;background:blue;border:solid red;border-width:20px 0 0 20px"
    page = parse(f'<body style="{css}">', Canvas(601, 403))
    shot = Image.open(io.BytesIO(next(screenshots([page], scale=scale)))).convert("RGB")
    width, height = shot.size
    assert shot.size == (pytest.approx(601 * scale, abs=1), pytest.approx(403 * scale, abs=1))
    edges = [(width - 1, height // 2), (width // 2, height - 1)]
    assert [shot.getpixel(point) for point in edges] == [(0, 0, 255)] * 2


def test_a_region_of_the_full_page_may_lie_past_the_canvas():
    page = parse(
        '<body style="margin:0;border-bottom:50px solid red;height:300px">', Canvas(99, 99)
    )
    [png] = screenshots([page], full_page=True, regions=[Box(0, 290, 40, 20)])
    shot = Image.open(io.BytesIO(png)).convert("RGB")
    assert [shot.getpixel((5, y)) for y in (9, 10)] == [(255, 255, 255), (255, 0, 0)]


def test_pictures_still_show_after_their_pixels_were_dropped():
    photo = encode_image(Image.effect_noise((200, 200), 60).convert("RGB"))
    html = '<body style="background:url(p)"><img src="p" decoding="async" loading="lazy" width=900>'
    page = parse(html, Canvas(2500, 2500), assets={"p": photo})
    shots = set(screenshots([page] * 12))  # more than a sweep's worth of pixels
    assert len(shots) == 1
    assert len(Image.open(io.BytesIO(shots.pop())).crop((0, 2000, 200, 2200)).getcolors(999)) > 99
