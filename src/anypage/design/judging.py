"""What a finished setting is worth, and which wishes it leaves unmet. The weights are our own."""

from collections.abc import Iterator, Sequence
from statistics import median

from anypage.core.document import Page
from anypage.core.fault import Fault
from anypage.core.layout import Layout
from anypage.design.choosing import unmet_arrows
from anypage.design.forms import unit_of
from anypage.design.solving import Setting
from anypage.quality.faults import empty_share

_WEAK, _MOST_WEAK = 0.4, 3  # for each text of low contrast
_UNMET, _STICKER = 4.0, 0.7
_AIRY, _PER_EMPTY = 0.25, 5.0  # an empty band over this share of the height is a hole
_LARGE_PHOTO, _PER_PHOTO = 0.42, 14.0  # its share of the page
_LARGE_TYPE, _PER_TYPE = 3.6, 2.0  # in hundredths of the page's mean side


def loss(
    setting: Setting, pages: Sequence[Page], layouts: Sequence[Layout], faults: Sequence[Fault]
) -> float:
    """The merit that a design loses by how it turned out."""
    job, first = setting.plan.job, layouts[0]
    lost = _WEAK * min(_MOST_WEAK, sum(fault.code == "low-contrast" for fault in faults))
    lost += _UNMET * (job.pages not in (0, len(pages)))
    lost += _STICKER * ("--plate:1" in pages[0].html)
    # A short letter or invoice ends where it ends.
    judged = () if job.is_deck else layouts[:-1] if job.runs_on else layouts
    # A leaf is the same behind any front.
    own = (
        page for page, portion in zip(judged, setting.portions, strict=False) if not portion.leaf
    )
    emptiest = max(map(empty_share, own), default=0)
    lost += _PER_EMPTY * max(0, emptiest - _AIRY - 0.2 * job.wants("clear-foot"))
    if job.wants("large-photo") and job.photos:
        names = {photo.image for photo in job.photos}
        area = sum(picture.visible.area for picture in first.pictures if picture.src in names)
        lost += _PER_PHOTO * max(0, _LARGE_PHOTO - area / (job.canvas.width * job.canvas.height))
    if job.wants("large-type") and first.texts and not job.form.flows:
        size = median(text.size for text in first.texts) / unit_of(job.canvas)
        lost += _PER_TYPE * max(0, _LARGE_TYPE - size)
    return lost


def unmet_wishes(setting: Setting) -> Iterator[Fault]:
    """A fault for each thing that was asked for, and that the document does not have."""
    job, count = setting.plan.job, len(setting.portions)
    if job.pages not in (0, count):
        step = "give it more to say" if count < job.pages else "shorten it or remove a break"
        message = f"it has {count} page(s), and not the {job.pages} asked for; {step}"
        yield Fault("wrong-page-count", message, amount=abs(count - job.pages), unit="pages")
    if unmet_arrows(job.content, setting.plan.template):
        message = f"the design {setting.plan.design.name!r} draws no arrow; choose one for a sign"
        yield Fault("arrow-missing", message, amount=1, unit="arrows")
