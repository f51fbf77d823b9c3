"""HTML mode for `derender`: the model copies each page, and the built-in engine is the witness."""

from dataclasses import replace as replace_in
from functools import cached_property, partial
from itertools import islice

from msgspec.structs import replace

from anypage import derendering
from anypage.browser import measure
from anypage.core.document import Draft, Page
from anypage.core.errors import InputError
from anypage.core.fault import Fault
from anypage.core.layout import Layout
from anypage.core.pictures import encode_image
from anypage.core.rasters import Raster, read_pages
from anypage.core.requests import DerenderRequest
from anypage.generation import checks
from anypage.generation.pages import Job, joined, write_pages
from anypage.generation.previews import unlikeness
from anypage.generation.session import Session
from anypage.generation.source_pictures import with_source_pictures
from anypage.prompts import build_messages, to_document

_NOT_COMPARED = "Without the `derender` extra, the copy's words were not compared with the source."


def copy_pages(session: Session, request: DerenderRequest, *, own_pictures: bool) -> Draft:
    """The source's pages as the model rebuilds them; with `own_pictures`, holding the source's."""
    can_read = _can_read(session, must=own_pictures)
    rasters = read_pages(request)
    drafts: list[Draft] = []
    # A few pages at a time keep the server busy without a whole PDF in memory.
    while batch := list(islice(rasters, session.settings.concurrency)):
        originals = [_Original(replace(request, page=raster.number)) for raster in batch]
        jobs = [_job(session, raster) for raster in batch]
        if can_read:
            jobs = [replace_in(j, check=o.faults) for j, o in zip(jobs, originals, strict=True)]
        for draft, original in zip(write_pages(session, jobs), originals, strict=True):
            drafts.append(with_source_pictures(draft, original.page) if own_pictures else draft)
    return joined(session, drafts)


class _Original:
    """One page of the source as the built-in engine sees it, once there is a reply to compare."""

    def __init__(self, request: DerenderRequest) -> None:
        self._request = request

    @cached_property
    def page(self) -> Page:
        return next(derendering.derender(self._request)).page

    @cached_property
    def _text(self) -> str:
        return checks.page_text(measure([self.page])[0])

    def faults(self, copy: Layout) -> list[Fault]:
        return checks.copy_faults(self._text, copy)


def _can_read(session: Session, *, must: bool) -> bool:
    try:
        derendering.require_extra()
    except InputError:
        if must:
            raise
        session.note(_NOT_COMPARED)
        return False
    return True


def _job(session: Session, page: Raster) -> Job:
    request = DerenderRequest(encode_image(page.image).data, canvas=page.canvas)
    conversation = build_messages(request, session.chat.form)
    read = partial(to_document, canvas=page.canvas)
    if session.settings.best_of == 1:
        return Job(conversation, read)
    return Job(conversation, read, distance=partial(unlikeness, page.image))
