"""A Content made ready for setting: its kind, canvas and pictures settled."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from anypage.art.subjects import BROAD, drawing_for
from anypage.core.addresses import identified, parts_of, strings_of
from anypage.core.canvas import SCREEN_DPI, Canvas
from anypage.core.content import Block, Content, Device, Figure, Item, Mood, Place, Subject, plain
from anypage.core.document import Asset, Brand, Design
from anypage.core.errors import InputError
from anypage.core.requests import Look
from anypage.design.emphasis import with_wished_sizes
from anypage.design.forms import Form, Shape, forms, shape_of
from anypage.design.paging import as_leaflet, as_slides, in_order, pages_of
from anypage.design.sections import length
from anypage.design.traits import Traits, traits_of
from anypage.dialect.placeholders import FIELD
from anypage.resources.catalog.categories import Category, find_category
from anypage.resources.catalog.styles import find_style

LOGO = "logo"  # the brand's logo: its id, and its name among a page's assets
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_AMERICAN = re.compile(r"(?<![A-Z])\$ ?\d|\(?\b\d{3}(?:\) ?|-)\d{3}-\d{4}\b")  # a price or phone
_GROWN_UP = re.compile(r"\b(?:[3-9]\d|10\d)(?:st|nd|rd|th)\b|\b(?:turn\w*|is) [3-9]\d\b", re.I)
_PAPER_NAME = re.compile(
    r"invoice|quot(?:e|ation)|estimate|receipt|purchase order|credit note|rechnung|angebot"
    r"|factur[ae]|factuur|fa[kt]tura|devis|offerte|presupuesto|preventivo",
    re.I,
)
_PAPER_NUMBER = re.compile(rf"(?:tax )?(?:{_PAPER_NAME.pattern})\W*(?:n[or°º]|number)?\W*", re.I)
DECKS = ("presentation", "carousel")
TWO_SIDED = ("trifold brochure", "postcard", "business card")
# With breaks of their own, these are sides and leaves to hold in the hand, and not chapters.
_FOLDED_FORMS = ("menu", "price-list", "schedule", "brochure", "listing", "recipe")
_MOST_LEAVES = 8
_LEAF = 900  # characters that any back or inner page holds
_MOST_FLYER_SECTIONS, _MOST_FLYER_ROWS = 3, 6
_STORY = 120  # characters under a heading
_TURNED_PAGE = 0.3
_COPY_PT = 6.0
_LARGE_PRINT_PT = 14.0
_LONGEST_FLYER = 1100  # characters; more than this, of no known kind, is a report


class Job(NamedTuple):
    """What is to be set, and on what. `wanted` holds the choices that the user has made."""

    content: Content
    assets: dict[str, Asset]
    photos: tuple[Figure, ...]
    logos: tuple[Figure, ...]
    category: Category
    canvas: Canvas
    wanted: Design
    text: str  # every printed string, for questions about length and script
    named: str  # the drawing of a thing that the head mentions, if any
    blocks: tuple[Block, ...]  # the content's, in the order and on the pages where they are set

    @property
    def form(self) -> Form:
        form = forms()[self.category.form]
        is_grid = self.category.form in ("schedule", "planner", "slide")
        if self.wants("large-type") and form.flows and not (is_grid or self.pages):
            return replace(form, least_pt=_LARGE_PRINT_PT)  # it runs on, where others must fit
        # Loose elements come from one page, whose type may have been smaller than we would choose.
        is_copy = not self.wanted.decorate and self.pages == 1
        return replace(form, least_pt=min(form.least_pt, _COPY_PT)) if is_copy else form

    @property
    def shape(self) -> Shape:
        return shape_of(self.canvas)

    @property
    def style(self) -> str:
        """The style asked for, by the user or else by the content; empty if none is."""
        return self.wanted.style or next(iter(self.content.wishes.styles), "")

    @property
    def mood(self) -> Mood:
        """The tone of the occasion. A quiet style quietens a lively one, and fun livens it."""
        content, usual = self.content, self.category.mood or self.form.mood
        head = (content.kicker, content.lead_in, content.title, content.subtitle)
        if usual == "playful" and _GROWN_UP.search(" ".join(map(plain, head))):
            usual = "elegant"
        mood = content.wishes.mood or usual
        style = find_style(self.style) if self.style else None
        styled: Mood = "" if not style else "playful" if style.name == "playful" else style.mood
        is_lively = mood not in ("solemn", "serious")
        is_fun = styled == "playful" and mood == usual == "serious" and not content.wishes.mood
        return styled if styled and (is_lively or is_fun) else mood

    @property
    def is_bare(self) -> bool:
        """Whether it is asked to be plain."""
        return bool(self.style) and find_style(self.style).name == "minimalist"

    @property
    def is_sober(self) -> bool:
        """Whether a plain or grave look was asked for, and is not only usual for its kind."""
        return (
            self.is_bare
            or self.wants("no-art")
            or self.content.wishes.mood in ("solemn", "serious")
        )

    @property
    def reference(self) -> Item | None:
        """The fact that says what an invoice is, "Invoice 4471", where its head does not."""
        content = self.content
        head = " ".join(map(plain, (content.kicker, content.title)))
        if self.category.form != "invoice" or _PAPER_NAME.search(head):
            return None
        facts = (item for block in content.blocks if block.role == "facts" for item in block.items)
        return next((i for i in facts if _PAPER_NUMBER.fullmatch(plain(i.label))), None)

    @property
    def subject(self) -> Subject:
        return self.content.wishes.subject or self.category.subject

    @property
    def drawing(self) -> str:
        """What to illustrate it with: a thing that it names, or else its subject."""
        if self.mood == "solemn":
            return self.subject if self.subject in ("memorial", "faith") else ""
        if self.is_plain:
            return ""
        # A subject may have been guessed, and a wrong picture costs most under a brand's name.
        is_vague = self.is_branded or self.subject in BROAD
        if self.category.form == "invitation" and not self.content.wishes.subject:
            return self.named  # its kind alone is too weak a sign of the occasion
        # Some kinds of page settle their subject, as a wine list does and a class's flyer does not.
        is_settled = self.subject == self.category.subject and self.category.form != "poster"
        is_settled = is_settled and not (self.is_branded and self.category.form == "menu")
        return self.named or (self.subject if is_settled or not is_vague else "")

    @property
    def is_plain(self) -> bool:
        """Whether it is better without any illustration."""
        return self.form.work or self.is_bare or self.wants("large-type") or self.wants("low-ink")

    @property
    def is_branded(self) -> bool:
        return bool(self.logos or self.wanted.brand.colors)

    @property
    def pages(self) -> int:
        """The number of pages asked for, or 0."""
        return self.wanted.pages or self.content.wishes.pages

    @property
    def breaks(self) -> int:
        """How many further pages the content itself starts."""
        return sum(block.new_page for block in self.blocks)

    def wants(self, device: Device) -> bool:
        return device in self.content.wishes.devices

    def has_place(self, place: Place) -> bool:
        return any(block.place == place for block in self.blocks)

    @property
    def is_deck(self) -> bool:
        """Whether it is a slide, a deck or a carousel."""
        form, name = self.category.form, self.category.name
        is_swiped = form == "social" and name not in TWO_SIDED and (self.breaks or self.pages > 1)
        return bool(form == "slide" or name in DECKS or is_swiped)

    @property
    def is_leaflet(self) -> bool:
        """Whether it is a front with a back or a few inner pages."""
        is_held = not self.form.flows or self.category.form in _FOLDED_FORMS
        is_panelled = self.category.name == "trifold brochure"
        return 0 < self.breaks < _MOST_LEAVES and is_held and not (self.is_deck or is_panelled)

    @property
    def runs_on(self) -> bool:
        """Whether it is running text, whose last page may end anywhere."""
        return self.form.work and not self.pages and self.category.form != "price-list"

    @property
    def is_read_on(self) -> bool:
        """Whether its reader expects to turn pages, so that small type is not worth one less."""
        return self.category.form in ("newsletter", "report")

    @property
    def page_cost(self) -> float:
        """What one more page weighs against empty room and unusual type."""
        return _TURNED_PAGE if self.is_read_on else 1.0

    @property
    def has_folios(self) -> bool:
        """Whether its pages are numbered, as a sheet's two sides and a leaflet's are not."""
        is_sheet = self.has_place("back") or (self.pages == 2 and not self.form.work)
        is_sheet = is_sheet or self.is_leaflet or self.category.form == "menu"
        return self.is_deck or (self.form.flows and not is_sheet)

    @property
    def front_characters(self) -> int:
        """As `characters`, for the first page alone."""
        return self.characters - sum(map(length, pages_of(self.blocks)[1:]))

    @property
    def characters(self) -> int:
        """How much there is to say, dates aside: changing one must not change the design."""
        items = (item for block in self.content.blocks for item in block.items)
        return len(self.text) - sum(len(plain(i.value)) for i in items if i.kind == "date")

    @property
    def right_to_left(self) -> bool:
        translated = sum(length(block) for block in self.blocks if block.place == "translation")
        opening = self.text[: min(2000, len(self.text) - translated)]
        return len(RIGHT_TO_LEFT.findall(opening)) > 0.4 * sum(map(str.isalpha, opening))

    def traits(self, image: str) -> Traits:
        """What a picture looks like. One that `fill` will supply is taken for a photo."""
        return traits_of(self.assets[image]) if image in self.assets else Traits()


def prepare(content: Content, pictures: Mapping[str, Asset], look: Look, *, decorate: bool) -> Job:
    """The job for a content, in which every one of `pictures` has a place."""
    wanted = with_wished_sizes(_wanted(look, decorate), content.wishes.devices)
    content = identified(_with_figures(content, pictures))
    assets, figures = dict(pictures), list(content.figures)
    logo = wanted.brand.logo
    if logo and logo not in assets.values():
        assets[LOGO] = logo
        figures.insert(0, Figure(LOGO, LOGO, kind="logo"))
    text = "\n".join(strings_of(content))
    if not text.strip() and not assets:
        raise InputError("There is nothing to put on the page; give it some text or a picture.")
    category = find_category(look.category or content.category or _likely_kind(content, text))
    if look.category:
        content = replace(content, category=category.name)
    canvas = look.canvas or Canvas.parse(
        content.wishes.size or _usual_size(category, content.lang, text)
    )
    category = as_used(category, canvas)
    logos = tuple(f for f in figures if _is_logo(f, assets.get(f.image), logo))
    photos = tuple(figure for figure in figures if figure not in logos)
    named, blocks = _named(content, category), in_order(content.blocks)
    job = Job(content, assets, photos, logos, category, canvas, wanted, text, named, blocks)
    return job._replace(blocks=_over_pages(job))


def _likely_kind(content: Content, text: str) -> str:
    """The category for a content that names none."""
    blocks = content.blocks
    sections = sum(bool(block.heading) for block in blocks)
    stories = sum(b.role == "paragraph" and bool(b.heading) and length(b) > _STORY for b in blocks)
    rows = sum(len(block.items) for block in blocks if block.role == "table")
    if len(text) > _LONGEST_FLYER:
        return "report"
    if stories > 1 and any(block.role == "picture" for block in blocks):
        return "newsletter"
    is_tabular = rows > (_MOST_FLYER_ROWS if content.title else 0)
    return "fact sheet" if is_tabular or sections > _MOST_FLYER_SECTIONS else "flyer"


def _over_pages(job: Job) -> tuple[Block, ...]:
    """The blocks, with breaks for the pages asked for, where no flow will make them."""
    if job.pages < 2 or job.breaks or job.category.name in TWO_SIDED:
        return job.blocks
    if job.is_deck:
        return as_slides(job.blocks, job.pages)
    is_short = len(job.text) <= _LEAF * job.pages and job.pages <= _MOST_LEAVES
    headings = sum(bool(block.heading) for block in job.blocks)
    is_booklet = job.category.form in _FOLDED_FORMS and 2 < job.pages <= headings + 1
    is_divided = is_short and (is_booklet or job.category.form == "brochure" or not job.form.flows)
    return as_leaflet(job.blocks, job.pages) if is_divided else job.blocks


def as_used(category: Category, canvas: Canvas | None) -> Category:
    """The kind that a page is on a canvas: upright slides on a screen are a carousel."""
    is_upright = canvas and canvas.dpi == SCREEN_DPI and shape_of(canvas) in ("tall", "square")
    return find_category("carousel") if is_upright and category.name == "presentation" else category


def _named(content: Content, category: Category) -> str:
    # On these the title is a person, whose name says nothing of the subject.
    title = "" if category.form in ("resume", "certificate", "card") else content.title
    lines = (title, content.subtitle, content.kicker, content.lead_in, content.brand)
    return next(filter(None, (drawing_for(plain(line)[:200]) for line in lines)), "")


def _usual_size(category: Category, lang: str, text: str) -> str:
    """The category's size. An office sheet is US Letter for an American text, and else A4."""
    paper, dash, turn = category.size.partition("-")
    if paper not in ("a4", "letter"):
        return category.size
    is_american = lang.startswith("en") and _AMERICAN.search(text)
    return ("letter" if is_american else "a4") + dash + turn


