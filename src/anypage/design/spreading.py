"""Sharing out the room that is left on a document's pages."""

from collections.abc import Sequence

from anypage import browser
from anypage.core.layout import Layout
from anypage.design.portions import Sizes
from anypage.design.rendering import render
from anypage.design.solving import Setting, script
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
    sizes = list(setting.sizes)
    jobs = [(render(plan, portions[n]).page, {"airs": _AIRS, **sizes[n]._asdict()}) for n in roomy]
    answers = browser.run_script(f"({script('airing')})({script('solve')})", jobs) if jobs else []
    for n, answer in zip(roomy, answers, strict=True):
        if answer:
            portions[n], sizes[n] = portions[n]._replace(air=answer[0]), Sizes(*answer[1])
    return Setting(plan, tuple(portions), tuple(sizes))
