"""HTML mode: each reply is extracted, sanitised, measured, checked and fitted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from anypage.browser import measure_each
from anypage.core.document import Document, Draft, Page
from anypage.core.errors import InputError, PageError
from anypage.core.fault import Fault, errors
from anypage.core.layout import Layout
from anypage.fitting import Fitted, fit_many
from anypage.generation.checks import leak_faults
from anypage.generation.session import Attempt, Session
from anypage.models import Conversation, Reply
from anypage.prompts import read_reply
from anypage.prompts.editing import UNCHANGED
from anypage.prompts.replies import without_reasoning
from anypage.quality import inspect

_EXCERPT_CHARS = 300  # of a useless reply; the whole of it would crowd a small context
_NARROWEST_BODY = 0.9


@dataclass(frozen=True)
class Job:
    """One page to write: the question, how to read the answer, and what it must hold."""

    conversation: Conversation
    read: Callable[[str], Page]
    #: Faults of content, which no fitting can mend. All of them go back to the model.
    check: Callable[[Layout], list[Fault]] = lambda _: []
    #: Tells equally sound pages apart; lower is better.
    distance: Callable[[Page], float] = lambda _: 0.0
    #: The page to keep if the model says that it needs no change.
    unchanged: Page | None = None


@dataclass(frozen=True)
class _Page:
    fitted: Fitted
    content_faults: tuple[Fault, ...]


def write_pages(session: Session, jobs: Sequence[Job], keep: int = 1) -> list[Draft]:
    """The best `keep` pages for each job in turn."""
    judge = partial(_judge, jobs, session.settings.fit)
    solved = session.solve([job.conversation for job in jobs], judge, keep)
    return [_draft(session, page) for pages in solved for page in pages]


def joined(session: Session, pages: Sequence[Draft]) -> Draft:
    """Drafts of one page each as one document. Notes about one page say which."""
    if len(pages) == 1:
        return pages[0]
    notes, faults = list(session.notes), []
    for number, page in enumerate(pages, 1):
        notes += [f"Page {number}: {note}" for note in page.notes if note not in session.notes]
        faults += [replace(fault, page=number) for fault in page.faults]
    changes = [page.provenance["changes"] for page in pages]
    document = Document(tuple(page.page for page in pages))
    return Draft(document, tuple(notes), session.provenance() | {"changes": changes}, tuple(faults))


def _draft(session: Session, page: _Page) -> Draft:
    fitted = page.fitted
    notes = (*session.notes, *fitted.changes, *filter(None, [fitted.advice]))
    provenance = session.provenance() | {"changes": list(fitted.changes)}
    return Draft.of(fitted.page, notes, provenance, faults=page.content_faults)


def _judge(
    jobs: Sequence[Job], fit: bool, replies: Sequence[tuple[int, Reply]]
) -> list[Attempt[_Page]]:
    attempts: dict[int, Attempt[_Page]] = {}
    written: dict[int, tuple[str, Page]] = {}
    for number, (index, reply) in enumerate(replies):
        markup = read_reply(reply.text)
        kept = jobs[index].unchanged
        try:
            if kept and without_reasoning(reply.text).strip(" \n.`*").upper() == UNCHANGED:
                written[number] = kept.html, kept
            elif markup.closed:
                written[number] = markup.html, jobs[index].read(markup.html)
            else:
                attempts[number] = _useless(markup.html or reply.text, _unread(reply, markup.html))
        except InputError as error:
            attempts[number] = _useless(markup.html, f"the page is past a limit: {error}")
    measured = _measure([page for _, page in written.values()], fit)
    for (number, (html, _)), outcome in zip(written.items(), measured, strict=True):
        if isinstance(outcome, PageError):
            attempts[number] = _useless(html, "the page hangs the browser; simplify its CSS")
        else:
            attempts[number] = _attempt(jobs[replies[number][0]], html, *outcome, fit)
    return [attempts[number] for number in range(len(replies))]


def _unread(reply: Reply, html: str) -> str:
    if html:
        return "the page was cut off before </html>; write it more compactly"
    if reply.cut_off:
        return "the reply was cut off before any page; think less and start with the HTML"
    return "the reply holds no HTML page" if reply.text.strip() else "the reply is empty"


def _useless(answer: str, problem: str) -> Attempt[_Page]:
    return Attempt(answer[:_EXCERPT_CHARS], (problem,))


def _measure(pages: list[Page], fit: bool) -> list[tuple[Fitted, Fitted] | PageError]:
    """Each page as written, and as it will be delivered."""
    raw = [
        layout if isinstance(layout, PageError) else Fitted(page, layout, tuple(inspect(layout)))
        for page, layout in zip(pages, measure_each(pages), strict=True)
    ]
    unsound = {
        number: page.page
        for number, page in enumerate(raw)
        if fit and isinstance(page, Fitted) and errors(page.faults)
    }
    repaired = dict(zip(unsound, fit_many(list(unsound.values())) if unsound else [], strict=True))
    return [
        page if isinstance(page, PageError) else (page, repaired.get(number, page))
        for number, page in enumerate(raw)
    ]


def _attempt(job: Job, html: str, raw: Fitted, fitted: Fitted, fit: bool) -> Attempt[_Page]:
    if any(fault.code == "blank" for fault in fitted.faults):
        return _useless(html, "the page is blank; it must show its text and pictures")
    asked = job.conversation[-1].text
    content = [*leak_faults(html, asked), *job.check(fitted.layout), *_size_faults(fitted.layout)]
    left = errors(fitted.faults)
    # The model is shown its own markup, so it gets the measurements of that and not of our repair.
    faults = [*content, *(errors(raw.faults) or left if left else [])]
    rank = (
        len(errors(content)),
        len(left),
        len(content),
        job.distance(fitted.page),
        len(fitted.changes),
        len(fitted.faults),
    )
    problems = tuple(f"{fault.element}: {fault.message}" for fault in faults) if fit else ()
    return Attempt(html, problems, _Page(fitted, tuple(content)), rank)


def _size_faults(layout: Layout) -> list[Fault]:
    body, canvas = layout.nodes[0].box, layout.canvas
    reach = max(node.box.right for node in layout.nodes) + body.x
    if reach >= _NARROWEST_BODY * canvas.width:
        return []
    message = f"the page is {body.w:.0f}x{body.h:.0f} px and does not fill its {canvas} canvas"
    return [Fault("page-too-small", message, "warning", amount=round(canvas.width - body.w))]
