"""Posting to an OpenAI-compatible server, without letting keys stray."""

import os
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlsplit

import msgspec
import openai

from anypage.core.errors import InputError, ModelError

T = TypeVar("T")
_OPENAI = "https://api.openai.com/v1"
_ADVICE = {
    401: "set {key} to a valid key",
    403: "check that the key in {key} may use this model",
    404: "check the model's name, and that the base URL ends as the server wants (usually /v1)",
    429: "wait, lower --concurrency, or check the account's quota",
    503: "the server is busy or loading; wait, or lower --concurrency",
}


class RefusalError(ModelError):
    """The server answered with an error status. `reason` is its own message."""

    def __init__(self, message: str, status: int = 0, reason: str = "") -> None:
        super().__init__(message)
        self.status, self.reason = status, reason


class Endpoint:
    """One server. Its client retries 408, 409, 429 and 5xx, and honours Retry-After."""

    def __init__(self, base_url: str | None, timeout_s: float, key_variable: str) -> None:
        home = os.environ.get("OPENAI_BASE_URL") or _OPENAI
        try:
            url = urlsplit(base_url or home)
            #: The server's address without any password or query.
            self.address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"
            _ = url.port
        except ValueError as error:
            raise InputError("The base URL is not a valid address; check its port.") from error
        # OpenAI's key and account go only to the server that they were set up for.
        own = self.address == home.rstrip("/") or not base_url
        key = os.environ.get(key_variable) or (os.environ.get("OPENAI_API_KEY", "") if own else "")
        key = key.strip()
        if not key and self.address == _OPENAI:
            raise InputError(
                "No key for OpenAI: set OPENAI_API_KEY, or name another server with --base-url "
                "(Ollama: http://localhost:11434/v1), or a checkpoint with --model hf:ID."
            )
        if not (key.isascii() and key.isprintable()):
            raise InputError("The API key holds characters that no key has; set it again.")
        query = tuple(parse_qsl(url.query))
        secrets = (key, url.password, *(value for _, value in query))
        self._secrets = [secret for secret in secrets if secret and len(secret) > 3]
        self._timeout_s, self._key_variable = timeout_s, key_variable
        self._client = _client(url._replace(query="").geturl(), query, key, timeout_s, own)

    def post(self, path: str, body: dict[str, Any], shape: type[T]) -> T:
        """The server's JSON answer as `shape`, or a ModelError that names the cause."""
        try:
            data = self._client.post(path, body=body, cast_to=bytes)
        except openai.APITimeoutError:
            raise ModelError(
                f"{self.address} gave no answer within {self._timeout_s:g} s; raise --timeout."
            ) from None
        except openai.APIConnectionError as error:
            raise ModelError(
                f"Cannot reach {self.address} ({self.redact(str(error.__cause__ or error))}); "
                "start the server or check --base-url."
            ) from None
        except openai.APIStatusError as error:
            status, said = error.status_code, error.body
            if isinstance(said, dict):
                said = said.get("message") or said.get("detail") or said
            reason = self.redact(str(said or "no reason given"))
            advice = _ADVICE.get(status, "see the server's log").format(key=self._key_variable)
            message = f"{self.address} answered {status}: {reason.rstrip('.')}; {advice}."
            raise RefusalError(message, status, reason) from None
        try:
            return msgspec.json.decode(data, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError):
            said = self.redact(data[:2000].decode(errors="replace"))
            raise ModelError(
                f"{self.address} did not answer as an OpenAI-compatible server: {said!r}; "
                "check --base-url."
            ) from None

    def redact(self, text: str) -> str:
        """A server's words, shortened and without any secret that it echoed."""
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return " ".join(text.split())[:400]


@lru_cache(maxsize=8)
def _client(
    url: str, query: tuple[tuple[str, str], ...], key: str, timeout_s: float, own: bool
) -> openai.OpenAI:
    account: dict[str, Any] = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
    return openai.OpenAI(
        base_url=url,
        api_key=key or "none",  # the client insists on a key; local servers ignore it
        default_headers=None if own else account,
        default_query=dict(query),
        timeout=openai.Timeout(timeout_s, connect=min(timeout_s, 10.0)),
    )
