"""Posting to an OpenAI-compatible server, without letting keys stray."""

import os
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl, urlsplit

import msgspec
import openai

from anypage.core.errors import InputError, ModelError

T = TypeVar("T")
_OPENAI = "https://api.openai.com/v1"
_ADVICE = {
    402: "add credit to the account, or lower --max-tokens",
    403: "check that the key may use this model",
    404: "check the model's name, and that the base URL ends as the server wants (usually /v1)",
    413: "shorten the input, or raise the account's limits",
    429: "wait, lower --concurrency, or check the account's quota",
    502: "the model's provider is down; wait, or choose another model",
    503: "the server is busy or loading; wait, or lower --concurrency",
} | dict.fromkeys((301, 302, 303, 307, 308), "redirects are not followed, so give its own address")


class Variables(NamedTuple):
    """The environment variables that hold a server's address and its key."""

    base_url: str
    key: str


class Failure(msgspec.Struct):
    """An error within an answer whose status is 200, as OpenRouter reports a provider's."""

    message: str = ""
    code: int | str | None = None


class _Envelope(msgspec.Struct):
    error: Failure | str | None = None


class RefusalError(ModelError):
    """The server answered with an error status. `reason` is its own message."""

    def __init__(self, message: str, status: int = 0, reason: str = "") -> None:
        super().__init__(message)
        self.status, self.reason = status, reason


class Endpoint:
    """One server. Its client retries 408, 409, 429 and 5xx, and honours Retry-After."""

    def __init__(self, base_url: str | None, timeout_s: float, variables: Variables) -> None:
        home = os.environ.get("OPENAI_BASE_URL") or _OPENAI
        try:
            url = urlsplit(base_url or home)
            #: The server's address without any password or query.
            self.address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"
            is_home = _origin(base_url or home) == _origin(home)
            key, self._key_advice = _key(base_url, is_home, variables)
        except ValueError as error:
            raise InputError("The base URL is not a valid address; check its port.") from error
        if not key and self.address == _OPENAI:
            raise InputError(
                f"No key for OpenAI: set OPENAI_API_KEY. {variables.key} goes only to a server "
                f"named by --base-url or {variables.base_url} (Ollama: http://localhost:11434/v1). "
                "For a checkpoint, use --model hf:ID."
            )
        if not (key.isascii() and key.isprintable()):
            raise InputError("The API key holds characters that no key has; set it again.")
        # The client adds these to every request, and they may hold keys.
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        custom = {
            n.strip(): v.strip() for n, colon, v in (s.partition(":") for s in lines) if colon
        }
        withheld = () if is_home else ("OpenAI-Organization", "OpenAI-Project", *custom)
        query = tuple(parse_qsl(url.query))
        secrets = (key, url.password, *custom.values(), *(value for _, value in query))
        self._secrets = [secret for secret in secrets if secret and len(secret) > 3]
        self._timeout_s = timeout_s
        self._client = _client(url._replace(query="").geturl(), query, key, timeout_s, withheld)

    def post(self, path: str, body: dict[str, Any], shape: type[T]) -> T:
        """The server's JSON answer as `shape`, or a ModelError that names the cause."""
        try:
            # A redirect would take the request, and all headers but one, to some other host.
            options: openai.RequestOptions = {"follow_redirects": False}
            data = self._client.post(path, body=body, cast_to=bytes, options=options)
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
            said = error.body
            if isinstance(said, dict):
                said = said.get("message") or said.get("detail") or said
            raise self.refusal(Failure(str(said or ""), error.status_code)) from None
        try:
            if failure := msgspec.json.decode(data, type=_Envelope).error:
                raise self.refusal(Failure(failure) if isinstance(failure, str) else failure)
            return msgspec.json.decode(data, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError):
            said = self.redact(data[:2000].decode(errors="replace"))
            raise ModelError(
                f"{self.address} did not answer as an OpenAI-compatible server: {said!r}; "
                "check --base-url."
            ) from None

    def refusal(self, failure: Failure) -> RefusalError:
        """The error to raise for a failure that the server reported."""
        status = int(str(failure.code)) if str(failure.code).isdecimal() else 0
        reason = self.redact(failure.message or "no reason given")
        advice = self._key_advice if status == 401 else _ADVICE.get(status, "see the server's log")
        said = f"answered {status}" if status else "reported an error"
        return RefusalError(
            f"{self.address} {said}: {reason.rstrip('.')}; {advice}.", status, reason
        )

    def redact(self, text: str) -> str:
        """A server's words, shortened and without any secret that it echoed."""
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return " ".join(text.split())[:400]


def _origin(address: str) -> tuple[str, str | None, int]:
    url = urlsplit(address)
    return url.scheme, url.hostname, url.port or (443 if url.scheme == "https" else 80)


def _key(base_url: str | None, is_home: bool, variables: Variables) -> tuple[str, str]:
    """The key that is meant for a server, if any, and what to do if the server wants another.

    OpenAI's goes to the server that its client is set up for. Ours goes to a server that the user
    named, unless its companion variable ties it to a different one.
    """
    theirs, ours = (os.environ.get(name, "").strip() for name in ("OPENAI_API_KEY", variables.key))
    if not base_url or (is_home and theirs):
        return theirs, "set OPENAI_API_KEY to a valid key"
    if ours and _origin(os.environ.get(variables.base_url) or base_url) != _origin(base_url):
        return "", f"{variables.key} belongs to the server in {variables.base_url}; set both anew"
    return ours, f"set {variables.key} to a valid key"


@lru_cache(maxsize=8)
def _client(
    url: str,
    query: tuple[tuple[str, str], ...],
    key: str,
    timeout_s: float,
    withheld: tuple[str, ...],
) -> openai.OpenAI:
    key = key or "none"  # the client insists on a key; local servers ignore it
    headers: dict[str, Any] = {n: openai.omit for n in withheld if n.lower() != "authorization"}
    return openai.OpenAI(
        base_url=url,
        api_key=key,
        default_headers=headers | {"Authorization": f"Bearer {key}"} if withheld else None,
        default_query=dict(query),
        timeout=openai.Timeout(timeout_s, connect=min(timeout_s, 10.0)),
    )
