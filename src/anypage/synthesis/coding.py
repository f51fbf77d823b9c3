"""The code stage: a page from a language model, or from any function."""

from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.errors import ModelError
from anypage.core.requests import Look, MakeRequest
from anypage.dataset.folder import Folder
from anypage.dialect import parse
from anypage.models import ModelSettings, open_model
from anypage.prompts import build_messages, read_reply
from anypage.synthesis.attempts import Attempt, Page, PageSource
from anypage.synthesis.journal import ask


def code_by_model(
    attempts: Sequence[Attempt], *, model: ModelSettings, folder: Folder
) -> list[Attempt]:
    """Ask a model for each page (paper, appendix A.2). Its answer is never edited."""
    return [_asked(attempt, model, folder) for attempt in attempts]


def code_by_function(attempts: Sequence[Attempt], *, source: PageSource) -> list[Attempt]:
    """Take each page from the caller's own function."""
    pages = ((attempt, source(attempt.page, attempt.seed)) for attempt in attempts)
    return [_with_page(attempt.noting(engine="function"), page) for attempt, page in pages]


def _asked(attempt: Attempt, model: ModelSettings, folder: Folder) -> Attempt:
    metadata, chat = attempt.metadata, open_model(model)
    look = Look(metadata.category, metadata.styles, metadata.canvas)
    request = MakeRequest(metadata.intention, look=look)
    messages = build_messages(request, chat.form, description=metadata.description)
    reply = ask(folder, model, messages, attempt.seed)
    attempt = attempt.noting(engine="model", model=chat.name)
    if isinstance(reply, ModelError):
        return attempt.rejected("no-page", str(reply))
    attempt = attempt.noting(tokens=[reply.prompt_tokens, reply.completion_tokens])
    markup = read_reply(reply.text)
    if not markup.html:
        return attempt.rejected("no-page", f"the reply holds no HTML: {reply.text[:200]!r}")
    attempt = _with_page(attempt, Page(markup.html, metadata))
    return attempt if markup.closed else attempt.rejected("no-page", "the reply was cut off")


def _with_page(attempt: Attempt, page: Page) -> Attempt:
    document = parse(page.html, page.metadata.canvas, assets=page.assets)
    return replace(attempt, metadata=page.metadata, document=document)
