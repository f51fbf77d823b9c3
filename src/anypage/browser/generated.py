"""The boxes that a Layout does not list: pseudo-elements, and the root.

No script can measure a pseudo-element, so they come from a DevTools snapshot of the stage.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Any

import msgspec
from msgspec import Struct

from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.browser.worker import Worker
from anypage.core.document import Asset, Page
from anypage.core.layout import Box

_ELEMENT = 1


class Generated(Struct):
    """`kind` is before, after, marker or first-letter of the Layout's node `owner`; or root."""

    owner: int
    kind: str
    box: Box
    style: dict[str, str]
    lines: list[tuple[str, Box]] = []


def generated_boxes(pages: Sequence[Page], styles: Sequence[str]) -> list[list[Generated]]:
    """Each page's root and displayed pseudo-elements, with the computed `styles`."""

    def submit(page: Page) -> Future[Any]:
        served: dict[str, Asset] = {}
        options = {"styles": [], "line_texts": False}
        request = msgspec.json.encode({"jobs": [stage(page, served)], "options": options})

        async def job(worker: Worker) -> Any:
            await worker.call_on_frame("measureBatch", request.decode(), served)
            asked = {"computedStyles": list(styles)}
            return await worker.session.send("DOMSnapshot.captureSnapshot", asked)

        return shared_pool().submit(job)

    return [_read(future.result(), styles) for future in [submit(d) for d in pages]]


def _read(snapshot: dict[str, Any], styles: Sequence[str]) -> list[Generated]:
    strings, staged = snapshot["strings"], snapshot["documents"][1]
    layout, boxes = staged["layout"], staged["textBoxes"]
    wanted = dict(_owners(staged["nodes"], strings))
    found: dict[int, Generated] = {}
    for node, values, bounds in zip(
        layout["nodeIndex"], layout["styles"], layout["bounds"], strict=True
    ):
        # A pseudo-element's own box comes first; further entries for its node hold its text.
        if node in wanted and node not in found:
            style = {
                n: strings[value] for n, value in zip(styles, values, strict=True) if value >= 0
            }
            found[node] = Generated(*wanted[node], Box(*bounds), style)
    for entry, bounds, start, length in zip(
        boxes["layoutIndex"], boxes["bounds"], boxes["start"], boxes["length"], strict=True
    ):
        if generated := found.get(layout["nodeIndex"][entry]):
            units = strings[layout["text"][entry]].encode("utf-16-le", "replace")
            text = units[2 * start : 2 * (start + length)].decode("utf-16-le", "replace")
            generated.lines.append((text, Box(*bounds)))
    return list(found.values())


def _owners(nodes: dict[str, Any], strings: list[str]) -> Iterator[tuple[int, tuple[int, str]]]:
    """For the root and each pseudo-element: its snapshot index, its owner and its kind."""
    pseudo = dict(zip(nodes["pseudoType"]["index"], nodes["pseudoType"]["value"], strict=True))
    numbers: dict[int, int] = {}  # snapshot index to Layout index
    for index, parent in enumerate(nodes["parentIndex"]):
        name = strings[nodes["nodeName"][index]]
        if index in pseudo:
            if parent in numbers:
                yield index, (numbers[parent], strings[pseudo[index]])
        elif name == "HTML":
            yield index, (0, "root")
        elif name == "BODY" or (parent in numbers and nodes["nodeType"][index] == _ELEMENT):
            numbers[index] = len(numbers)
