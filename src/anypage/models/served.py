"""Chat through any OpenAI-compatible server."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from multiprocessing.pool import ThreadPool
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from anypage.core.document import Asset
from anypage.core.errors import ModelError
from anypage.core.pictures import data_uri, encode_image, open_image
from anypage.models.chat import AnswerError, Chat, Conversation, Message, NoVisionError, Reply
from anypage.models.endpoint import Endpoint, Failure, RefusalError, Variables
from anypage.models.settings import ModelSettings
from anypage.models.trimming import was_trimmed

# Room for a long page after a model's reasoning. Without a cap, some servers stop at 1,024.
_MAX_TOKENS = 16_384
_MAX_PICTURE_SIDE = 2048  # OpenAI scales anything larger down to this
# Anthropic allows a picture 5 MB and Groq a request 4 MB, both counted in base64.
_MAX_PICTURE_BYTES = 2_500_000
_FEWEST_TOKENS = 512  # with less room than this, no page would be finished
_VARIABLES = Variables("ANYPAGE_BASE_URL", "ANYPAGE_API_KEY")
_AFFORDABLE = re.compile(r"can only afford (\d+)")  # OpenRouter's 402
_ALLOWANCE = re.compile(r"Limit (\d+), Requested ~?(\d+)")  # Groq's 413 and OpenAI's 429
_TOO_LARGE = re.compile(r"exceed|too (?:large|big)|\d ?MB\b", re.I)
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
    message: _Answer = field(default_factory=_Answer)
    finish_reason: str | None = None
    error: Failure | None = None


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
        self._endpoint = Endpoint(settings.base_url, settings.timeout_s, _VARIABLES)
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
        dropped, cap = self._refused, self._settings.max_tokens or _MAX_TOKENS
        while True:
            options = self._options(seed, json, cap, dropped)
            try:
                completion = self._endpoint.post("/chat/completions", body | options, _Completion)
            except RefusalError as error:
                if lower := _allowed_cap(error, cap):
                    cap = lower
                elif unwelcome := _unwelcome(error, options):
                    dropped |= unwelcome
                else:
                    raise self._explained(error, conversation) from None
            else:
                # A cap that was too large for this prompt may suit the next.
                self._refused |= dropped - set(_CAPS) if dropped >= set(_CAPS) else dropped
                return self._reply(completion, conversation)

    def _explained(self, error: RefusalError, conversation: Conversation) -> ModelError:
        reason = error.reason.rstrip(".")
        if _TOO_LONG.search(reason):
            return AnswerError(
                f"The request is too long for {self.name}: {reason}; "
                "raise the server's context length, or shorten the input."
            )
        shown = any(message.images for message in conversation)
        if shown and error.status in (400, 404, 422, 500) and _NO_VISION.search(reason):
            if _TOO_LARGE.search(reason):
                return AnswerError(f"A picture is too large for {self.name}: {reason}; shrink it.")
            return NoVisionError(
                f"{self.name} did not take the picture: {reason}; choose a vision model."
            )
        return error

    def _options(self, seed: int, json: bool, cap: int, refused: frozenset[str]) -> dict[str, Any]:
        # Ollama reads only the older name; OpenAI's reasoning models refuse it and say so.
        options = {
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": cap,
            "temperature": self._settings.temperature,
            "seed": seed,
            "response_format": {"type": "json_object"} if json else None,
        }
        return {k: v for k, v in options.items() if v is not None and k not in refused}

    def _reply(self, completion: _Completion, conversation: Conversation) -> Reply:
        choice, usage = completion.choices[0], completion.usage or _Usage()
        if choice.error or choice.finish_reason == "error":
            raise self._endpoint.refusal(choice.error or Failure("the reply broke off"))
        if was_trimmed(conversation, usage.prompt_tokens or 0):
            raise AnswerError(
                f"The server trimmed the prompt to {usage.prompt_tokens:,} tokens, so {self.name} "
                "did not see the whole request; raise the server's context length (Ollama: "
                "OLLAMA_CONTEXT_LENGTH=16384), or shorten the input."
            )
        content = choice.message.content or ""
        if not isinstance(content, str):
            content = "".join(part.text for part in content if part.type == "text")
        if not content and (choice.message.refusal or choice.finish_reason == "content_filter"):
            reason = self._endpoint.redact(choice.message.refusal or "its content filter")
            raise AnswerError(f"{self.name} declined ({reason}); reword the request.")
        counts = usage.prompt_tokens or 0, usage.completion_tokens or 0
        return Reply(content, *counts, cut_off=choice.finish_reason == "length")


def _allowed_cap(error: RefusalError, cap: int) -> int:
    """A lower cap that fits what a server says is left of a credit or allowance; 0 if none does.

    Such servers count the whole cap in advance, and the model's own maximum if none is sent.
    """
    room = 0
    if found := _AFFORDABLE.search(error.reason):
        room = int(found[1])
    elif found := _ALLOWANCE.search(error.reason):
        room = cap - (int(found[2]) - int(found[1]))
    # A tenth is kept back, since their count of the prompt is an estimate.
    return room * 9 // 10 if _FEWEST_TOKENS <= room < cap else 0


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
    """PNG or JPEG in base64: all that every server reads, at a size that every server takes."""
    from PIL import Image

    small = max(picture.width, picture.height) <= _MAX_PICTURE_SIDE
    if not small or picture.mime not in ("image/png", "image/jpeg"):
        image = open_image(picture.data)
        image.thumbnail((_MAX_PICTURE_SIDE, _MAX_PICTURE_SIDE))
        picture = encode_image(image, lossy=picture.mime != "image/png")
    while len(picture.data) > _MAX_PICTURE_BYTES:
        image = open_image(picture.data).convert("RGBA")
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
        if picture.mime == "image/jpeg":
            image.thumbnail((max(image.size) * 4 // 5,) * 2)
        picture = encode_image(image, lossy=True)
    return data_uri(picture)
