"""The workspace's one saved brand, in a file that `--brand` reads too."""

import json
from pathlib import Path

from anypage.core.document import Brand
from anypage.core.files import write_all
from anypage.pipeline.brands import load_brand


class SavedBrand:
    """Colours, fonts and a logo, kept in a folder."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "brand.json"

    @property
    def file(self) -> Path | None:
        """The brand file, once there is one."""
        return self._path if self._path.exists() else None

    def load(self) -> Brand:
        """The brand, which is empty until one is saved."""
        return load_brand(self.file)

    def save(self, brand: Brand) -> None:
        """Replace the brand."""
        fonts = {"heading": brand.heading_font, "body": brand.body_font}
        logo = brand.logo and f"logo{Path(brand.logo.file_name).suffix}"
        fields = {"colors": brand.colors, "fonts": fonts, "logo": logo}
        files = {self._path.with_name(logo): brand.logo.data} if logo and brand.logo else {}
        write_all(files | {self._path: json.dumps(fields, indent=2).encode()})
