"""What both exports are made of: picture files and filled-in templates."""

import json
import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from string import Template

from anypage.core.document import Asset
from anypage.core.files import write_atomically

#: Both trainers read these as the places of media, wherever they stand.
MARKER = re.compile("<(?:image|video|audio)>")


def store_pictures(folder: Path, pictures: Iterable[Asset]) -> list[str]:
    """Write each distinct picture once, and return the paths relative to `folder`."""
    paths = []
    for picture in pictures:
        paths.append(f"pictures/{picture.digest[:2]}/{picture.digest}.{picture.mime.split('/')[1]}")
        if not (folder / paths[-1]).exists():
            write_atomically(folder / paths[-1], picture.data)
    return paths


def packaged(name: str) -> str:
    """The text of a file in this package."""
    return (files(__package__) / name).read_text("utf-8")


def write_template(folder: Path, name: str, **values: object) -> None:
    """Fill in templates/`name`. A rate is written 1.0e-04, since YAML 1.1 reads 1e-4 as text."""
    shown = {k: f"{v:.1e}" if k == "rate" else v for k, v in values.items()}
    text = Template(packaged(f"templates/{name}")).substitute(shown)
    write_atomically(folder / name, text.encode())


def quoted(text: str) -> str:
    """A string as YAML and Hydra read it back unchanged."""
    return json.dumps(text, ensure_ascii=False)
