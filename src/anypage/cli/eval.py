"""`anypage eval`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.cli.presenting import print_json
from anypage.cli.score import add_clip

if TYPE_CHECKING:
    from anypage.evaluation.lineup import SystemSpec


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("task", choices=("make", "derender", "compose"))
    add("cases", help="a folder of HTML pages, or a dataset")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="for pages and reports")
    add(
        "--system",
        action="append",
        default=[],
        metavar="[NAME=]SYSTEM",
        help="builtin, reference, model:MODEL[@URL], image:SOURCE or folder:PATH; repeatable "
        "(default: --model if it is given, otherwise builtin)",
    )
    add("--judge", metavar="MODEL[@URL]", help="a vision model that rates each page")
    add_clip(parser)
    add("--sample", type=int, default=1000, metavar="N", help="the most cases (default: 1000)")
    options.add_seed(parser)
    add("--split", default="test", help="a dataset's split (default: test)")
    add("--photos", type=Path, metavar="DIR", help="pictures for the placeholders of a folder")
    add("--ordered", action="store_true", help="give compose a folder's texts in reading order")
    add("--save-inputs", action="store_true", help="write each request to DIR/inputs")
    options.add_image_source(parser)
    options.add_json(parser)
    add_model_options(parser)


def run(args: Namespace) -> int:
    import msgspec

    from anypage.browser import warm_up

    warm_up()
    from anypage.core.progress import log
    from anypage.evaluation.lineup import model_at
    from anypage.evaluation.running import evaluate
    from anypage.evaluation.tables import markdown_table

    server = {name: getattr(args, name) for name in ("base_url", "concurrency", "timeout_s")}
    evaluation = evaluate(
        args.task,
        args.cases,
        args.output,
        systems=_systems(args),
        judge=args.judge and model_at(args.judge, temperature=0, **server),
        clip=args.clip,
        sample=args.sample,
        seed=args.seed,
        split=args.split,
        photos=args.photos,
        ordered=args.ordered,
        image_source=args.image_source,
        save_inputs=args.save_inputs,
    )
    if args.json:
        print_json(msgspec.to_builtins(evaluation))
    else:
        print(markdown_table(evaluation))
    log.info("Report: %s", args.output / "report.html")
    return 0


def _systems(args: Namespace) -> list["SystemSpec"]:
    """The systems, with the model options applied to each model among them."""
    from anypage.evaluation.lineup import model_at, read_spec
    from anypage.models import ModelSettings

    flags = {name: getattr(args, name) for name in ModelSettings.__match_args__}
    systems: list[SystemSpec] = []
    for spec in args.system:
        name, kind, target = read_spec(spec)
        systems.append((name, model_at(str(target), **flags)) if kind == "model" else spec)
    # A --base-url may be the judge's alone, and ANYPAGE_MODEL never joins systems that are named.
    if args.model or not (systems or args.judge):
        systems += filter(None, [model_settings(args)])
    return systems or ["builtin"]
