"""What is wrong with a page."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from anypage.core.layout import Box

Severity = Literal["error", "warning"]


class Fault(Struct, frozen=True):
    """One flaw, with a stable `code`, the element at fault and a measured `amount` of `unit`."""

    code: str
    message: str
    severity: Severity = "error"
    node: int = 0  # index into Layout.nodes
    element: str = "body"
    amount: float = 0.0
    unit: str = "px"
    box: Box | None = None
    page: int = 1  # its number in the document

    def __str__(self) -> str:
        return f"{self.severity}: {self.code}: {self.element}: {self.message}"


def errors(faults: Iterable[Fault]) -> list[Fault]:
    """The faults that make a page unsound."""
    return [fault for fault in faults if fault.severity == "error"]
