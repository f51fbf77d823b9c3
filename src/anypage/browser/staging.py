"""A Page in the form that js/stage.js mounts."""

from typing import Any

from anypage.core.document import Asset, Page
from anypage.core.pictures import data_uri
from anypage.dialect.font_stacks import base_css
from anypage.dialect.sources import replace_sources

# Smaller assets travel inside the job; larger ones are fetched once by each worker.
_INLINE_BYTES = 4096


def stage(page: Page, served: dict[str, Asset], css: str = "") -> dict[str, Any]:
    """The job for a page, with `css` added last. Assets to be served are put in `served`."""
    indices: dict[str, int] = {}
    assets: list[tuple[str, bool]] = []

    def url_of(name: str, asset: Asset) -> str:
        if name not in indices:
            indices[name] = len(assets)
            if len(asset.data) <= _INLINE_BYTES:
                address = data_uri(asset)
            else:
                address = f"/asset/{asset.digest}"
                served[address] = asset
            assets.append((address, name not in page.assets))
        return f"\0{indices[name]}\0"  # parsed HTML never holds a NUL

    html = replace_sources(page, url_of, keep_names=True)
    html = html.replace("</head>", f"<style>{base_css(html)}{css}</style></head>", 1)
    canvas = page.canvas
    return {"html": html, "assets": assets, "width": canvas.width, "height": canvas.height}
