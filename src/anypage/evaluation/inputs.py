"""A case's request as files, for running another system on it."""

from pathlib import Path

import msgspec

from anypage.core.requests import DerenderRequest, MakeRequest
from anypage.evaluation.cases import Case
from anypage.evaluation.outputs import file_stem


def input_files(case: Case, folder: Path) -> dict[Path, bytes]:
    """ID.png for `derender`; ID.json for `make`; ID.json and its pictures for `compose`."""
    request, stem, canvas = case.request, file_stem(case.entry.id), case.reference.canvas
    if isinstance(request, DerenderRequest):
        return {folder / f"{stem}.png": request.data}
    fields: dict[str, object] = {"width": canvas.width, "height": canvas.height}
    pictures = {f"{stem}/{file_stem(name)}": asset.data for name, asset in case.pictures.items()}
    if isinstance(request, MakeRequest):
        look = request.look
        fields |= {"category": look.category, "styles": look.styles, "brief": request.brief}
    else:
        fields |= {"texts": request.texts, "images": list(pictures)}
    files = {f"{stem}.json": msgspec.json.format(msgspec.json.encode(fields)), **pictures}
    return {folder / name: data for name, data in files.items()}
