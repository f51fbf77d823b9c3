"""Mining hard cases for HARL (section 4.1 of the paper)."""

import math
import os
from collections.abc import Sequence
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from anypage.core.document import Asset
from anypage.core.errors import InputError, ModelError
from anypage.core.pictures import encode_image, open_image
from anypage.core.progress import track
from anypage.dataset import Dataset
from anypage.models import Chat, Message, ModelSettings, open_model
from anypage.models.settings import LOCAL_PREFIX
from anypage.quality.height import NO_PAGE_HEIGHT, height
from anypage.training.cases import HARD_FILE, HardCases, Key, Split, picture_budget
from anypage.training.rollouts import measure_replies
from anypage.training.runs import Run, Summary, read_record, write_record
from anypage.training.settings import Mine

_CHUNK = 256  # cases between saves, and the unit that is shared out
# Cases are found with the sampling that HARL will use on them.
_TEMPERATURE = 1.0


class _Deviation(Struct, frozen=True, order=True, array_like=True):
    """Cases rank by Height, then by the reward lost, which sees clipping and bareness too."""

    height: float
    unseen: float
    rendered: bool
    idx: str


def run(settings: Mine) -> Summary:
    """Rank the training rows by how far the model's page is off, and keep the worst."""
    share, shares = _share(settings.shard)
    split = Split(Dataset(settings.data))
    output = Run(settings)
    if summary := output.summary:
        return summary
    keys = split.choose([settings.task], limit=settings.limit, seed=settings.seed)
    names = {start: f"measured/{start}.json" for start in range(0, len(keys), _CHUNK)}
    chat = cache(partial(_open, settings))

    def measure(start: int) -> list[_Deviation]:
        return _measure(chat(), split, keys[start : start + _CHUNK], settings, start)

    for start in track(list(names)[share::shares], f"Mining, {_CHUNK} pages at a time"):
        output.remembered(names[start], list[_Deviation], partial(measure, start))
    paths = [output.folder / name for name in names.values()]
    if waiting := sum(not path.exists() for path in paths):
        return {"shard": f"{share + 1}/{shares}", "chunks_left_to_others": waiting}
    found = [case for path in paths for case in read_record(path, list[_Deviation])]
    kept = sorted(found, reverse=True)[: settings.keep]
    write_record(output.folder / HARD_FILE, HardCases({case.idx: case.height for case in kept}))
    return output.finish(
        {
            "measured": len(found),
            "rendered": sum(case.rendered for case in found) / len(found),
            "not_rendered": sum(not case.rendered for case in found),
            "overflowing": sum(case.rendered and case.height > 0 for case in found),
            "kept": len(kept),
        }
    )


def _share(shard: str) -> tuple[int, int]:
    """This process's share, from 0, and the number of shares. Accelerate's launch sets them too."""
    if not shard:
        return int(os.environ.get("RANK") or 0), int(os.environ.get("WORLD_SIZE") or 1)
    number, shares = map(int, shard.split("/"))
    if number > shares:
        raise InputError(f"There is no shard {shard}; count from 1/{shares} to {shares}/{shares}.")
    return number - 1, shares


def _open(settings: Mine) -> Chat:
    asked = ModelSettings(
        settings.model,
        settings.base_url or None,
        max_tokens=settings.max_tokens,
        temperature=_TEMPERATURE,
        concurrency=settings.concurrency,
    )
    if settings.base_url:
        return open_model(asked)
    from anypage.models.checkpoints import limit_pictures, load_checkpoint
    from anypage.models.local import LocalChat
    from anypage.training.tuning import processes

    source = settings.model.removeprefix(LOCAL_PREFIX)
    # Alone, a process may spread the model over every GPU. Among others, it keeps to its own.
    is_alone = "LOCAL_RANK" not in os.environ
    checkpoint = load_checkpoint(source, place=is_alone)
    if settings.max_pixels:
        limit_pictures(checkpoint.processor, settings.max_pixels)
    if not is_alone:
        checkpoint.model.to(processes().device)
    return LocalChat(replace(asked, model=LOCAL_PREFIX + source), checkpoint)


def _measure(
    chat: Chat, split: Split, keys: Sequence[Key], settings: Mine, start: int
) -> list[_Deviation]:
    cases = [split.case(key) for key in keys]
    prompts = [case.messages for case in cases]
    if settings.base_url:  # a server knows nothing of the budget that the model was trained with
        budget = settings.max_pixels or picture_budget(settings.model)
        prompts = [[_within(message, budget) for message in prompt] for prompt in prompts]
    replies = chat.complete(prompts, seed=settings.seed + start)
    rollouts = measure_replies([r.text for r in replies], [case.target for case in cases])
    is_telling = not start or len(keys) == _CHUNK  # a last few may all fail by chance
    if is_telling and not any(rollout.layout for rollout in rollouts):
        cut = sum(reply.cut_off for reply in replies)
        raise ModelError(
            f"None of {len(replies)} replies in a row is a whole page, and {cut} were cut off at "
            f"{settings.max_tokens:,} tokens; raise --max-tokens, or give a model with more SFT."
        )
    return [
        _Deviation(height(layout), 1 - rollout.reward(), True, case.idx)
        if (layout := rollout.layout)
        else _Deviation(NO_PAGE_HEIGHT, 1.0, False, case.idx)
        for case, rollout in zip(cases, rollouts, strict=True)
    ]


def _within(message: Message, max_pixels: int) -> Message:
    def scaled(picture: Asset) -> Asset:
        scale = math.sqrt(max_pixels / (picture.width * picture.height))
        if scale >= 1:
            return picture
        image = open_image(picture.data)
        return encode_image(image.resize([max(1, int(side * scale)) for side in image.size]))

    parts = tuple(part if isinstance(part, str) else scaled(part) for part in message.parts)
    return Message(message.role, parts)
