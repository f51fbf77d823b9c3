"""Sharing out the room that is left on a document's pages."""

from collections.abc import Sequence

from anypage.core.layout import Layout
from anypage.design.solving import Setting, Trial, solve
from anypage.quality.faults import empty_share

_AIRS = (4, 3, 2, 1)  # the steps of css/flow.css
_ROOMY = 0.17  # of a page's height, in one empty band
_SET_CLOSE = ("letter", "invoice")  # these end where they end


def spread(setting: Setting, layouts: Sequence[Layout]) -> Setting:
    """The setting with as much air on each roomy page as it holds at the same size of type."""
    plan, portions = setting.plan, list(setting.portions)
    job = plan.job
    if plan.template.pages != "flow" or job.category.form in _SET_CLOSE:
        return setting
    ends = len(layouts) > 1 and job.runs_on
    roomy = [
        n for n, page in enumerate(layouts[: -1 if ends else None]) if empty_share(page) > _ROOMY
    ]
    tried = [(n, portions[n]._replace(air=air)) for n in roomy for air in _AIRS]
    if not tried:
        return setting
    scales = [sizes.scale for sizes in setting.sizes]
    solved = solve([Trial(plan, portion, scales[n], scales[n]) for n, portion in tried])
    sizes = list(setting.sizes)
    for (n, portion), found in reversed(list(zip(tried, solved, strict=True))):
        if found and found.awkward <= sizes[n].awkward:
            portions[n], sizes[n] = portion, found
    return Setting(plan, tuple(portions), tuple(sizes))
