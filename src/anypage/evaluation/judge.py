"""A vision model's ratings: OpenCOLE's five questions in our own words, and Intention."""

from collections.abc import Sequence
from importlib.resources import files

from anypage.core.document import Asset
from anypage.core.errors import ModelError
from anypage.evaluation.metrics import Scores
from anypage.models import AnswerError, Chat, Conversation, Message
from anypage.prompts import read_json

_DESIGN = ("layout", "image", "typography", "content", "innovation")
_TRIES = 3
_MARKS = {str(mark) for mark in range(1, 11)}


def judge(chat: Chat, pictures: Sequence[Asset], intentions: Sequence[str]) -> list[Scores]:
    """The five design scores of each picture, and Intention where its intention is not empty.

    The two are asked apart, because the design is to be rated from the picture alone.
    """
    rubric = _rubric("judge_design")
    scores = _ask(chat, [[rubric, Message("user", (picture,))] for picture in pictures], _DESIGN)
    rubric = _rubric("judge_intention")
    asked = {
        index: [rubric, Message("user", (f"Intention: {intention}\n", pictures[index]))]
        for index, intention in enumerate(intentions)
        if intention
    }
    for index, found in zip(asked, _ask(chat, [*asked.values()], ("intention",)), strict=True):
        scores[index] |= found
    return scores


def _rubric(name: str) -> Message:
    text = files(__package__).joinpath(f"templates/{name}.txt").read_text("utf-8")
    return Message("system", (text,))


def _ask(chat: Chat, conversations: Sequence[Conversation], keys: Sequence[str]) -> list[Scores]:
    """Scores for each conversation; none where the judge never gives a whole, valid set."""
    scores: list[Scores] = [{} for _ in conversations]
    for attempt in range(_TRIES):
        if not (waiting := [index for index, found in enumerate(scores) if not found]):
            break
        asked = [conversations[index] for index in waiting]
        replies = chat.complete_each(asked, seed=attempt * len(conversations), json=True)
        for index, reply in zip(waiting, replies, strict=True):
            if not isinstance(reply, ModelError):
                scores[index] = _read_marks(reply.text, keys)
            elif not isinstance(reply, AnswerError):
                raise reply
    return scores


def _read_marks(text: str, keys: Sequence[str]) -> Scores:
    given = {key.lower(): str(value) for key, value in (read_json(text) or {}).items()}
    marks = {key: given.get(key, "").removesuffix(".0") for key in keys}
    return {k: float(v) for k, v in marks.items()} if _MARKS.issuperset(marks.values()) else {}
