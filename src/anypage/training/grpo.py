"""What HARL changes in TRL's GRPO trainer. Importing this loads the training libraries."""

from typing import Any

from transformers import TrainerCallback
from trl import GRPOTrainer

from anypage.core.errors import ModelError
from anypage.training.settings import Harl

_PATIENCE_STEPS = 5


class BoundedTrainer(GRPOTrainer):  # type: ignore[misc]
    """Generates no more sequences at once than the micro-batch.

    TRL generates a device's share of a whole step together: at the paper's sizes, 40 pages of up
    to 6,144 tokens. vLLM schedules its own memory, so it still gets them all.
    """

    def _generate_single_turn(self, prompt_ids: Any, images: Any, num_generations: int) -> Any:
        generate = super()._generate_single_turn
        if self.use_vllm:
            return generate(prompt_ids, images, num_generations)
        size, completions = self.args.per_device_train_batch_size, []
        for start in range(0, len(prompt_ids), size):
            part = slice(start, start + size)
            completions += generate(prompt_ids[part], images and images[part], num_generations)[0]
        return completions, None, None


class StopWithoutPages(TrainerCallback):  # type: ignore[misc]
    """Ends a run in which no rollout is a page: all rewards are equal, so nothing is learnt."""

    def __init__(self, settings: Harl) -> None:
        self._settings = settings

    def on_log(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        patience = min(_PATIENCE_STEPS, state.max_steps)
        last = [entry for entry in state.log_history if "rendered" in entry][-patience:]
        if len(last) < patience or any(entry["rendered"] for entry in last):
            return
        cut = sum(entry["completions/clipped_ratio"] for entry in last) / patience
        raise ModelError(
            f"No rollout was a whole page in {patience} steps, so HARL has nothing to learn from; "
            f"{cut:.0%} were cut off at {self._settings.max_tokens:,} tokens. "
            + ("Raise --max-tokens." if cut > 0.5 else "Start from a model with more SFT.")
        )
