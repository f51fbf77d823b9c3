"""The systems that can be evaluated. Each turns a batch of cases into outputs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from anypage.art import Wanted, open_source
from anypage.art.source import GeneratingSource
from anypage.core.document import Page
from anypage.core.errors import InputError, PageError
from anypage.core.requests import DerenderRequest, Look, MakeRequest, Task
from anypage.evaluation.cases import Case
from anypage.evaluation.outputs import Output, OutputFolder
from anypage.evaluation.threads import in_threads

# The paper's prompt for its text-to-image baseline (appendix C).
_PICTURE_PROMPT = (
    "A flat, digital, single page {category} document in a top-down view, clearly presenting "
    "text and image content according to the intention: {intention}. Use styles {styles}."
)


class System(ABC):
    """One column of the results."""

    #: Whether its outputs are made here, and so are kept in the evaluation's folder.
    generates = True

    def __init__(self, name: str, identity: str) -> None:
        self.name = name
        #: What tells it from another system of the same name. It holds no secret.
        self.identity = identity

    def revision(self, case: Case) -> str:
        """Changes when a stored result for the case has gone out of date."""
        return ""

    @abstractmethod
    def produce(self, cases: Sequence[Case]) -> Iterable[Output]:
        """An output for each case, in order. Only a failure of the machinery raises."""


class Reference(System):
    """The cases' own pages: what each metric gives for the ground truth."""

    generates = False

    def produce(self, cases: Sequence[Case]) -> Iterable[Output]:
        return (Output(case.reference) for case in cases)


class Folder(System):
    """Another system's HTML, pictures or flat boxes."""

    generates = False

    def __init__(self, name: str, path: Path) -> None:
        if not path.is_dir():
            raise InputError(f"{path} is not a folder; give the folder of a system's outputs.")
        super().__init__(name, f"folder:{path.resolve()}")
        self.outputs = OutputFolder(path)

    def revision(self, case: Case) -> str:
        return self.outputs.digest(case)

    def produce(self, cases: Sequence[Case]) -> Iterable[Output]:
        return map(self.outputs.read, cases)


class BuiltIn(System):
    """The reader and the designs, or the derenderer."""

    def revision(self, case: Case) -> str:
        return version("anypage")

    def produce(self, cases: Sequence[Case]) -> Iterable[Output]:
        return attempts(_built_in, cases, (InputError, PageError))


class TextToImage(System):
    """An image model that draws the whole page as one picture."""

    def __init__(self, name: str, source: str, task: Task) -> None:
        if task != "make":
            raise InputError(f"A text-to-image system cannot {task}; evaluate it on make.")
        super().__init__(name, f"image:{source}")
        self._source = open_source(source)
        if not isinstance(self._source, GeneratingSource):
            raise InputError(f"{source} is no image model; give diffusers:MODEL or openai:MODEL.")

    def produce(self, cases: Sequence[Case]) -> Iterator[Output]:
        for case in cases:
            entry, canvas = case.entry, case.reference.canvas
            prompt = _PICTURE_PROMPT.format(
                category=entry.category,
                intention=entry.request_text.rstrip("."),
                styles=", ".join(entry.styles),
            )
            wanted = Wanted(prompt, canvas.width, canvas.height, case.selection.seed)
            yield Output(picture=self._source.make([wanted])[0])


def attempts(
    work: Callable[[Case], Page],
    cases: Sequence[Case],
    failures: tuple[type[Exception], ...],
    threads: int = 0,
) -> Iterator[Output]:
    """Each case's page, in order. An exception among `failures` is a failed generation."""

    def attempt(case: Case) -> Output:
        _ = case.request  # a case that cannot be read is no failure of the system
        try:
            return Output(work(case))
        except failures as error:
            return Output(error=str(error))

    return in_threads(attempt, cases, threads)


def _built_in(case: Case) -> Page:
    request = case.request
    if isinstance(request, DerenderRequest):
        from anypage.derendering import derender

        return next(derender(request)).page
    from anypage.design import design
    from anypage.reading.briefs import read_brief
    from anypage.reading.elements import read_elements

    look = replace(in_catalog(request.look), pages=1)
    if isinstance(request, MakeRequest):
        reading = read_brief(request.brief, category=look.category)
    else:
        reading = read_elements(request.texts, ordered=request.ordered)
    decorate = isinstance(request, MakeRequest)
    return design(reading.content, request.pictures, look, decorate=decorate)[0].page


def in_catalog(look: Look) -> Look:
    """A look without the category and styles that the catalog lacks; those are inferred."""
    from anypage.resources.catalog.categories import find_category
    from anypage.resources.catalog.styles import find_style

    def known(find: Callable[[str], object], name: str) -> bool:
        try:
            return bool(name and find(name))
        except InputError:
            return False

    category = look.category if known(find_category, look.category) else ""
    styles = tuple(style for style in look.styles if known(find_style, style))
    return replace(look, category=category, styles=styles)
