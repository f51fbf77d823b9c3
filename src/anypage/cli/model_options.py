"""The options of every command that can use a language model."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anypage.models import ModelSettings


def add_model_options(parser: ArgumentParser) -> None:
    """Add --model and its companions. One that is left out is None, so a variable can set it."""
    add = parser.add_argument_group(
        "model",
        "Each option is also read from a variable, such as ANYPAGE_MODEL or ANYPAGE_BASE_URL. "
        "A server's key is read from ANYPAGE_API_KEY.",
    ).add_argument
    add("--model", metavar="NAME", help="a model on a server, or hf:ID_OR_FOLDER to run it here")
    add("--base-url", metavar="URL", help="an OpenAI-compatible server (default: OpenAI)")
    add(
        "--mode",
        choices=("html", "outline"),
        help="the model writes the whole page (default), or only its content for a built-in design",
    )
    add("--best-of", type=int, metavar="N", help="sample N pages at once and keep the best")
    add(
        "--no-fit",
        dest="fit",
        action="store_false",
        default=None,
        help="keep the model's page as it wrote it, unrepaired",
    )
    add(
        "--prompt-form",
        choices=("full", "bare"),
        help="full instructions, or the bare JSON that a fine-tuned model expects "
        "(default: what a checkpoint states, otherwise full)",
    )
    add("--retries", type=int, metavar="N", help="times to send faults back (default: 2)")
    add("--max-tokens", type=int, metavar="N", help="the longest reply")
    add("--temperature", type=float, metavar="T", help="0 to 2; 0 takes the likeliest token")
    add("--concurrency", type=int, metavar="N", help="requests or batch rows at once (default: 8)")
    add(
        "--timeout",
        dest="timeout_s",
        type=float,
        metavar="SECONDS",
        help="how long to wait for a server's reply (default: 600)",
    )


def model_settings(args: Namespace) -> "ModelSettings | None":
    """The settings that the options and variables give, or None if they name no model."""
    from anypage.models import ModelSettings

    return ModelSettings.resolve(**{n: getattr(args, n) for n in ModelSettings.__match_args__})
