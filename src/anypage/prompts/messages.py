"""The one builder of messages, for inference, training and dataset exports alike."""

from collections.abc import Iterable

from anypage.core.canvas import Canvas
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.pictures import read_picture
from anypage.core.requests import (
    ComposeRequest,
    DerenderRequest,
    Look,
    MakeRequest,
    Request,
    Task,
)
from anypage.models.chat import Message, PromptForm
from anypage.prompts.wording import font_names, json_parts, wording

_NO_PICTURE = Asset.of(b"", "image/png")


def picture_name(index: int, width: int, height: int) -> str:
    """DocHTML's file name for a page's picture. It gives the height first."""
    return f"image_{index}_{height}x{width}.png"


def name_pictures(pictures: Iterable[Asset]) -> dict[str, Asset]:
    """Pictures under the names by which a model's page refers to them."""
    return {picture_name(i, p.width, p.height): p for i, p in enumerate(pictures)}


def task_of(request: Request) -> Task:
    """Which of the paper's three tasks a request is."""
    if isinstance(request, DerenderRequest):
        return "derender"
    return "make" if isinstance(request, MakeRequest) else "compose"


def build_messages(request: Request, form: PromptForm, *, description: str = "") -> list[Message]:
    """The conversation that asks a model for a page.

    `bare` is one user turn with the JSON of the paper's appendix B; `full` adds the rules and
    the task (appendices A.2 and C). A `description` of the page, as data synthesis has, extends
    a full `make`. The request needs its canvas, and its pictures as PNG, JPEG or WebP.
    """
    fields = _fields(request)
    if form == "bare":
        return [Message("user", json_parts(fields))]
    task: str = task_of(request)
    order = ""
    if not isinstance(request, DerenderRequest):
        fields |= _wishes(request.look) | _named_images(request)
    if isinstance(request, ComposeRequest):
        order = "The texts are in reading order." if request.ordered else "Their order is random."
    elif description:
        task, fields["description"] = "synthesise", description
    return [_rules_message(), Message("user", json_parts(fields, wording(task, order=order)))]


def _rules_message() -> Message:
    """The system turn that teaches a general model the dialect."""
    return Message("system", (wording("rules", fonts=font_names()),))


def annotation_messages(screenshot: Asset) -> list[Message]:
    """Asks for a page's intention and description (appendix A.1); see `read_annotation`."""
    return [Message("user", (wording("annotate"), screenshot))]


def _fields(request: Request) -> dict[str, object]:
    if isinstance(request, DerenderRequest):
        # A dataset's prompt column needs only the text, and so gives a canvas and no picture.
        screenshot = read_picture(request.data, request.name) if request.data else _NO_PICTURE
        canvas = request.canvas or Canvas.of(screenshot.width, screenshot.height)
        return {"width": canvas.width, "height": canvas.height, "screenshot": screenshot}
    look = request.look
    if look.canvas is None:
        raise InputError("A model must be told the size of its page; give a size.")
    size = {"width": look.canvas.width, "height": look.canvas.height}
    if isinstance(request, MakeRequest):
        return size | {"category": look.category, "styles": look.styles, "intention": request.brief}
    images = {f"image_{index}": p for index, p in enumerate(request.pictures.values())}
    return size | {"texts": request.texts, "images": images}


def _wishes(look: Look) -> dict[str, object]:
    wishes = {
        "category": look.category,
        "styles": look.styles,
        "colors": look.brand.colors or look.colors,
        "heading_font": look.brand.heading_font,
        "body_font": look.brand.body_font,
    }
    return {name: wish for name, wish in wishes.items() if wish}


def _named_images(request: MakeRequest | ComposeRequest) -> dict[str, object]:
    named = name_pictures(request.pictures.values())
    images = []
    for key, (name, picture) in zip(request.pictures, named.items(), strict=True):
        entry: dict[str, object] = {"src": name, "width": picture.width, "height": picture.height}
        if isinstance(request, MakeRequest) and key in request.brief:
            entry["mentioned_as"] = key
        if picture == request.look.brand.logo:
            entry["role"] = "logo"
        images.append(entry | {"picture": picture})
    return {"images": images} if images or isinstance(request, ComposeRequest) else {}
