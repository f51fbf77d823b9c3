"""A language model as a system: its raw pages, and the same pages once fitted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version

import msgspec
from msgspec.structs import replace

from anypage.art import fill_placeholders, open_source
from anypage.core.document import Page
from anypage.core.errors import InputError, ModelError, PageError
from anypage.core.requests import MakeRequest
from anypage.dataset.flat import read_flat
from anypage.evaluation.cases import Case
from anypage.evaluation.outputs import Output
from anypage.evaluation.systems import System, attempts, in_catalog
from anypage.models import AnswerError, ModelSettings, Reply, open_model
from anypage.prompts import build_messages, read_reply, to_document

_IDENTIFYING = ("model", "mode", "best_of", "prompt_form", "max_tokens", "temperature")


class Model(System):
    """A model's first answer, unrepaired: no fault is sent back to it.

    `image_source` fills the placeholders of `make`, as the paper does before judging.
    """

    def __init__(self, name: str, settings: ModelSettings, image_source: str | None) -> None:
        identity = [*(getattr(settings, field) for field in _IDENTIFYING), image_source]
        super().__init__(name, msgspec.json.encode(identity).decode())
        self.settings = replace(settings, fit=False, retries=0)
        self._images = open_source(image_source)
        if not settings.is_local:
            open_model(settings)  # a missing key is reported before anything is written

    def produce(self, cases: Sequence[Case]) -> Iterator[Output]:
        for case, output in zip(cases, self._answers(cases), strict=True):
            if output.page and case.selection.task == "make":
                yield Output(fill_placeholders(output.page, self._images, case.selection.seed))
            else:
                yield output

    def _answers(self, cases: Sequence[Case]) -> Iterator[Output]:
        if self.settings.mode == "outline" or self.settings.best_of > 1:
            threads = 1 if self.settings.is_local else self.settings.concurrency
            yield from attempts(self._by_engine, cases, (AnswerError, PageError), threads)
            return
        chat = open_model(self.settings)
        conversations = [build_messages(case.request, chat.form) for case in cases]
        replies = chat.complete_each(conversations, seed=cases[0].selection.seed)
        for case, reply in zip(cases, replies, strict=True):
            if isinstance(reply, ModelError) and not isinstance(reply, AnswerError):
                raise reply
            yield Output(error=str(reply)) if isinstance(reply, ModelError) else _read(reply, case)

    def _by_engine(self, case: Case) -> Page:
        from anypage.generation import generate

        request = case.request
        if isinstance(request, MakeRequest) and self.settings.mode == "outline":
            request = replace(request, look=in_catalog(request.look))
        return generate(request, self.settings)[0].page


class Fitted(System):
    """Another system's pages after repair. `raw` gives that system's output for a case."""

    def __init__(self, name: str, identity: str, raw: Callable[[Case], Output]) -> None:
        super().__init__(name, f"fitted:{identity}")
        self._raw = raw

    def revision(self, case: Case) -> str:
        return version("anypage")

    def produce(self, cases: Sequence[Case]) -> Iterable[Output]:
        return attempts(self._fit, cases, (AnswerError, PageError))

    def _fit(self, case: Case) -> Page:
        from anypage.fitting import fit

        output = self._raw(case)
        if output.page is None:
            raise AnswerError(output.error)
        return fit(output.page).page


def _read(reply: Reply, case: Case) -> Output:
    """A reply as a page. One that was cut off is scored as far as it goes."""
    canvas = case.reference.canvas
    try:
        html = read_reply(reply.text).html
        if not html and '"elements"' in reply.text:
            html = read_flat(reply.text).to_html(canvas)
        if not html:
            return Output(error=f"The reply holds no page: {reply.text[:120]!r}")
        return Output(to_document(html, canvas, case.pictures.values()))
    except (InputError, ModelError) as error:
        return Output(error=str(error))
