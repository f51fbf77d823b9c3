"""Turning each kind of request into work for a model."""

from msgspec.structs import replace

from anypage.core.canvas import Canvas
from anypage.core.content import Content
from anypage.core.document import Draft
from anypage.core.errors import InputError
from anypage.core.reading import Reading
from anypage.core.requests import ComposeRequest, DerenderRequest, Look, MakeRequest, Request
from anypage.generation.copying import copy_pages
from anypage.generation.outlines import write_outline
from anypage.generation.session import Session
from anypage.generation.writing import write_documents
from anypage.models import ModelSettings
from anypage.prompts import task_of
from anypage.reading.markdown import is_markdown, read_markdown
from anypage.resources.catalog.categories import find_category

_USUAL_CATEGORY = "flyer"
_NOT_READ = "The built-in reader is missing, so the reply was not checked for facts that it lost."
_NOT_ASKED = "The source already has its structure, so the model was not asked for an outline."


def generate(
    request: Request,
    settings: ModelSettings,
    reading: Reading | None = None,
    *,
    own_pictures: bool = False,
) -> list[Draft]:
    """A model's documents: the variants asked for, best first, or the one copy of a source.

    `reading` is the built-in reader's, if it has been made; a `MakeRequest` without a brief prints
    it as it is. With `own_pictures`, a copy gets its source's pictures. Other placeholders stay
    unfilled. Raises ModelError if the model fails or writes nothing usable.
    """
    if isinstance(request, DerenderRequest):
        if settings.mode == "outline":
            raise InputError(
                "An outline cannot reproduce a page's look; derender with --mode html."
            )
        return [copy_pages(_session(request, settings), request, own_pictures=own_pictures)]
    look = request.look
    if settings.mode == "html" and (look.like or look.design or look.template):
        raise InputError("A model that writes HTML makes its own design; add --mode outline.")
    reading = reading or _read(request)
    if isinstance(request, MakeRequest) and is_markdown(request.brief):
        request = replace(request, brief="")
    session = _session(request, settings, look.seed)
    content = reading.content
    if isinstance(request, MakeRequest) and any(f.code == "no-encoder" for f in reading.faults):
        content = Content(category=content.category)  # it holds the brief's instructions too
        session.note(_NOT_READ)
    request = replace(request, look=_settled(look, content))
    if settings.mode == "html":
        return write_documents(session, request, content)
    from anypage.design import design

    session.need_instructions("--mode outline")
    is_make = isinstance(request, MakeRequest)
    if isinstance(request, MakeRequest) and not request.brief:
        session.note(_NOT_ASKED)
    else:
        content = write_outline(session, request, content)
    return [
        replace(d, notes=(*session.notes, *d.notes), provenance=d.provenance | session.provenance())
        for d in design(content, request.pictures, look, decorate=is_make)
    ]


def _read(request: MakeRequest | ComposeRequest) -> Reading:
    from anypage.reading.briefs import read_brief
    from anypage.reading.elements import read_elements

    category = request.look.category
    if isinstance(request, ComposeRequest):
        return read_elements(request.texts, ordered=request.ordered, category=category)
    read = read_markdown if is_markdown(request.brief) else read_brief
    return read(request.brief, category=category)


def _settled(look: Look, content: Content) -> Look:
    """A model must be told the kind, size and style, so what was not given is taken from here."""
    wishes = content.wishes
    category = find_category(look.category or content.category or _USUAL_CATEGORY)
    return replace(
        look,
        category=category.name,
        styles=look.styles or wishes.styles or category.styles[:1],
        canvas=look.canvas or Canvas.parse(wishes.size or category.size),
        colors=look.colors or wishes.colors,
        pages=look.pages or wishes.pages,
    )


def _session(request: Request, settings: ModelSettings, seed: int = 0) -> Session:
    session, task = Session(settings, seed), task_of(request)
    if session.chat.tasks and task not in session.chat.tasks:
        trained = " and ".join(session.chat.tasks)
        session.note(f"{session.chat.name} was trained for {trained}, not for {task}.")
    return session
