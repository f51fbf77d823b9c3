"""Pictures from an OpenAI-compatible images API."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from anypage.art.source import GeneratingSource, Wanted
from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import open_image
from anypage.models.endpoint import Endpoint, RefusalError

if TYPE_CHECKING:
    from PIL.Image import Image

_TIMEOUT_S = 300.0
_CONCURRENCY = 4


class _Picture(Struct):
    b64_json: bytes | None = None


class _Pictures(Struct):
    data: Annotated[list[_Picture], Meta(min_length=1)]


class ServiceSource(GeneratingSource):
    """Asks OpenAI, or the server at `ANYPAGE_IMAGE_BASE_URL`. Only alt texts are sent."""

    def __init__(self, model: str) -> None:
        self._model = model
        base_url = os.environ.get("ANYPAGE_IMAGE_BASE_URL")
        self._endpoint = Endpoint(base_url, _TIMEOUT_S, "ANYPAGE_IMAGE_API_KEY")
        self.identity = f"openai:{model}@{self._endpoint.address}"

    def paint(self, wanted: Sequence[Wanted]) -> Iterator["Image"]:
        with ThreadPoolExecutor(_CONCURRENCY) as pool:
            yield from pool.map(self._paint, wanted)

    def _paint(self, wanted: Wanted) -> "Image":
        body = {"model": self._model, "prompt": wanted.alt, "size": _size(wanted)}
        body["response_format"] = "b64_json"
        while True:
            try:
                picture = self._endpoint.post("/images/generations", body, _Pictures).data[0]
                break
            except RefusalError as error:
                # GPT image models always answer in base64, and refuse to be asked to.
                refused = {"response_format", "size"} & {k for k in body if k in error.reason}
                if error.status != 400 or not refused:
                    raise
                body = {key: value for key, value in body.items() if key not in refused}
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
