"""Messages about a page that exists: revising it, and sending its faults back."""

from collections.abc import Sequence

from anypage.core.document import Page
from anypage.models.chat import Conversation, Message
from anypage.prompts.wording import font_names, wording

_MOST_PROBLEMS = 12  # one broken container can put every text at fault


def revision_messages(page: Page, instruction: str) -> list[Message]:
    """Asks for `document` again, changed as the user's instruction says."""
    canvas = page.canvas
    rules = wording("revise", width=canvas.width, height=canvas.height, fonts=font_names())
    request = f"{page.html}\n\nInstruction: {instruction}"
    return [Message("system", (rules,)), Message("user", (request,))]


def feedback_messages(
    conversation: Conversation, answer: str, problems: Sequence[str], *, json: bool = False
) -> list[Message]:
    """The first conversation, one answer to it, and what is wrong with that answer."""
    lines = [f"- {problem}" for problem in problems[:_MOST_PROBLEMS]]
    if len(problems) > _MOST_PROBLEMS:
        lines.append(f"- and {len(problems) - _MOST_PROBLEMS} more")
    kind = "JSON object" if json else "HTML document"
    feedback = wording("feedback", problems="\n".join(lines), answer=kind)
    return [*conversation, Message("assistant", (answer or "…",)), Message("user", (feedback,))]
