"""What the first screen asks for: designs for a brief, a file, or texts and photos."""

from pathlib import Path
from typing import Any, Literal

from msgspec.structs import replace

import anypage
from anypage.core.content import Block, Item
from anypage.core.files import decode_text
from anypage.pipeline.inputs import load_markup, load_pictures
from anypage.pipeline.result import Result
from anypage.pipeline.sources import SUFFIXES, Source, understand
from anypage.server.bodies import Body, Design, Engines, Upload

_PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".heic")


class Start(Body):
    """`put_back` holds clauses that an earlier reading left out, and that the user wants."""

    mode: Literal["make", "compose", "file"]
    words: str = ""
    file: Upload | None = None
    images: list[Upload] = []
    category: str = ""
    style: str = ""
    design: Design = ""
    size: str = ""
    put_back: list[str] = []
    use_brand: bool = False
    use_model: bool = False
    variants: int = 1
    seed: int = 0

    @property
    def is_copied(self) -> bool:
        """Whether the file keeps its own look, so that there is only one design of it."""
        suffix = Path(self.file.name).suffix.lower() if self.file else ".md"
        return suffix in (*_PICTURES, ".html", ".htm") or suffix not in SUFFIXES

    def run(self, engines: Engines, brand: Path | None) -> Result:
        """The designs."""
        model = engines.model_if(self.use_model)
        if self.file and Path(self.file.name).suffix.lower() in (".html", ".htm"):
            return load_markup(decode_text(self.file.data, self.file.name), None)
        if self.file and self.is_copied:
            return anypage.derender(self.file.data, model=model, image_source=engines.image_source)
        images = [image.named() for image in self.images]
        options: dict[str, Any] = {
            **self.model_dump(include={"category", "design", "variants", "seed"}),
            "styles": self.style,
            "size": self.size or None,
            "brand": brand if self.use_brand else None,
            "model": model,
        }
        if self.mode == "compose":
            texts = [line.strip() for line in self.words.splitlines()]
            return anypage.compose({"texts": texts, "images": images}, **options)
        source: Source = self.file.named() if self.file else self.words
        if self.put_back:
            reading = understand(source, load_pictures(images), category=self.category).reading
            kept = [clause for clause in reading.left_out if clause in self.put_back]
            added = (Block("paragraph", items=(Item(text=clause),)) for clause in kept)
            source = replace(
                reading,
                content=replace(reading.content, blocks=(*reading.content.blocks, *added)),
                left_out=tuple(clause for clause in reading.left_out if clause not in kept),
            )
        return anypage.make(source, images=images, image_source=engines.image_source, **options)
