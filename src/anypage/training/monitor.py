"""A run's progress bar, and the curves and sample pages that it writes at each checkpoint."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from transformers import TrainerCallback

from anypage.browser import screenshots
from anypage.core.errors import ModelError, PageError
from anypage.core.files import write_atomically
from anypage.core.progress import log, track
from anypage.core.requests import Task
from anypage.dataset import Dataset
from anypage.models import ModelSettings, Reply
from anypage.models.checkpoints import Checkpoint
from anypage.models.local import LocalChat
from anypage.models.settings import LOCAL_PREFIX
from anypage.training.cases import Case, held_out
from anypage.training.curves import draw_curves, write_curves
from anypage.training.rollouts import read_page
from anypage.training.settings import Tuning

_SAMPLE_SIDE_PX = 1000


class Monitor(TrainerCallback):  # type: ignore[misc]
    """Follows the logged figures named in `curves`, and the same held-out prompts throughout."""

    def __init__(
        self,
        settings: Tuning,
        checkpoint: Checkpoint,
        dataset: Dataset,
        tasks: Sequence[Task],
        curves: Sequence[str],
    ) -> None:
        self._folder, self._curves, self._checkpoint = Path(settings.output), curves, checkpoint
        self._cases: list[Case] = []
        self._max_tokens = 1
        self._bar: Iterator[int] = iter(())
        if settings.samples and (split := held_out(dataset)):
            keys = split.choose(tasks, limit=settings.samples, seed=settings.seed)
            self._cases = [split.case(key) for key in keys]
            answers = (checkpoint.tokenizer.encode(split.answer(key) or "") for key in keys)
            # A half-trained model may never stop by itself.
            self._max_tokens = 2 * max(map(len, answers))

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            steps = range(state.global_step, state.max_steps)
            self._bar = iter(track(steps, "Training", state.max_steps, state.global_step))
            next(self._bar, None)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        next(self._bar, None)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        replies = self._sample()  # in every process: a sharded model needs them all
        if not state.is_world_process_zero:
            return
        history = [entry for entry in state.log_history if "loss" in entry]
        figures = ", ".join(f"{name} {history[-1][name]:.4g}" for name in self._curves)
        log.info("Saved step %d: %s", state.global_step, figures)
        write_curves(self._folder / "curves.csv", history)
        draw_curves(self._folder / "curves.png", {"": history}, self._curves)
        for number, (case, reply) in enumerate(zip(self._cases, replies, strict=True), 1):
            self._render(case, reply, self._folder / f"samples/{state.global_step:06}-{number}")

    def _sample(self) -> list[Reply | ModelError]:
        settings = ModelSettings(f"{LOCAL_PREFIX}{self._folder}", max_tokens=self._max_tokens)
        model = self._checkpoint.model
        model.eval()
        chat = LocalChat(settings, self._checkpoint)
        replies = list(chat.complete_each([case.messages for case in self._cases]))
        model.train()
        return replies

    def _render(self, case: Case, reply: Reply | ModelError, stem: Path) -> None:
        """A sample that fails is reported, and never ends the run."""
        if isinstance(reply, ModelError):
            log.info("Sample %s was not written: %s", stem.name, reply)
            return
        write_atomically(stem.with_suffix(".txt"), reply.text.encode())
        if page := read_page(reply.text, case.target):
            scale = min(1.0, _SAMPLE_SIDE_PX / max(page.canvas.width, page.canvas.height))
            try:
                picture = next(screenshots([page], scale=scale, full_page=True))
            except PageError as error:
                log.info("Sample %s has no picture: %s", stem.name, error)
            else:
                write_atomically(stem.with_suffix(".png"), picture)
