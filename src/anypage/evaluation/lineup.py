"""Reading the names of the systems that an evaluation compares."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from msgspec.structs import replace

from anypage.core.errors import InputError
from anypage.core.requests import Task
from anypage.evaluation.cases import Case
from anypage.evaluation.model_systems import Fitted, Model
from anypage.evaluation.outputs import Output
from anypage.evaluation.systems import BuiltIn, Folder, Reference, System, TextToImage
from anypage.models import ModelSettings

#: `[NAME=]builtin`, `reference`, `model:MODEL[@URL]`, `image:SOURCE` or `folder:PATH`; a model's
#: settings; or a name with either.
SystemSpec = str | ModelSettings | tuple[str, "str | ModelSettings"]
_SPEC = re.compile(r"(?:([^=:]+)=)?(?:(builtin|reference)|(model|image|folder):(.+))", re.DOTALL)
_AT_SERVER = re.compile(r"@(?=https?://)")


def line_up(
    specs: Iterable[SystemSpec],
    task: Task,
    image_source: str | None,
    stored: Callable[[str, Case], Output],
) -> list[System]:
    """The systems that `specs` name. A model that is to be fitted gives two, the raw one first.

    `stored` reads what a system, given by name, has made of a case.
    """
    systems: list[System] = []
    for name, kind, target in map(read_spec, specs):
        if kind == "model":
            settings = target if isinstance(target, ModelSettings) else model_at(target)
            label = name or _short(settings.model)
            raw = Model(label, settings, image_source)
            systems.append(raw)
            if settings.fit and settings.mode == "html":
                systems.append(Fitted(f"{label} fitted", raw.identity, partial(stored, label)))
        elif kind == "folder":
            path = Path(str(target))
            systems.append(Folder(name or path.resolve().name, path))
        elif kind == "image":
            systems.append(TextToImage(name or _short(str(target)), str(target), task))
        else:
            systems.append((BuiltIn if kind == "builtin" else Reference)(name or kind, kind))
    names = [system.name.casefold() for system in systems]
    if not names or len(set(names)) < len(names):
        raise InputError("Name at least one system, and tell two alike apart with NAME=SYSTEM.")
    return systems


def read_spec(spec: SystemSpec) -> tuple[str, str, str | ModelSettings]:
    """A system's name (empty if it has none), its kind, and what it refers to."""
    if isinstance(spec, tuple):
        return spec[0], *read_spec(spec[1])[1:]
    if isinstance(spec, ModelSettings):
        return "", "model", spec
    if not (match := _SPEC.fullmatch(spec)):
        raise InputError(
            f"{spec.partition('@')[0]!r} is not a system; give builtin, reference, model:NAME, "
            "image:SOURCE or folder:PATH."
        )
    return match[1] or "", match[2] or match[3], match[4] or ""


def model_at(address: str, **flags: object) -> ModelSettings:
    """The settings for `MODEL` or `MODEL@URL`; `flags` and then variables give the rest."""
    name, *server = _AT_SERVER.split(address, maxsplit=1)
    settings = ModelSettings.resolve(**{**flags, "model": name})
    if settings is None:
        raise InputError("A model's name is empty; write NAME or NAME@URL.")
    return replace(settings, base_url=server[0]) if server else settings


def guard_key(systems: Sequence[System], judge: ModelSettings | None) -> None:
    """Refuse to send one server's key to another."""
    used = [judge, *(system.settings for system in systems if isinstance(system, Model))]
    servers = {urlsplit(s.base_url or "").netloc for s in used if s and not s.is_local}
    if len(servers) > 1 and os.environ.get("ANYPAGE_API_KEY"):
        raise InputError(
            "ANYPAGE_API_KEY would be sent to several servers; unset it (OPENAI_API_KEY goes to "
            "OpenAI alone), or run each server apart and compare their pages with folder:PATH."
        )


def _short(name: str) -> str:
    return re.split(r"[/\\]", name.removeprefix("hf:").rstrip("/\\"))[-1]
