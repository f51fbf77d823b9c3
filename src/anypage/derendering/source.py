"""A page taken apart: its live text, and its pixels without that text."""

from collections.abc import Callable

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from anypage.core.colors import contrast
from anypage.core.layout import Box
from anypage.derendering.frames import Array, commonest, distance, grown, holds, window
from anypage.derendering.lettering import Line, color_gap

_ENLARGEMENT = 1.4  # type too small to be sound is enlarged by at most this much


class Source(Struct, frozen=True):
    """`plate` is `page` without `lines`. `sharp` draws it larger, to cut pictures from."""

    page: Array
    lines: list[Line]
    plate: Array
    sharp: Callable[[], Array]
    unread: list[Box]  # lettering that stays in the pictures
    substitutions: list[str]
    noise: int
    origin: str  # of the text, for the record

    def with_drawn(self, places: list[Box]) -> "Source":
        """This source with the lines in some places put back on its plate."""
        back = [line for line in self.lines if any(holds(b, line.core, 1) for b in places)]
        mask = np.zeros(self.page.shape[:2], np.uint8)
        for line in back:
            mask[window(line.core, mask.shape, 0.3 * line.style.size)] = 1
        lines = [line for line in self.lines if line not in back]
        for line in lines:
            mask[window(line.core, mask.shape, 0.1 * line.style.size)] = 0
        changed = self.repainted(cv2.copyTo(self.page, mask, self.plate.copy()))
        return replace(changed, lines=lines, unread=self.unread + places)

    def repainted(self, plate: Array) -> "Source":
        """This source with another plate, whose changes the sharp one also gets."""

        def sharp() -> Array:
            image = self.sharp()
            size = image.shape[1::-1]
            changed = grown(distance(self.plate, plate) > 0, 1).view(np.uint8)
            merged: Array = cv2.copyTo(
                cv2.resize(plate, size), cv2.resize(changed, size), image.copy()
            )
            return merged

        return replace(self, plate=plate, sharp=sharp)


def legible(line: Line, ground: Array, smallest_px: float) -> bool:
    """Whether a line would be sound as live text. Watermarks and microprint stay pictures."""
    color, behind = line.style.color, commonest(ground)
    visible = contrast(color, behind) > 1.3 or color_gap(color, behind) > 80
    return visible and line.style.size * _ENLARGEMENT >= smallest_px
