"""A text with the tagger's spans, which follow it when it is cut or changed."""

from msgspec import Struct
from msgspec.structs import replace

from anypage.reading.tagger.labels import OBEYED, PRINTED, Span


class Marked(Struct, frozen=True):
    """The spans are in order, and their offsets are into `text`."""

    text: str
    spans: tuple[Span, ...] = ()

    @property
    def printed(self) -> list[Span]:
        """The spans whose words go on the page."""
        return [span for span in self.spans if span.role in PRINTED]

    @property
    def unprinted(self) -> list[str]:
        """The stretches between the printed spans."""
        edges = [0, *(edge for s in self.printed for edge in (s.start, s.end)), len(self.text)]
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    @property
    def roles(self) -> list[str]:
        """The roles of the printed spans, in order."""
        return [span.role for span in self.printed]

    @property
    def is_obeyed(self) -> bool:
        """Whether some of it says what to make."""
        return any(span.role in OBEYED for span in self.spans)

    @property
    def share(self) -> float:
        """How much of it is marked for printing, counting letters and digits."""
        marked = sum(sum(map(str.isalnum, self.words(span))) for span in self.printed)
        return marked / max(sum(map(str.isalnum, self.text)), 1)

    def words(self, span: Span) -> str:
        """The text of a span."""
        return self.text[span.start : span.end]

    def part(self, start: int, end: int | None = None, edges: str = " ") -> "Marked":
        """The stretch from `start` to `end`, without any of `edges` at either side."""
        words = self.text[start:end]
        start += len(words) - len(words.lstrip(edges))
        end = start + len(words.strip(edges))
        spans = (
            replace(span, start=max(span.start - start, 0), end=min(span.end, end) - start)
            for span in self.spans
            if span.start < end and span.end > start
        )
        return Marked(self.text[start:end], tuple(spans))

    def spliced(self, start: int, end: int, new: str = "") -> "Marked":
        """With `new` in the place of a stretch. A span that holds the stretch holds `new`."""
        stop = start + len(new)
        spans = (
            replace(
                span,
                start=span.start if span.start <= start else max(span.start - end, 0) + stop,
                end=span.end - end + stop if span.end >= end else min(span.end, start),
            )
            for span in self.spans
        )
        text = self.text[:start] + new + self.text[end:]
        return Marked(text, tuple(span for span in spans if text[span.start : span.end].strip()))
