"""Sharing out the room that is left on a document's pages."""

from collections.abc import Sequence

from anypage import browser
from anypage.core.layout import Layout
from anypage.design.portions import Sizes
from anypage.design.rendering import render
from anypage.design.solving import Setting, script
from anypage.quality.faults import empty_share

_AIRS = (4, 3, 2, 1)  # the steps of css/flow.css
_RUNNING_AIRS = (2, 1)
_ROOMY = 0.17  # of a page's height, in one empty band
_SET_CLOSE = ("letter", "invoice")  # these end where they end
_FEW = 4  # of more pages than this, one is always full


def spread(setting: Setting, layouts: Sequence[Layout]) -> Setting:
    """The setting with as much air on each roomy page as it holds at the same size of type.

    Running text is spaced alike on all its pages.
    """
    job = setting.plan.job
    if setting.plan.template.pages != "flow" or job.category.form in _SET_CLOSE:
        return setting
    is_running = len(layouts) > 1 and job.runs_on
    if is_running and len(layouts) > _FEW:
        return setting
    roomy = [n for n, page in enumerate(layouts) if empty_share(page) > _ROOMY]
    if not roomy:
        return setting
    if not is_running:
        return _with_air(setting, roomy, _AIRS)
    alike = (_with_air(setting, range(len(layouts)), (air,)) for air in _RUNNING_AIRS)
    return next((way for way in alike if all(p.air for p in way.portions)), setting)


def _with_air(setting: Setting, pages: Sequence[int], airs: Sequence[int]) -> Setting:
    """Each of these pages with the first of `airs` that it holds."""
    plan, portions, sizes = setting.plan, list(setting.portions), list(setting.sizes)
    jobs = [(render(plan, portions[n]).page, {"airs": airs, **sizes[n]._asdict()}) for n in pages]
    answers = browser.run_script(f"({script('airing')})({script('solve')})", jobs)
    for n, answer in zip(pages, answers, strict=True):
        if answer:
            portions[n], sizes[n] = portions[n]._replace(air=answer[0]), Sizes(*answer[1])
    return Setting(plan, tuple(portions), tuple(sizes))
