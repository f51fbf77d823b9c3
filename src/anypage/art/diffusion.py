"""Pictures from a diffusers text-to-image pipeline, such as the paper's FLUX.1-dev."""

import math
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from anypage.art.source import GeneratingSource, Wanted
from anypage.core.errors import ModelError
from anypage.models.checkpoints import best_device, brief, locate, prepare_hub, revision

if TYPE_CHECKING:
    from PIL.Image import Image

_MULTIPLE = 16  # Flux rounds any other size down
_WIDEST = 3.0  # pipelines repeat their subject along anything thinner
_LOCK = threading.Lock()  # a pipeline's scheduler holds the state of one run


class DiffusionSource(GeneratingSource):
    """Paints at the area that the pipeline was trained on, with its own default steps."""

    def __init__(self, model: str) -> None:
        prepare_hub("diffusers", "diffusers")
        self._model = locate(model)
        self.identity = f"diffusers:{self._model}@{revision(self._model)}"

    def paint(self, wanted: Sequence[Wanted]) -> Iterator["Image"]:
        for one in wanted:
            try:
                with _LOCK:
                    image = _paint(_pipeline(self._model, self.identity), one)
            except (OSError, ValueError, ImportError, RuntimeError) as error:
                raise ModelError(
                    f"{self._model} could not paint: {brief(error)}; check that it is a "
                    "text-to-image pipeline and fits in memory."
                ) from error
            yield image


def _paint(pipeline: Any, wanted: Wanted) -> "Image":
    import torch

    latent = getattr(pipeline, "default_sample_size", None) or pipeline.unet.config.sample_size
    side = latent * pipeline.vae_scale_factor
    stretch = math.sqrt(min(max(wanted.width / wanted.height, 1 / _WIDEST), _WIDEST))
    width, height = (_MULTIPLE * math.ceil(side * k / _MULTIPLE) for k in (stretch, 1 / stretch))
    generator = torch.Generator().manual_seed(wanted.seed)
    image: Image = pipeline(wanted.alt, width=width, height=height, generator=generator).images[0]
    return image


@lru_cache(maxsize=1)
def _pipeline(model: str, identity: str) -> Any:
    from diffusers import AutoPipelineForText2Image

    device, dtype = best_device()
    pipeline = AutoPipelineForText2Image.from_pretrained(model, dtype=dtype)
    pipeline.set_progress_bar_config(disable=True)
    return pipeline.to(device)
