"""HTML mode for `make` and `compose`: the model writes each page of a document.

Finished text is shared out between pages beforehand, so later pages are written side by side in
the look of the first. A brief's pages are written in turn, each knowing what has been said.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace as replace_in
from functools import partial

from msgspec.structs import replace

from anypage.art.filling import place_pictures
from anypage.browser import measure
from anypage.core.addresses import parts_of
from anypage.core.content import Content
from anypage.core.document import Draft, Page
from anypage.core.fault import Fault
from anypage.core.layout import Layout
from anypage.core.requests import ComposeRequest, MakeRequest
from anypage.generation import checks
from anypage.generation.pages import Job, joined, write_pages
from anypage.generation.paging import page_shares
from anypage.generation.previews import with_previews, without_pictures
from anypage.generation.session import Session
from anypage.models import NoVisionError
from anypage.prompts import build_messages, name_pictures, task_of, to_document
from anypage.prompts.editing import paged_messages
from anypage.reading.markdown import write_markdown

_Request = MakeRequest | ComposeRequest
#: Gives the faults of a page's content, from the names of its pictures and its layout.
_Check = Callable[[Sequence[str], Layout], list[Fault]]


def write_documents(session: Session, request: _Request, content: Content) -> list[Draft]:
    """The variants asked for, best first. A `MakeRequest` without a brief prints `content`."""
    if isinstance(request, MakeRequest) and request.brief:
        breaks = sum(block.new_page for block in content.blocks)
        count = request.look.pages or 1 + (breaks or any(b.place == "back" for b in content.blocks))
        return _from_brief(session, request, content, count)
    shares = page_shares(content, request.pictures, request.look)
    if isinstance(request, ComposeRequest) and len(shares) == 1:
        jobs = [_job(session, request, partial(checks.element_faults, request.texts))]
    else:
        jobs = [_share_job(session, request, share, len(shares) == 1) for share in shares]
    count = len(jobs)
    documents = []
    for first in _write(session, [_paged(session, jobs[0], 1, count)], request.look.variants):
        rest = [_paged(session, job, n, count, first.page) for n, job in enumerate(jobs[1:], 2)]
        documents.append([first, *(_write(session, rest) if rest else [])])
    return [joined(session, pages) for pages in documents]


def _from_brief(
    session: Session, request: MakeRequest, content: Content, count: int
) -> list[Draft]:
    if count > 1:
        session.need_instructions("writing several pages from a brief")

    def job(earlier: Sequence[Draft]) -> Job:
        layouts = measure([draft.page for draft in earlier]) if earlier else []
        said, number = "\n".join(map(checks.page_text, layouts)), len(earlier) + 1

        def check(pictures: Sequence[str], layout: Layout) -> list[Fault]:
            faults = checks.wording_faults((), pictures, layout)
            if number == count:  # only now can something be said to be missing
                printed = f"{said}\n{checks.page_text(layout)}"
                faults += checks.brief_faults(request.brief, content, printed)
            return faults

        own = _job(session, replace(request, pictures={}) if earlier else request, check)
        return _paged(session, own, number, count, earlier[0].page if earlier else None, said)

    documents = [[first] for first in _write(session, [job([])], request.look.variants)]
    for _ in range(1, count):
        written = _write(session, [job(pages) for pages in documents])
        documents = [[*pages, page] for pages, page in zip(documents, written, strict=True)]
    return [joined(session, pages) for pages in documents]


def _share_job(session: Session, request: _Request, share: Content, is_whole: bool) -> Job:
    """The job for one page of finished text."""
    named = {getattr(part, "image", "") for part in parts_of(share)}
    pictures = {k: p for k, p in request.pictures.items() if is_whole or k in named}
    texts = checks.printed_texts(share)
    if isinstance(request, ComposeRequest):
        own = replace(request, texts=tuple(texts), pictures=pictures)
        return _job(session, own, partial(checks.element_faults, texts))
    # The speaker's notes are not for the page.
    share = replace(share, notes="", blocks=tuple(replace(b, notes="") for b in share.blocks))
    brief = write_markdown(share).partition("\n---\n")[2].strip()
    asked = replace(request, brief=brief, pictures=pictures)
    return _job(session, asked, partial(checks.wording_faults, texts))


def _job(session: Session, request: _Request, check: _Check) -> Job:
    logo, canvas, is_bare = (
        request.look.brand.logo,
        request.look.canvas,
        session.chat.form == "bare",
    )
    assert canvas is not None  # `generate` has settled it
    if logo and logo not in request.pictures.values():
        request = replace(request, pictures={**request.pictures, "brand-logo": logo})
    named = name_pictures(request.pictures.values())
    conversation = with_previews(build_messages(request, session.chat.form), shrink=not is_bare)

    def read(html: str) -> Page:
        page = to_document(html, canvas, named.values())
        # A tuned model is not shown a brief's pictures; they take the places that it leaves.
        return place_pictures(page, named) if is_bare and task_of(request) == "make" else page

    return Job(conversation, read, partial(check, list(named)))


def _paged(
    session: Session,
    job: Job,
    number: int,
    count: int,
    first: Page | None = None,
    said: str | None = None,
) -> Job:
    if count == 1 or session.chat.form == "bare":
        return job
    return replace_in(
        job, conversation=paged_messages(job.conversation, number, count, first, said)
    )


def _write(session: Session, jobs: Sequence[Job], keep: int = 1) -> list[Draft]:
    """As `write_pages`, without pictures once the model is found not to see them."""
    blind = f"{session.chat.name} cannot see; it placed pictures by their sizes."
    if blind not in session.notes:
        try:
            return write_pages(session, jobs, keep)
        except NoVisionError:
            session.note(blind)
    unseen = [replace_in(job, conversation=without_pictures(job.conversation)) for job in jobs]
    return write_pages(session, unseen, keep)
