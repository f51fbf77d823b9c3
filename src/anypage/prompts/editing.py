"""Messages beyond the paper's three tasks: revising, further pages, and sending faults back."""

from collections.abc import Sequence
from json import dumps

from anypage.core.document import Page
from anypage.models.chat import Conversation, Message
from anypage.prompts.wording import font_names, wording

#: The reply by which a model leaves one page of a document as it is.
UNCHANGED = "UNCHANGED"
_MOST_PROBLEMS = 12  # one broken container can put every text at fault


def revision_messages(
    page: Page, instruction: str, number: int = 1, count: int = 1
) -> list[Message]:
    """Asks for page `number` of `count` again, changed as the user's instruction says."""
    canvas = page.canvas
    rules = wording("revise", width=canvas.width, height=canvas.height, fonts=font_names())
    if count > 1:
        rules += wording("revise_part", number=number, count=count, unchanged=UNCHANGED)
    request = f"{page.html}\n\nInstruction: {instruction}"
    return [Message("system", (rules,)), Message("user", (request,))]


def paged_messages(
    conversation: Conversation, number: int, count: int, first: Page | None, said: str | None = None
) -> list[Message]:
    """A request for one page, made one for page `number` of `count` in the look of the `first`.

    `said` is the text of the earlier pages, where the model itself shares out the content.
    """
    context = wording("paged_look", page=first.html) if first else ""
    if said is not None:
        context += wording("paged_rest", said=dumps(said, ensure_ascii=False))
    return _led_by(wording("paged", number=number, count=count, context=context), conversation)


def feedback_messages(
    conversation: Conversation, answer: str, problems: Sequence[str], *, json: bool = False
) -> list[Message]:
    """The first conversation again, with an earlier answer and what is wrong with that.

    It is all in the last turn, with the request at the end: a server whose context is full drops
    earlier turns, and then the start of this one.
    """
    lines = [f"- {problem}" for problem in problems[:_MOST_PROBLEMS]]
    if len(problems) > _MOST_PROBLEMS:
        lines.append(f"- and {len(problems) - _MOST_PROBLEMS} more")
    kind = "JSON object" if json else "HTML document"
    feedback = wording("feedback", earlier=answer or "…", problems="\n".join(lines), answer=kind)
    return _led_by(feedback, conversation)


def _led_by(lead: str, conversation: Conversation) -> list[Message]:
    *earlier, request = conversation
    return [*earlier, Message("user", (lead, *request.parts))]
