"""A larger or smaller title or logo, as overrides that every design honours."""

from collections.abc import Collection

from msgspec.structs import replace

from anypage.core.content import Device
from anypage.core.document import Design, Override

#: What each device resizes, and by how much: enough to be seen at a glance.
STEPS: dict[Device, tuple[str, float]] = {
    "large-title": ("title", 1.6),
    "small-title": ("title", 0.75),
    "large-logo": ("logo", 1.6),
    "small-logo": ("logo", 0.68),
}


def with_wished_sizes(design: Design, devices: Collection[Device]) -> Design:
    """The design with an override for each such device, unless it has one for that part."""
    wished = {part: Override(step) for device, (part, step) in STEPS.items() if device in devices}
    return replace(design, overrides=wished | design.overrides)
