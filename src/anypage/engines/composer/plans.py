"""The candidates worth measuring for a job, most promising first."""

import random
from collections.abc import Iterator, Mapping

from anypage.engines.composer.page import Job, Plan
from anypage.engines.composer.skeletons import SKELETONS
from anypage.engines.composer.theme import Theme
from anypage.engines.composer.treatments import TREATMENTS

# For a skeleton that a form does not list: it is tried when the others do not suit the canvas.
_UNLISTED = 0.05
_ON_REQUEST = ("bare", "feature", "byline")  # treatments that only a skeleton or a form calls for
_Preferences = Mapping[str, tuple[str, ...]]


def plans(
    job: Job, themes: list[Theme], preferred: _Preferences, count: int, rng: random.Random
) -> list[Plan]:
    """`count` plans. The best skeletons come in several versions and the rest in one."""
    priors = {name: _prior(job, name, themes[0]) + rng.uniform(0, 0.22) for name in _usable(job)}
    roles = sorted({block.role for block in job.content.blocks})
    found = [
        Plan(
            name,
            themes[0],
            {role: _order(job, role, preferred, rng, vary=version > 1) for role in roles},
            columns,
            _extras(job, name, version),
            prior - 0.05 * (version > 1),
        )
        for name, prior in priors.items()
        for version, columns in enumerate(_columns(job))
    ]
    versions = len(_columns(job))
    ranked = sorted(
        enumerate(found), key=lambda entry: 0.14 * (entry[0] % versions) - entry[1].prior
    )
    return [plan for _, plan in ranked[:count]]


def _usable(job: Job) -> Iterator[str]:
    aspect = job.canvas.width / job.canvas.height
    photos = job.content.photos
    for name, skeleton in SKELETONS.items():
        backdrop = bool(photos) and photos[0].traits.kind == "photo" and not photos[0].caption
        if skeleton.aspects[0] <= aspect <= skeleton.aspects[1] and (
            backdrop or skeleton.picture != "photo"
        ):
            yield name


def _prior(job: Job, name: str, theme: Theme) -> float:
    prior = job.form.skeletons.get(name, _UNLISTED)
    if name in theme.style.skeletons:
        prior += 0.26 - 0.045 * theme.style.skeletons.index(name)
    need, photos, blocks = SKELETONS[name].picture, job.content.photos, job.content.blocks
    if photos:
        prior -= {"none": 0.5, "small": 0.2 * job.form.display}.get(need, 0)
    elif need == "large" and not job.form.art:
        prior -= 0.5
    if name == "rail" and sum(bool(block.heading) for block in blocks) < 2:
        prior -= 0.45
    if name in ("trifold", "bands") and len(blocks) < 3:
        prior -= 0.6
    if name in ("panel", "sidebar", "sidebar-end", "bento") and len(blocks) < 2 - (name == "panel"):
        prior -= 0.6
    if name in ("framed", "arch", "crown", "medallion", "diploma") and not theme.style.centred:
        prior -= 0.15
    return prior


def _columns(job: Job) -> tuple[int, ...]:
    """The most columns in each version of a skeleton."""
    items = sum(len(block.items) + len(block.rows) for block in job.content.blocks)
    wide = job.canvas.width > 1.15 * job.canvas.height
    if items > 40 or (wide and items > 14):
        return 3, 2, 3, 2
    if len(job.content.blocks) > 4:
        return 2, 3, 1, 2
    return (2, 1, 2, 1) if items > 8 or wide else (1, 2, 1, 2)


def _extras(job: Job, name: str, version: int) -> str:
    count = len(job.content.photos)
    small = SKELETONS[name].picture in ("small", "none")
    if count == 1:
        return (
            "badge"
            if small and (job.form.photo <= 0.1 or (version == 1 and name == "letterhead"))
            else "gallery"
        )
    if SKELETONS[name].picture == "photo" or name in ("card", "medallion", "arch") or small:
        return "badge" if count == 2 and name != "stub" and not job.form.award else "gallery"
    return ("badge" if count == 2 else "gallery", "collage")[version % 2]


def _order(
    job: Job, role: str, preferred: _Preferences, rng: random.Random, *, vary: bool
) -> tuple[str, ...]:
    """A role's treatments by preference; to `vary` is to swap the first two now and then."""
    known = [treatment.name for treatment in TREATMENTS[role]]
    wishes = (*preferred.get(role, ()), *job.form.treatments.get(role, ()))
    usual = [t.name for t in TREATMENTS[role] if not t.test and t.name not in _ON_REQUEST][:2]
    order = list(dict.fromkeys([name for name in wishes if name in known] or usual))
    if vary and rng.random() < 0.6:
        order[:2] = order[1::-1]
    return ("run", *order) if role == "facts" else tuple(order)
