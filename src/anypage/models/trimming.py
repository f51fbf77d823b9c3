"""Noticing that a server cut a prompt down to its context, as Ollama does without saying so."""

import re

from anypage.models.chat import Conversation

# Tokenizers split text into such pieces first, so a text has at least as many tokens.
_PIECE = re.compile(r" ?[^\w\s]+(?![^\W\d_])|[^\w\s]*[^\W\d_]+|\d{1,3}")
_SLACK = 0.9  # for the few tokenizers that join some pieces
_SMALLEST_CONTEXT = 1024  # a lower count is of the uncached part only, or is made up
_USUAL_CHARS_PER_TOKEN = 4


def was_trimmed(conversation: Conversation, prompt_tokens: int) -> bool:
    """Whether the server counted too few tokens to have kept the rules and the last turn whole.

    Ollama drops earlier turns first, which does no harm: the last one always states the request.
    """
    if prompt_tokens < _SMALLEST_CONTEXT:
        return False
    needed = [m for m in conversation[:-1] if m.role == "system"] + [conversation[-1]]
    text = " ".join(part for message in needed for part in message.parts if isinstance(part, str))
    # A prompt that was cut fills its context, whose size is a power of two, to within a token.
    fills_context = 1 in (prompt_tokens.bit_count(), (prompt_tokens + 1).bit_count())
    if fills_context and len(text) > _USUAL_CHARS_PER_TOKEN * prompt_tokens:
        return True
    return prompt_tokens < _SLACK * len(_PIECE.findall(text))
