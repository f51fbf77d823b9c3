"""What each form of page asks of the composer, from forms.toml. Categories name these forms."""

from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct


class Form(Struct, frozen=True, forbid_unknown_fields=True):
    """Proportions and preferences. Lengths are shares of the canvas's mean side."""

    text: float  # the usual size of body text
    title: float  # the usual size of the title
    skeletons: dict[str, float]  # each with its preference, 1 being the usual best
    treatments: dict[str, tuple[str, ...]] = {}  # by role, best first
    photo: float = 0.3  # the share of the page that a photo deserves
    art: float = 0.0  # and that an illustration does, if there is no photo
    margin: float = 0.06
    growth: float = 1.3  # past this scale, spacing grows faster than type
    announces: bool = False  # with only a few lines to say, it is set as a poster
    packed: bool = False  # its parts follow on closely, and spare room is left at the foot
    display: bool = False  # seen from afar: a coloured title and large facts
    light: bool = False  # printed in an office or written on, so never on dark paper
    couple: bool = False  # a title such as "Ana & Luis" takes a line for each name
    award: bool = False  # the kicker names the document and the title its recipient


@cache
def forms() -> dict[str, Form]:
    """Every form, by name."""
    data = files(__package__).joinpath("forms.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, Form])
