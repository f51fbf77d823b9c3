"""Image sources, which turn a placeholder's alt text and size into a picture."""

from pathlib import Path

from anypage.art.filling import fill_placeholders
from anypage.art.source import ArtSource, ImageSource, Wanted
from anypage.core.errors import InputError

__all__ = ["ImageSource", "Wanted", "fill_placeholders", "open_source"]


def open_source(spec: str | None) -> ImageSource:
    """The source named `art` (the default), `diffusers:MODEL`, `openai:MODEL` or by a folder."""
    if not spec or spec == "art":
        return ArtSource()
    kind, _, model = spec.partition(":")
    if kind == "diffusers" and model:
        from anypage.art.diffusion import DiffusionSource

        return DiffusionSource(model)
    if kind == "openai" and model:
        from anypage.art.service import ServiceSource

        return ServiceSource(model)
    if (folder := Path(spec).expanduser()).is_dir():
        from anypage.art.folder import FolderSource

        return FolderSource(folder)
    raise InputError(
        f"{spec} is not an image source; give art, a folder, diffusers:MODEL or openai:MODEL."
    )
