"""Which model to use, and how."""

import os
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from anypage.core.errors import InputError
from anypage.models.chat import PromptForm

LOCAL_PREFIX = "hf:"


class ModelSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Settings of the model engine. They hold no key: the transport reads that itself."""

    model: str  # a name on a server, or hf:ID_OR_FOLDER
    base_url: str | None = None
    mode: Literal["html", "outline"] = "html"
    best_of: Annotated[int, Meta(ge=1, le=32)] = 1
    fit: bool = True
    prompt_form: PromptForm | None = None  # None: what the checkpoint states, else full
    retries: Annotated[int, Meta(ge=0, le=10)] = 2  # times that faults go back to the model
    max_tokens: Annotated[int, Meta(ge=1)] | None = None  # None: the transport's own cap
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None  # None: the model's default
    concurrency: Annotated[int, Meta(ge=1, le=512)] = 8  # requests in flight, or the hf: batch
    timeout_s: Annotated[float, Meta(gt=0)] = 600.0

    def __post_init__(self) -> None:
        if self.model == LOCAL_PREFIX:
            raise InputError("--model hf: names no checkpoint; write hf:ID or hf:FOLDER.")
        if self.base_url and not self.base_url.lower().startswith(("http://", "https://")):
            raise InputError(
                "--base-url must start with http:// or https://, as in http://localhost:11434/v1."
            )

    def __repr__(self) -> str:
        # A base URL may hold a password or a key.
        return f"ModelSettings({self.model!r}, mode={self.mode!r}, best_of={self.best_of})"

    @property
    def checkpoint(self) -> str | None:
        """The Hugging Face id or folder, if the model runs in this process."""
        return self.model.removeprefix(LOCAL_PREFIX) if self.is_local else None

    @property
    def is_local(self) -> bool:
        """Whether the model is an `hf:` checkpoint."""
        return self.model.startswith(LOCAL_PREFIX)

    @classmethod
    def resolve(cls, **flags: object) -> "ModelSettings | None":
        """Settings from the flags that are not None, then from `ANYPAGE_<FIELD>` variables.

        None means that no model is named; an empty `model` overrides `ANYPAGE_MODEL`.
        """
        given = {name: value for name, value in flags.items() if value is not None}
        variables = {name: os.environ.get(f"ANYPAGE_{name.upper()}") for name in cls.__match_args__}
        values = {name: value for name, value in variables.items() if value} | given
        if not values.get("model"):
            if stray := [name for name in ("base_url", "mode") if given.get(name)]:
                raise InputError(f"{_flag(stray[0])} needs a model; add --model NAME.")
            return None
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            reason, _, field = str(error).partition(" - at `$.")
            field = field.rstrip("`")
            where = _flag(field) if field in given else f"ANYPAGE_{field.upper()}"
            raise InputError(
                f"{where if field else 'A model setting'} is not valid: {reason}; see --help."
            ) from error


def _flag(field: str) -> str:
    return "--" + field.removesuffix("_s").replace("_", "-")
