"""A layout's text nodes, gathered into the paragraphs that a reader sees."""

from anypage.core.layout import Layout, Text


def paragraphs_of(layout: Layout) -> dict[int, list[Text]]:
    """The texts of each element that lays out lines, by its node."""
    found: dict[int, list[Text]] = {}
    for text in layout.texts:
        found.setdefault(text.block, []).append(text)
    return found


def paragraph_words(layout: Layout) -> dict[int, str]:
    """The words of each displayed paragraph, by its node."""
    texts = paragraphs_of(layout).items()
    return {block: " ".join(text.text for text in own) for block, own in texts}
