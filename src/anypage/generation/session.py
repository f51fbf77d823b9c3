"""The loop of every model task: sample, judge, send the faults back, and keep the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from anypage.core.errors import InputError, ModelError
from anypage.core.progress import log
from anypage.models import AnswerError, Conversation, ModelSettings, Reply, open_model
from anypage.prompts.editing import feedback_messages

T = TypeVar("T")
_CONTEXT_ADVICE = "raise the server's context length (Ollama: OLLAMA_CONTEXT_LENGTH)"


@dataclass(frozen=True)
class Attempt(Generic[T]):
    """A judged answer. `value` is None if it is of no use; a lower `rank` is better."""

    answer: str  # what the model is shown of its own reply
    problems: tuple[str, ...]
    value: T | None = None
    rank: tuple[float, ...] = ()


#: Judges replies together. Each comes with the index of the question that it answers.
Judge = Callable[[Sequence[tuple[int, Reply]]], Sequence[Attempt[T]]]


class Session:
    """One use of a model, with its running token counts."""

    def __init__(self, settings: ModelSettings, seed: int = 0) -> None:
        self.settings = settings
        self.chat = open_model(settings)
        self.notes: list[str] = []
        self._seed = seed
        self._replies: list[Reply] = []

    def solve(
        self, questions: Sequence[Conversation], judge: Judge[T], keep: int = 1, json: bool = False
    ) -> list[list[T]]:
        """Up to `keep` answers to each question, best first; an error if one has none of use."""
        samples = keep * self.settings.best_of
        pending = [(i, question) for i, question in enumerate(questions) for _ in range(samples)]
        best: list[list[Attempt[T]]] = [[] for _ in questions]
        for _ in range(self.settings.retries + 1):
            replies, failures = self._ask(pending, json)
            for (index, _), attempt in zip(replies, judge(replies), strict=True):
                # Of equals the newest leads: it has seen the most feedback.
                best[index] = sorted([attempt, *best[index]], key=_order)[:keep]
            answered = {index for index, _ in replies}
            for index, failure in failures.items():
                if index not in answered and all(a.value is None for a in best[index]):
                    raise failure
                self.note(f"A request failed, so another reply was used: {failure}")
            faulty = [(i, a) for i in sorted(answered) for a in best[i] if a.problems]
            if not faulty:
                break
            log.info("Found: %s", faulty[0][1].problems[0])
            pending = [(i, self._follow_up(questions[i], a, json)) for i, a in faulty]
        return [self._values(attempts) for attempts in best]

    def note(self, text: str) -> None:
        """Tell the user something, once."""
        if text not in self.notes:
            self.notes.append(text)

    def need_instructions(self, what: str) -> None:
        """Refuse a tuned model, which knows only the tasks that it was trained on."""
        if self.chat.form == "bare":
            raise InputError(
                f"{self.chat.name} takes bare prompts, and {what} needs a model that follows "
                "instructions; choose a general model, or pass --prompt-form full."
            )

    def provenance(self) -> dict[str, object]:
        """How the session's pages were made. It holds no address and no key."""
        return {
            "engine": "model",
            "model": self.chat.name,
            "mode": self.settings.mode,
            "prompt_form": self.chat.form,
            "requests": len(self._replies),
            "prompt_tokens": sum(reply.prompt_tokens for reply in self._replies),
            "completion_tokens": sum(reply.completion_tokens for reply in self._replies),
        }

    def _ask(
        self, pending: Sequence[tuple[int, Conversation]], json: bool
    ) -> tuple[list[tuple[int, Reply]], dict[int, ModelError]]:
        log.info("Asking %s (%d at once)", self.chat.name, len(pending))
        outcomes = self.chat.complete_each([c for _, c in pending], seed=self._seed, json=json)
        self._seed += len(pending)
        replies, failures = [], {}
        for (index, _), outcome in zip(pending, outcomes, strict=True):
            if isinstance(outcome, ModelError):
                failures[index] = outcome
                continue
            replies.append((index, outcome))
            self._replies.append(outcome)
            counts = outcome.prompt_tokens, outcome.completion_tokens
            log.info("Reply %d: %d tokens in, %d out", len(self._replies), *counts)
        return replies, failures

    def _follow_up(self, question: Conversation, attempt: Attempt[T], json: bool) -> Conversation:
        if self.chat.form == "bare":
            return question  # a tuned model knows one turn only, so it is sampled again
        return feedback_messages(question, attempt.answer, attempt.problems, json=json)

    def _values(self, attempts: Sequence[Attempt[T]]) -> list[T]:
        if values := [attempt.value for attempt in attempts if attempt.value is not None]:
            return values
        advice = "try a more capable model"
        problem = attempts[0].problems[0].partition(";")[0]
        if "cut off" in problem:
            room = "" if self.settings.is_local else f", {_CONTEXT_ADVICE}"
            advice = f"raise --max-tokens{room}, or {advice}"
        raise AnswerError(
            f"{self.chat.name} gave no usable answer in {len(self._replies)} "
            f"{'reply' if len(self._replies) == 1 else 'replies'}: "
            f"{problem}; {advice}."
        )


def _order(attempt: Attempt[T]) -> tuple[bool, tuple[float, ...]]:
    return attempt.value is None, attempt.rank
