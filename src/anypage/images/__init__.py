"""Image sources, which turn a placeholder's alt text and size into a picture."""

from pathlib import Path

from anypage.core.errors import InputError
from anypage.images.filling import fill_placeholders
from anypage.images.source import ArtSource, ImageSource, Wanted

__all__ = ["ImageSource", "Wanted", "fill_placeholders", "open_source"]


def open_source(spec: str | None) -> ImageSource:
    """The source named `art` (the default), `diffusers:MODEL`, `openai:MODEL` or by a folder."""
    if not spec or spec == "art":
        return ArtSource()
    kind, _, model = spec.partition(":")
    if kind == "diffusers" and model:
        from anypage.images.diffusion import DiffusionSource

        return DiffusionSource(model)
    if kind == "openai" and model:
        from anypage.images.service import ServiceSource

        return ServiceSource(model)
    if (folder := Path(spec).expanduser()).is_dir():
        from anypage.images.folder import FolderSource

        return FolderSource(folder)
    raise InputError(
        f"{spec} is not an image source; give art, a folder, diffusers:MODEL or openai:MODEL."
    )
