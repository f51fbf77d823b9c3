"""Changing a document by instruction, page by page."""

from functools import partial

from msgspec.structs import replace

from anypage.browser import measure
from anypage.core.document import Document, Draft, Page
from anypage.core.fault import Fault
from anypage.core.layout import Layout
from anypage.dialect import parse
from anypage.generation.checks import page_text
from anypage.generation.pages import Job, joined, write_pages
from anypage.generation.session import Session
from anypage.models import ModelSettings
from anypage.prompts.editing import revision_messages

_MOST_NAMED = 5


def revise(document: Document, instruction: str, settings: ModelSettings) -> Draft:
    """The pages as a model changes them by `instruction`, fitted. Notes name any text that went."""
    session = Session(replace(settings, mode="html"))
    session.need_instructions("revise")
    pages, before = document.pages, measure(document.pages)
    jobs = [
        Job(
            revision_messages(page, instruction, number, len(pages)),
            partial(_read, page),
            partial(_revision_faults, layout),
            unchanged=page,
        )
        for number, (page, layout) in enumerate(zip(pages, before, strict=True), 1)
    ]
    draft = joined(session, write_pages(session, jobs))
    revised = draft.document.pages
    after = "\n".join(map(page_text, measure(revised)))
    notes = list(draft.notes)
    if gone := [f'"{t.text}"' for layout in before for t in layout.texts if t.text not in after]:
        more = f" and {len(gone) - _MOST_NAMED} more" if len(gone) > _MOST_NAMED else ""
        notes.append(f"Changed or removed: {', '.join(gone[:_MOST_NAMED])}{more}")
    if [page.html.split() for page in revised] == [page.html.split() for page in pages]:
        notes.append("The model changed nothing.")
    return replace(draft, notes=tuple(notes))


def _read(page: Page, html: str) -> Page:
    return parse(html, page.canvas, assets=page.assets)


def _revision_faults(before: Layout, after: Layout) -> list[Fault]:
    """Models shorten a long page with a comment such as "rest unchanged"."""
    had, has = len(before.texts), len(after.texts)
    if has >= had / 2:
        return []
    message = f"only {has} of the page's {had} texts remain; keep all that were not to be removed"
    return [Fault("text-lost", message, "warning", amount=had - has, unit="texts")]
