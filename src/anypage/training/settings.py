"""The options of each stage. Defaults are the paper's (section 4.1) wherever it gives one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from anypage.core.requests import Task
from anypage.quality.reward import DEFAULT_CURVE, Curve

BASE_MODEL = "Qwen/Qwen2.5-VL-7B-Instruct"
GPUS = 8
MAX_PIXELS = 768 * 768  # LLaMA-Factory's default; the paper gives none


def _count(description: str, least: int = 1) -> Meta:
    return Meta(ge=least, description=description)


_Epochs = Annotated[float, Meta(gt=0, description="passes over the examples")]
_Rate = Annotated[float, Meta(gt=0, le=1, description="the learning rate")]
_Batch = Annotated[int, _count("prompts in one optimiser step, over all devices")]
_Limit = Annotated[int, _count("use a random subset of this many rows; 0 uses all", 0)]
_Task = Annotated[Task, Meta(description="the task; the paper trains one model for each")]
_MaxTokens = Annotated[int, _count("the longest answer to generate")]
_LoraRank = Annotated[int, _count("the adapter's rank; 0 tunes every parameter", 0)]
_MaxPixels = Annotated[int, _count("scale each picture down to this area", 56 * 56)]
_KeptPixels = Annotated[int, _count("scale pictures down to this area; 0 follows the model", 0)]
_MaxLength = Annotated[int, _count("leave out, and count, examples of more tokens than this")]
_Hard = Annotated[str, Meta(description="a folder from `train mine`; without it, every row")]
_Reward = Annotated[
    Literal["sound", "paper"],
    Meta(description="sound also charges for faults and a task left undone; paper is height"),
]
_Gamma = Annotated[float, Meta(description="the share of a page that may stay bare for free")]
_Alpha = Annotated[float, Meta(description="the slope of the penalty for overflow")]
_Representation = Annotated[
    Literal["html", "absolute", "flat"],
    Meta(description="the form of the answers; absolute and flat are for the paper's ablation"),
]


class Stage(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What every stage takes."""

    output: Annotated[str, Meta(min_length=1, description="the folder to write, or to resume in")]
    seed: Annotated[int, _count("the same seed gives the same result", 0)] = 0


class DataStage(Stage, frozen=True, kw_only=True):
    """A stage that reads the training split of a dataset."""

    data: Annotated[str, Meta(description="a dataset from `synth`, or the official DocHTML")]
    limit: _Limit = 0


class Tuning(DataStage, frozen=True, kw_only=True):
    """What SFT and HARL share."""

    steps: Annotated[int, _count("stop after this many optimiser steps; 0 follows --epochs", 0)] = 0
    micro_batch: Annotated[int, _count("the most sequences that one device takes at a time")] = 1
    save_every: Annotated[int, _count("steps between checkpoints, curves and samples")] = 100
    samples: Annotated[int, _count("held-out pages to render at each checkpoint", 0)] = 4


class Sft(Tuning, frozen=True, kw_only=True):
    """Fine-tune a vision-language model on one task or a mix."""

    model: Annotated[str, Meta(description="a Hugging Face id or folder")] = BASE_MODEL
    task: Annotated[tuple[Task, ...], Meta(min_length=1, description="a task; repeat for a mix")]
    representation: _Representation = "html"
    paired_with: Annotated[
        tuple[Literal["html", "absolute", "flat"], ...],
        Meta(description="keep only the rows that would also be kept in this form"),
    ] = ()
    lora_rank: _LoraRank = 32
    batch: _Batch = 128
    rate: _Rate = 1e-4
    epochs: _Epochs = 3.0
    max_length: _MaxLength = 16384
    max_pixels: _MaxPixels = MAX_PIXELS


class Mine(DataStage, frozen=True, kw_only=True):
    """Run the SFT model over the training set and keep the cases whose height is furthest off."""

    model: Annotated[str, Meta(description="the SFT model's folder, or its name at --base-url")]
    base_url: Annotated[str, Meta(description="an OpenAI-compatible server, such as vLLM")] = ""
    task: _Task
    keep: Annotated[int, _count("how many cases to keep")] = 20_000
    concurrency: Annotated[int, Meta(ge=1, le=512, description="pages generated at once")] = 8
    max_tokens: _MaxTokens = 6144
    max_pixels: _KeptPixels = 0
    shard: Annotated[
        str,
        Meta(
            pattern=r"^([1-9]\d*/[1-9]\d*)?$",
            description="K/N does the Kth of N shares, in one folder; the last to end ranks them",
        ),
    ] = ""


