"""Language models behind one protocol: OpenAI-compatible servers and local checkpoints."""

from anypage.models.chat import (
    AnswerError,
    Chat,
    Conversation,
    Message,
    NoVisionError,
    PromptForm,
    Reply,
)
from anypage.models.settings import ModelSettings

__all__ = [
    "AnswerError",
    "Chat",
    "Conversation",
    "Message",
    "ModelSettings",
    "NoVisionError",
    "PromptForm",
    "Reply",
    "open_model",
]


def open_model(settings: ModelSettings) -> Chat:
    """The model that `settings` name. Connections and the last checkpoint loaded are reused."""
    if settings.is_local:
        from anypage.models.local import LocalChat

        return LocalChat(settings)
    from anypage.models.served import ServedChat

    return ServedChat(settings)
