"""Turning each kind of request into work for a model."""

import re
from functools import partial
from itertools import islice

from msgspec.structs import replace

from anypage.art.filling import place_pictures
from anypage.browser import measure
from anypage.core.document import Draft, Page
from anypage.core.errors import InputError
from anypage.core.fault import Fault
from anypage.core.layout import Layout
from anypage.core.pictures import encode_image
from anypage.core.rasters import Raster, read_pages
from anypage.core.requests import ComposeRequest, DerenderRequest, MakeRequest, Request
from anypage.dialect import parse
from anypage.generation import checks
from anypage.generation.outlines import strings_in, write_outline
from anypage.generation.pages import Job, write_pages
from anypage.generation.previews import unlikeness, with_previews, without_pictures
from anypage.generation.session import Session
from anypage.models import ModelSettings, NoVisionError
from anypage.prompts import build_messages, name_pictures, task_of, to_document
from anypage.prompts.editing import revision_messages
from anypage.rules import Reading, read_brief, read_elements

_HEADING = re.compile(r"^#{1,6} \S", re.M)
_MOST_NAMED = 5


def generate(request: Request, settings: ModelSettings) -> list[Draft]:
    """A model's pages: the variants asked for, best first, or one for each page of a PDF.

    Raises ModelError if the model fails or writes nothing usable. Placeholders stay unfilled.
    """
    if isinstance(request, DerenderRequest):
        return _derender(request, settings)
    reading = read_brief(request) if isinstance(request, MakeRequest) else read_elements(request)
    request = replace(request, look=reading.look)
    session = _session(request, settings, request.look.seed)
    if settings.mode == "outline":
        return _by_outline(session, request, reading)
    job = _design_job(request, reading, bare=session.chat.form == "bare")
    try:
        return write_pages(session, [job], request.look.variants)
    except NoVisionError:
        session.note(f"{session.chat.name} cannot see; it placed pictures by their sizes.")
        blind = Job(without_pictures(job.conversation), job.read, job.check)
        return write_pages(session, [blind], request.look.variants)


def revise(page: Page, instruction: str, settings: ModelSettings) -> Draft:
    """The page as a model changes it by `instruction`, fitted. Notes name any text that went."""
    session = Session(replace(settings, mode="html"))
    _need_instructions(session, "revise")
    before = measure([page])[0]

    def read(html: str) -> Page:
        return parse(html, page.canvas, assets=page.assets)

    job = Job(revision_messages(page, instruction), read, partial(_revision_faults, before))
    draft = write_pages(session, [job])[0]
    after = checks.page_text(measure([draft.page])[0])
    notes = list(draft.notes)
    if gone := [f'"{text.text}"' for text in before.texts if text.text not in after]:
        more = f" and {len(gone) - _MOST_NAMED} more" if len(gone) > _MOST_NAMED else ""
        notes.append(f"Changed or removed: {', '.join(gone[:_MOST_NAMED])}{more}")
    if draft.page.html.split() == page.html.split():
        notes.append("The model changed nothing.")
    return replace(draft, notes=tuple(notes))


def _revision_faults(before: Layout, after: Layout) -> list[Fault]:
    """Models shorten a long page with a comment such as "rest unchanged"."""
    had, has = len(before.texts), len(after.texts)
    if has >= had / 2:
        return []
    message = f"only {has} of the page's {had} texts remain; keep all that were not to be removed"
    return [Fault("text-lost", message, "warning", amount=had - has, unit="texts")]


def _session(request: Request, settings: ModelSettings, seed: int = 0) -> Session:
    session, task = Session(settings, seed), task_of(request)
    if session.chat.tasks and task not in session.chat.tasks:
        trained = " and ".join(session.chat.tasks)
        session.note(f"{session.chat.name} was trained for {trained}, not for {task}.")
    return session


def _need_instructions(session: Session, what: str) -> None:
    if session.chat.form == "bare":
        raise InputError(
            f"{session.chat.name} takes bare prompts, and {what} needs a model that follows "
            "instructions; choose a general model, or pass --prompt-form full."
        )


def _design_job(request: MakeRequest | ComposeRequest, reading: Reading, *, bare: bool) -> Job:
    logo, canvas = request.look.brand.logo, request.look.canvas
    assert canvas is not None  # a Reading always has one
    if logo and logo not in request.pictures.values():
        request = replace(request, pictures={**request.pictures, "brand-logo": logo})
    named = name_pictures(request.pictures.values())
    conversation = with_previews(
        build_messages(request, "bare" if bare else "full"), shrink=not bare
    )

    def read(html: str) -> Page:
        page = to_document(html, canvas, named.values())
        # A tuned model is not shown a brief's pictures; they take the places that it leaves.
        return place_pictures(page, named) if bare and task_of(request) == "make" else page

    if isinstance(request, ComposeRequest):
        return Job(conversation, read, partial(checks.element_faults, request.texts, list(named)))
    texts = strings_in(reading.outline)
    if _is_copy(request):
        own = [text for text in texts if text in request.brief]
        return Job(conversation, read, partial(checks.wording_faults, own, list(named)))
    return Job(conversation, read, partial(checks.fact_faults, texts, list(named)))


def _is_copy(request: MakeRequest) -> bool:
    """Markdown with a heading is the page's own text, and not a request to write one."""
    return bool(_HEADING.search(request.brief))


def _by_outline(
    session: Session, request: MakeRequest | ComposeRequest, reading: Reading
) -> list[Draft]:
    from anypage.composer import design

    _need_instructions(session, "--mode outline")
    asked = request
    if isinstance(request, MakeRequest) and _is_copy(request):
        asked = ComposeRequest(tuple(strings_in(reading.outline)))
    outline = write_outline(session, asked, reading.outline)
    decorate = isinstance(request, MakeRequest)
    return [
        Draft(d.document, (*session.notes, *d.notes), d.provenance | session.provenance())
        for d in design(outline, request.pictures, request.look, decorate=decorate)
    ]


def _derender(request: DerenderRequest, settings: ModelSettings) -> list[Draft]:
    if settings.mode == "outline":
        raise InputError("An outline cannot reproduce a page's look; derender with --mode html.")
    pages = read_pages(request)
    session = _session(request, settings)
    drafts: list[Draft] = []
    # A few pages at a time keep the server busy without a whole PDF in memory.
    while batch := list(islice(pages, settings.concurrency)):
        drafts += write_pages(session, [_page_job(session, page) for page in batch])
    return drafts


def _page_job(session: Session, page: Raster) -> Job:
    request = DerenderRequest(encode_image(page.image).data, canvas=page.canvas)
    conversation = build_messages(request, session.chat.form)
    read = partial(to_document, canvas=page.canvas)
    if session.settings.best_of == 1:
        return Job(conversation, read)
    return Job(conversation, read, distance=partial(unlikeness, page.image))