class Harl(Tuning, frozen=True, kw_only=True):
    """Height-aware reinforcement learning: GRPO on every parameter of the merged SFT model."""

    model: Annotated[str, Meta(description="the SFT model's folder or id")]
    task: _Task
    hard: _Hard = ""
    reward: _Reward = "sound"
    gamma: _Gamma = DEFAULT_CURVE.gamma
    alpha: _Alpha = DEFAULT_CURVE.alpha
    rollouts: Annotated[int, _count("pages sampled for each prompt", 2)] = 5
    batch: _Batch = 64
    rate: _Rate = 1e-6
    kl: Annotated[float, Meta(ge=0, description="the weight of the KL penalty")] = 0.01
    clip: Annotated[float, Meta(gt=0, lt=1, description="the clipping ratio")] = 0.2
    epochs: _Epochs = 1.0
    max_tokens: _MaxTokens = 6144
    vllm: Annotated[
        str,
        Meta(
            pattern=r"^(colocate|https?://.+)?$",
            description="sample with vLLM: colocate, or the address of `trl vllm-serve`",
        ),
    ] = ""

    def __post_init__(self) -> None:
        Curve(self.gamma, self.alpha)


class Export(DataStage, frozen=True, kw_only=True):
    """Write data and configuration for the paper's trainers, on one node with eight GPUs."""

    to: Annotated[Literal["llamafactory", "verl"], Meta(description="for SFT, or for HARL")]
    model: Annotated[str, Meta(description="the model to start from; verl needs the SFT one")] = ""
    task: Annotated[tuple[Task, ...], Meta(min_length=1, description="a task; repeat for a mix")]
    representation: _Representation = "html"
    template: Annotated[
        str, Meta(description="LLaMA-Factory's name for the model's chat template, if not known")
    ] = ""
    max_pixels: _KeptPixels = 0
    hard: _Hard = ""
    reward: _Reward = "sound"
    gamma: _Gamma = DEFAULT_CURVE.gamma
    alpha: _Alpha = DEFAULT_CURVE.alpha

    def __post_init__(self) -> None:
        Curve(self.gamma, self.alpha)


class Ablation(DataStage, frozen=True, kw_only=True):
    """Train and evaluate the five rows of the paper's table 4, on the element task."""

    model: Annotated[str, Meta(description="a Hugging Face id or folder")] = BASE_MODEL
    subset: Annotated[
        tuple[Annotated[int, Meta(ge=1)], ...], Meta(description="a smaller arm's rows; repeat")
    ] = (10_000, 50_000)
    steps: Annotated[int, _count("end each stage after this many steps; 0 does not", 0)] = 0
    batch: Annotated[int, _count("prompts in one step of SFT; HARL takes half as many", 2)] = 128
    micro_batch: Annotated[int, _count("the most sequences that one device takes at a time")] = 1
    lora_rank: _LoraRank = 32
    rate: Annotated[float, Meta(gt=0, le=1, description="SFT's learning rate")] = 1e-4
    max_length: _MaxLength = 16384
    sample: Annotated[int, _count("test rows to evaluate on")] = 1000
    judge: Annotated[str, Meta(description="a vision model to rate pages: MODEL[@URL]")] = ""


class Demo(Stage, frozen=True, kw_only=True):
    """Test the paper's finding on a CPU: HARL of a tiny model against four controls."""

    reward: _Reward = "sound"
    seeds: Annotated[int, _count("how many times to train everything afresh")] = 3
    pages: Annotated[int, _count("clean pages to synthesise", 40)] = 5000
    sft_steps: Annotated[int, _count("steps of SFT")] = 1200
    harl_steps: Annotated[int, _count("steps of HARL")] = 80
    harl_rate: Annotated[
        float, Meta(gt=0, le=0.1, description="the lower of the two learning rates that are tried")
    ] = 5e-5
    prompts: Annotated[int, _count("prompts to validate on, and as many to test on")] = 500


class Reader(Stage, frozen=True, kw_only=True):
    """Train the reader of briefs, on its own labelled examples and any of yours."""

    examples: Annotated[tuple[str, ...], Meta(description="files of your labelled examples")] = ()
    start: Annotated[
        str, Meta(description="the reader to go on from: shipped, none, or a folder")
    ] = "shipped"
    epochs: _Epochs = 2.0
    rate: _Rate = 2e-4
    limit: Annotated[int, _count("use this many of the built-in examples; 0 chooses", 0)] = 0


STAGES: dict[str, type[Stage]] = {
    "sft": Sft,
    "mine": Mine,
    "harl": Harl,
    "export": Export,
    "ablation": Ablation,
    "demo": Demo,
    "reader": Reader,
}
