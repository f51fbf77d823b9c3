"""Chat through any OpenAI-compatible server."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from multiprocessing.pool import ThreadPool
from typing import Annotated, Any

from msgspec import Meta, Struct

from anypage.core.document import Asset
from anypage.core.errors import ModelError
from anypage.core.pictures import data_uri, encode_image, open_image
from anypage.models.chat import AnswerError, Chat, Conversation, Message, NoVisionError, Reply
from anypage.models.endpoint import Endpoint, RefusalError
from anypage.models.settings import ModelSettings

# Room for a long page after a model's reasoning. Without a cap, some servers stop at 1,024.
_MAX_TOKENS = 16_384
_MAX_PICTURE_SIDE = 2048  # OpenAI scales anything larger down to this
_CAPS = ("max_tokens", "max_completion_tokens")
_TOO_LONG = re.compile(r"context (?:length|size|window)|max_model_len|too many tokens", re.I)
_NO_VISION = re.compile(
    r"(?<![\w:-])(?:image|vision\b)|multi-?modal|content must be a string", re.I
)


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Answer(Struct):
    # `reasoning` and `reasoning_content` are left unread: they are not the answer.
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Answer
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: _Usage | None = None


class ServedChat(Chat):
    """Sends one request for each conversation, since servers disagree about `n`."""

    def __init__(self, settings: ModelSettings) -> None:
        self.name = settings.model
        self.form = settings.prompt_form or "full"
        self._settings = settings
        self._endpoint = Endpoint(settings.base_url, settings.timeout_s, "ANYPAGE_API_KEY")
        self._refused: frozenset[str] = frozenset()  # options that this server is not sent again

    def complete_each(
        self, conversations: Sequence[Conversation], *, seed: int = 0, json: bool = False
    ) -> Iterator[Reply | ModelError]:
        def ask(index: int) -> Reply | ModelError:
            try:
                return self._ask(conversations[index], seed + index, json)
            except ModelError as error:
                return error

        # These threads are daemons, so Ctrl-C does not wait for replies that are on their way.
        with ThreadPool(max(1, min(len(conversations), self._settings.concurrency))) as pool:
            yield from pool.imap(ask, range(len(conversations)))

    def _ask(self, conversation: Conversation, seed: int, json: bool) -> Reply:
        body = {"model": self.name, "messages": [_wire(message) for message in conversation]}
        dropped = self._refused
        while True:
            options = self._options(seed, json, dropped)
            try:
                completion = self._endpoint.post("/chat/completions", body | options, _Completion)
            except RefusalError as error:
                if not (unwelcome := _unwelcome(error, options)):
                    raise self._explained(error, conversation) from None
                dropped |= unwelcome
            else:
                # A cap that was too large for this prompt may suit the next.
                self._refused |= dropped - set(_CAPS) if dropped >= set(_CAPS) else dropped
                return self._reply(completion)

    def _explained(self, error: RefusalError, conversation: Conversation) -> ModelError:
        reason = error.reason.rstrip(".")
        if _TOO_LONG.search(reason):
            return AnswerError(
                f"The request is too long for {self.name}: {reason}; "
                "raise the server's context length, or shorten the input."
            )
        shown = any(message.images for message in conversation)
        if shown and error.status in (400, 404, 422, 500) and _NO_VISION.search(reason):
            return NoVisionError(
                f"{self.name} did not take the picture: {reason}; choose a vision model."
            )
        return error

    def _options(self, seed: int, json: bool, refused: frozenset[str]) -> dict[str, Any]:
        # Ollama reads only the older name; OpenAI's reasoning models refuse it and say so.
        cap = _CAPS["max_tokens" in refused]
        options = {
            cap: self._settings.max_tokens or _MAX_TOKENS,
            "temperature": self._settings.temperature,
            "seed": seed,
            "response_format": {"type": "json_object"} if json else None,
        }
        return {k: v for k, v in options.items() if v is not None and k not in refused}

    def _reply(self, completion: _Completion) -> Reply:
        choice, usage = completion.choices[0], completion.usage or _Usage()
        content = choice.message.content or ""
        if not isinstance(content, str):
            content = "".join(part.text for part in content if part.type == "text")
        if not content and (choice.message.refusal or choice.finish_reason == "content_filter"):
            reason = self._endpoint.redact(choice.message.refusal or "its content filter")
            raise AnswerError(f"{self.name} declined ({reason}); reword the request.")
        counts = usage.prompt_tokens or 0, usage.completion_tokens or 0
        return Reply(content, *counts, cut_off=choice.finish_reason == "length")


def _unwelcome(error: RefusalError, options: dict[str, Any]) -> set[str]:
    """The options to leave out so that the server may take the request after all."""
    if error.status not in (400, 422):
        return set()
    named = {option for option in options if option in error.reason}
    if named == {"max_tokens"} and re.search("unsupported|not supported", error.reason, re.I):
        return named
    if named & set(_CAPS) or (_TOO_LONG.search(error.reason) and options.keys() & _CAPS):
        return set(_CAPS)  # without a cap, a server allows whatever its context has left
    return named


def _wire(message: Message) -> dict[str, Any]:
    if not message.images:
        return {"role": message.role, "content": message.text}
    content = [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "image_url", "image_url": {"url": _picture_url(part)}}
        for part in message.parts
    ]
    return {"role": message.role, "content": content}


@lru_cache(maxsize=16)
def _picture_url(picture: Asset) -> str:
    """PNG or JPEG in base64: all that every server reads."""
    small = max(picture.width, picture.height) <= _MAX_PICTURE_SIDE
    if small and picture.mime in ("image/png", "image/jpeg"):
        return data_uri(picture)
    image = open_image(picture.data)
    image.thumbnail((_MAX_PICTURE_SIDE, _MAX_PICTURE_SIDE))
    return data_uri(encode_image(image, lossy=picture.mime != "image/png"))
