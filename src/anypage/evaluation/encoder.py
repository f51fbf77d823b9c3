"""Design2Code's CLIP score: how alike two pages look once their text is painted out."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from anypage.core.errors import ModelError
from anypage.core.extras import require
from anypage.evaluation.blocks import InkedText
from anypage.evaluation.metrics import CLIP_MODEL
from anypage.models.checkpoints import locate, prepare_hub

_INPAINT_RADIUS = 3


class Encoder:
    """An image model from the Hugging Face hub or a folder.

    `metric` is "clip" for the paper's encoder only; any other is reported under its own name.
    """

    def __init__(self, name: str = CLIP_MODEL) -> None:
        require("eval", "cv2")
        prepare_hub("hf")
        from transformers import AutoImageProcessor, AutoModel

        self.metric = "clip" if name == CLIP_MODEL else f"similarity:{Path(name).name}"
        source = locate(name)
        try:
            self._processor = AutoImageProcessor.from_pretrained(source)
            self._model = AutoModel.from_pretrained(source).eval()
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise ModelError(
                f"Cannot load the image encoder {name} ({reason}); give --clip a model's folder."
            ) from error

    def similarity(self, first: Image.Image, second: Image.Image) -> float:
        """The cosine of two pictures' embeddings, neither clamped nor rescaled."""
        import torch

        squares = [
            image.resize((min(image.size),) * 2, Image.Resampling.LANCZOS)
            for image in (first, second)
        ]
        pixels = self._processor(images=squares, return_tensors="pt")["pixel_values"]
        embed: Any = getattr(self._model, "get_image_features", self._model)
        with torch.inference_mode():
            one, other = embed(pixel_values=pixels).pooler_output.flatten(1)
        return float(torch.cosine_similarity(one, other, dim=0))


def without_text(image: Image.Image, blocks: Iterable[InkedText]) -> Image.Image:
    """An RGB picture with the blocks' boxes filled in from their surroundings."""
    import cv2

    mask = np.zeros((image.height, image.width), np.uint8)
    for block in blocks:
        x, w = (int(share * image.width) for share in (block.box.x, block.box.w))
        y, h = (int(share * image.height) for share in (block.box.y, block.box.h))
        mask[y : y + h, x : x + w] = 255
    if not mask.any():
        return image
    return Image.fromarray(cv2.inpaint(np.asarray(image), mask, _INPAINT_RADIUS, cv2.INPAINT_TELEA))
