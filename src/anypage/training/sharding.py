"""What a run needs once FSDP shares its model out. Importing this loads the training libraries."""

from pathlib import Path
from typing import Any

from torch.distributed.fsdp import FSDPModule
from transformers import TrainerCallback


class ShareUnusedWeights(TrainerCallback):  # type: ignore[misc]
    """Lets FSDP 2 reduce gradients when only some processes' prompts have pictures."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **more: Any) -> None:
        for module in more["model"].modules():
            if isinstance(module, FSDPModule):
                module.set_reduce_scatter_unused_params(True, recurse=False)


def save_whole(trainer: Any, folder: Path) -> None:
    """Checkpoints may be sharded, but with that setting `save_model` would write nothing."""
    if trainer.is_fsdp_enabled:
        trainer.accelerator.state.fsdp_plugin.set_state_dict_type("FULL_STATE_DICT")
    trainer.save_model(str(folder))
