"""Messages that were written for the command line, for those who are not at one."""

import re

_OPTION = re.compile(
    r"--(size|pages?|design|category|like|style|wish|brand|encoding|tab|locale|bleed|sheet)\b"
)
_FONT_FOLDER = re.compile(r" [^.]*-fonts folder[^.]*\.")
#: Advice that has another form in the studio, or none.
_IN_THE_STUDIO = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r",? (or )?ask for more with --pages", ""),
        (r",? or leave --design out", ", or choose another design"),
        (r"make it a document with --category report", "start it again as a report"),
        (r"(choose|pick)[^;.]* with --page\b", "save fewer pages in a file of their own"),
        (r"[^;.]*--encoding\b[^;]*", " save it as CSV UTF-8 or as XLSX."),
        (r"[^;.]*--tab\b[^;]*", " save the one that you want in a file of its own."),
        (r"save it beside a Markdown file, or pass it with --image", "add it with Photos"),
        (r"with --image\b", "with Photos"),
        (r"--model would write it", "type over it"),
        (r"run `anypage catalog` for the list", "choose one from the list"),
        (r"`anypage fit` or `restyle` redoes it", "the next edit on the page redoes it"),
        (r"give it to `anypage fill` with a template", "open a page, then use Mail merge"),
        (r"; see docs/\w+\.md", ""),
    )
]


def for_programs(message: str) -> str:
    """A message that names a request's fields in place of options."""
    return _OPTION.sub(r"`\1`", re.sub(r"--image\b", "`images`", message))


def for_people(message: str) -> str:
    """A message for someone in the studio."""
    for pattern, words in _IN_THE_STUDIO:
        message = pattern.sub(words, message)
    return _OPTION.sub(r"\1", message)


def without_font_folder(note: str) -> str:
    """A note on a deck that is delivered without its font files."""
    return _FONT_FOLDER.sub("", note)
