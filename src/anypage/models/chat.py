"""The one protocol that every transport speaks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from anypage.core.document import Asset
from anypage.core.errors import ModelError
from anypage.core.requests import Task

IMAGE_MARKER = "<image>"
#: `full` spells out the rules for a general model; `bare` is the JSON that tuned models learn.
PromptForm = Literal["full", "bare"]


class Message(Struct, frozen=True):
    """One turn of a conversation: texts and raster pictures, in order."""

    role: Literal["system", "user", "assistant"]
    parts: tuple[str | Asset, ...]

    @property
    def text(self) -> str:
        """The turn as trainers store it, with an `<image>` marker for each picture."""
        return "".join(part if isinstance(part, str) else IMAGE_MARKER for part in self.parts)

    @property
    def images(self) -> list[Asset]:
        """The pictures, in the order of their markers."""
        return [part for part in self.parts if isinstance(part, Asset)]


Conversation = Sequence[Message]


class Reply(Struct, frozen=True):
    """What a model answered. A count is 0 where the server gave none."""

    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cut_off: bool = False  # stopped by a token limit; some proxies do not say so


class AnswerError(ModelError):
    """The server works, but the model could not answer this request, or answered uselessly."""


class NoVisionError(ModelError):
    """The model was shown a picture and reads only text."""


class Chat(ABC):
    """A language model. `name` is safe to print and store."""

    name: str
    form: PromptForm
    tasks: tuple[Task, ...] = ()  # all that a tuned checkpoint was trained on, if it says

    @abstractmethod
    def complete_each(
        self, conversations: Sequence[Conversation], *, seed: int = 0, json: bool = False
    ) -> Iterator[Reply | ModelError]:
        """Answer the conversations together, in order; one that fails yields its error.

        Equal conversations get independent samples. `json` asks for a JSON object, which a model
        is free to ignore.
        """

    def complete(
        self, conversations: Sequence[Conversation], *, seed: int = 0, json: bool = False
    ) -> list[Reply]:
        """As `complete_each`, raising the first failure."""
        replies = []
        for outcome in self.complete_each(conversations, seed=seed, json=json):
            if isinstance(outcome, ModelError):
                raise outcome
            replies.append(outcome)
        return replies
