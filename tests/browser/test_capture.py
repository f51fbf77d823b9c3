import io

import pytest
from PIL import Image

from anypage.browser import screenshots
from anypage.core.canvas import Canvas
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
