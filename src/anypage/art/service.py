"""Pictures from an OpenAI-compatible images API."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from anypage.art.source import GeneratingSource, Wanted
from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import open_image
from anypage.models.endpoint import Endpoint, RefusalError, Variables

if TYPE_CHECKING:
    from PIL.Image import Image

_TIMEOUT_S = 300.0
_CONCURRENCY = 4
_VARIABLES = Variables("ANYPAGE_IMAGE_BASE_URL", "ANYPAGE_IMAGE_API_KEY")


class _Picture(Struct):
    b64_json: bytes | None = None


class _Pictures(Struct):
    data: Annotated[list[_Picture], Meta(min_length=1)]


class ServiceSource(GeneratingSource):
    """Asks OpenAI, or the server at `ANYPAGE_IMAGE_BASE_URL`. Only alt texts are sent."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._endpoint = Endpoint(os.environ.get(_VARIABLES.base_url), _TIMEOUT_S, _VARIABLES)
        # GPT image models always answer in base64, and refuse to be asked to.
        self._refused = {"response_format"} if "gpt-image" in model else set[str]()
        self.identity = f"openai:{model}@{self._endpoint.address}"

    def paint(self, wanted: Sequence[Wanted]) -> Iterator["Image"]:
        with ThreadPoolExecutor(_CONCURRENCY) as pool:
            yield from pool.map(self._paint, wanted)

    def _paint(self, wanted: Wanted) -> "Image":
        asked = {"size": _size(wanted), "response_format": "b64_json"}
        while True:
            options = {name: value for name, value in asked.items() if name not in self._refused}
            body = {"model": self._model, "prompt": wanted.alt, **options}
            try:
                picture = self._endpoint.post("/images/generations", body, _Pictures).data[0]
                break
            except RefusalError as error:
                refused = {name for name in options if name in error.reason}
                if error.status != 400 or not refused:
                    raise
                self._refused |= refused
        try:
            return open_image(picture.b64_json or b"")
        except InputError as error:
            raise ModelError(
                f"{self._model} sent no picture in base64, and links are not followed; "
                "choose another image model."
            ) from error


def _size(wanted: Wanted) -> str:
    """The nearest of the three sizes that GPT image models offer."""
    ratio = wanted.width / wanted.height
    return "1536x1024" if ratio > 1.22 else "1024x1536" if ratio < 1 / 1.22 else "1024x1024"
