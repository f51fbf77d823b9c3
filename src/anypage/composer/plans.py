"""The candidates worth measuring for a job, most promising first."""

import random
from collections.abc import Iterator

from anypage.composer.grouping import has_tracks
from anypage.composer.page import Extras, Job, Plan
from anypage.composer.skeletons import SKELETONS
from anypage.composer.theme import Theme
from anypage.composer.treatments import TREATMENTS
from anypage.core.outline import Role

# For a skeleton that a form does not list: it is tried when the others do not suit the job.
_UNLISTED = 0.05
_ON_REQUEST = ("bare", "feature", "byline")  # treatments that only a skeleton or a form calls for
# Treatments that suit few blocks, and those better than any other does.
_WHEN_APT = {"facts": ("run",), "paragraph": ("articles",), "figures": ("alone",)}
_WHEN_APT_AFAR = {"paragraph": ("chips",)}
_WHEN_APT_IN_HAND = {"paragraph": ("callout",), "facts": ("chips",)}
_CAPACIOUS = ("letterhead", "strip", "type", "band", "split-end", "sidebar", "panel", "hero")
_AIRY = ("hero", "split-end", "framed", "poster", "medallion", "type", "card", "showcase")
_CENTRED = ("framed", "arch", "crown", "medallion", "diploma")
_FEWEST_BLOCKS = {
    "trifold": 3,
    "bands": 3,
    "sidebar": 2,
    "sidebar-end": 2,
    "bento": 2,
    "panel": 1,
    "offset": 2,
}
_CROWDED = 700  # characters


def plans(job: Job, theme: Theme, rng: random.Random) -> list[Plan]:
    """Several versions of every usable skeleton. A later version waits for other skeletons."""
    roles = sorted({block.role for block in job.content.blocks})
    whim = 0.6 if job.seed else 0.2  # a seed is given in the hope of something else
    ranked = []
    for name in _usable(job):
        prior = _prior(job, name, theme) + rng.uniform(0, whim)
        for version, columns in enumerate(_columns(job)):
            varied = version > 1
            treatments: dict[str, tuple[str, ...]] = {
                role: _order(job, role, rng, vary=varied) for role in roles
            }
            extras = _extras(job, name, version)
            # One great photo with two small ones is a composition; a pair or a crowd compete.
            rivalry = 0.25 * (extras == "collage" and len(job.content.photos) != 3)
            plan = Plan(name, theme, treatments, columns, extras, prior - 0.1 * varied - rivalry)
            ranked.append((0.14 * version - plan.prior, plan))
    return [plan for _, plan in sorted(ranked, key=lambda entry: entry[0])]


def second_thoughts(untried: list[Plan], *, sparse: bool) -> list[Plan]:
    """One plan of each skeleton that holds the most or, for `sparse` content, needs the least."""
    firsts = {plan.skeleton: plan for plan in reversed(untried) if sparse or plan.columns > 1}
    return [firsts[name] for name in (_AIRY if sparse else _CAPACIOUS) if name in firsts]


def _usable(job: Job) -> Iterator[str]:
    aspect, photos = job.canvas.width / job.canvas.height, job.content.photos
    backdrop = bool(photos) and photos[0].traits.kind == "photo" and not photos[0].caption
    for name, (_, picture, (low, high)) in SKELETONS.items():
        if low <= aspect <= high and (backdrop or picture != "photo"):
            yield name


def _prior(job: Job, name: str, theme: Theme) -> float:
    """How well a skeleton suits the form, the style and the content, before it is tried."""
    style, blocks, room = theme.style, job.content.blocks, SKELETONS[name].picture
    prior = job.form.skeletons.get(name, _UNLISTED)
    if name in style.skeletons:
        prior += 0.32 - 0.06 * style.skeletons.index(name)
    if job.content.photos:
        prior -= {"none": 0.5, "small": 0.2 * job.form.display}.get(room, 0)
    elif room == "large" and not job.form.art:
        prior -= 0.5
    prior -= 0.45 * (name == "rail" and sum(bool(block.heading) for block in blocks) < 2)
    prior -= 0.3 * (name == "band" and job.led_by_data)  # its head takes the grid's height
    prior -= 0.6 * (name.startswith("sidebar") and len({block.role for block in blocks}) < 2)
    prior -= 0.6 * (len(blocks) < _FEWEST_BLOCKS.get(name, 0))
    if name == "offset":  # its narrow column is flush, and holds little
        prior -= 0.2 * style.centred + 0.06 * max(0, sum(len(b.items) for b in blocks) - 8)
    return prior - 0.2 * (name in _CENTRED and not style.centred)


def _columns(job: Job) -> tuple[int, ...]:
    """The most columns in each version of a skeleton."""
    items = sum(len(block.items) + len(block.rows) for block in job.content.blocks)
    wide = job.landscape
    if items > 40 or (wide and items > 14):
        return 3, 2, 3, 2
    if len(job.content.blocks) > 4:
        return 2, 3, 1, 2
    return (2, 1, 2, 1) if items > 8 or wide else (1, 2, 1, 2)


def _extras(job: Job, name: str, version: int) -> Extras:
    count, room = len(job.content.photos), SKELETONS[name].picture
    small = room in ("small", "none")
    if count == 1:
        slight = job.form.photo <= 0.1 or (name in ("letterhead", "rail") and job.led_by_data)
        return "badge" if small and slight else "gallery"
    # A badge shows a photo very small: it needs a name beside it, or a page with no room.
    suits_badge = bool(job.content.outline.brand) or len(job.content.text) > _CROWDED
    if room == "large" and name not in ("card", "medallion") and (version % 2 or not suits_badge):
        return "collage"
    # A cutout stays whole, and would be a speck as a badge.
    pair = count == 2 and job.content.photos[1].traits.kind == "photo"
    return "badge" if pair and suits_badge and name != "stub" else "gallery"


def _order(job: Job, role: Role, rng: random.Random, *, vary: bool) -> tuple[str, ...]:
    """A role's treatments by preference; to `vary` is to swap the first two now and then."""
    known = [treatment.name for treatment in TREATMENTS[role]]
    wishes = (*job.category.treatments.get(role, ()), *job.form.treatments.get(role, ()))
    usual = [
        t.name for t in TREATMENTS[role] if not t.test and t.most > 1 and t.name not in _ON_REQUEST
    ][:2]
    order = list(dict.fromkeys([name for name in wishes if name in known] or usual))
    if vary and role != "chart" and rng.random() < 0.6:
        order[:2] = order[1::-1]
    form = job.form
    by_distance = _WHEN_APT_AFAR if form.display else _WHEN_APT_IN_HAND
    if role == "list" and not form.display and (job.thin or job.landscape):
        order.insert(0, "tiles")
    if role == "schedule" and "tiles" in order and any(map(has_tracks, job.content.blocks)):
        order.insert(0, "tiles")  # only tints tell parallel tracks apart
    if role == "priced" and sum(len(b.items) for b in job.content.blocks if b.role == role) in (
        2,
        3,
    ):
        order.insert(0, "tiles")  # so few are there to be compared
    formal = form.award or form.couple or form.packed
    return (*_WHEN_APT.get(role, ()), *(() if formal else by_distance.get(role, ())), *order)