def _wanted(look: Look, decorate: bool) -> Design:
    """The earlier design, if there is one, with whatever the look asks for afresh."""
    like = look.like or Design("", seed=look.seed, decorate=decorate)
    changes: dict[str, object] = {"decorate": like.decorate and decorate}
    if look.design or look.template:
        changes |= {"name": look.design, "template": look.template, "arrangement": ""}
        changes |= {"theme": "", "palette": 0}
    if look.styles:
        changes |= {"style": look.styles[0], "theme": "", "palette": 0, "colors": ()}
        # A style that is asked for now must show, so only the logo stays of an earlier brand.
        changes["brand"] = Brand(logo=like.brand.logo)
    if any((look.brand.colors, look.brand.heading_font, look.brand.body_font, look.brand.logo)):
        changes["brand"] = look.brand
    changes |= {key: value for key in ("colors", "pages", "seed") if (value := getattr(look, key))}
    return replace(like, **changes)


def _with_figures(content: Content, pictures: Mapping[str, Asset]) -> Content:
    named = {part.image for part in parts_of(content) if isinstance(part, Item | Figure)} - {""}
    for image in named - pictures.keys():
        if not FIELD.search(image):
            raise InputError(f"The picture {image[:60]!r} was not supplied; add it or drop it.")
    loose = tuple(Figure(key) for key in pictures if key not in named)
    return replace(content, figures=content.figures + loose)


def _is_logo(figure: Figure, asset: Asset | None, brand_logo: Asset | None) -> bool:
    if figure.kind != "auto" or asset is None:
        return figure.kind == "logo"
    return asset == brand_logo or traits_of(asset).kind == "logo"
