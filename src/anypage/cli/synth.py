"""`anypage synth`."""

from argparse import ArgumentParser, Namespace

from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.cli.presenting import print_json


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--count", type=int, required=True, metavar="N", help="how many rows to keep")
    add(
        "-o",
        "--output",
        required=True,
        metavar="DIR",
        help="a folder or an fsspec address; the same command resumes in it",
    )
    add(
        "--metadata",
        metavar="PATH",
        help="a JSONL, CSV or XLSX file, or a folder of pictures and PDFs (default: our briefs)",
    )
    add("--annotator", metavar="NAME", help="the vision model for that folder (default: --model)")
    add("--annotator-url", metavar="URL", help="its server (default: --base-url)")
    add("--variations", type=int, metavar="N", help="rows for each page (default: 1; --model: 3)")
    options.add_image_source(parser)
    add(
        "--cleaning",
        choices=("all", "paper"),
        default="all",
        help="paper applies its four rules alone; all also rejects faults and duplicates",
    )
    add("--repair", action="store_true", help="fit pages that overflow, and mark them")
    add("--no-renders", dest="renders", action="store_false", help="take no screenshots")
    add(
        "--ray",
        nargs="?",
        const="local",
        metavar="ADDRESS",
        help="run on a Ray cluster, or without an address on a private one",
    )
    add("--image-gpus", type=float, default=0, metavar="N", help="GPUs for each painter on Ray")
    add("--restart", action="store_true", help="discard DIR's rows; finished model calls are kept")
    options.add_seed(parser)
    options.add_json(parser)
    add_model_options(parser)


def run(args: Namespace) -> int:
    import msgspec

    from anypage.models import ModelSettings
    from anypage.synthesis.running import synth

    annotator = args.annotator and ModelSettings.resolve(
        model=args.annotator,
        base_url=args.annotator_url or args.base_url,
        concurrency=args.concurrency,
        timeout_s=args.timeout_s,
    )
    names = ("seed", "metadata", "variations", "image_source", "image_gpus", "repair", "renders")
    summary = synth(
        args.count,
        args.output,
        model=model_settings(args),
        annotator=annotator or None,
        cleaning=args.cleaning,
        ray=args.ray,
        restart=args.restart,
        **{name: getattr(args, name) for name in names},
    )
    if args.json:
        print_json({"output": args.output, **msgspec.to_builtins(summary)})
        return 0
    splits = ", ".join(f"{rows:,} {split}" for split, rows in summary.tallies["split"].items())
    print(f"{args.output}: kept {summary.kept:,} of {summary.attempted:,} pages ({splits})")
    for reason, rows in summary.tallies.get("reason", {}).items():
        print(f"  rejected as {reason}: {rows:,}")
    if summary.repaired:
        print(f"  repaired: {summary.repaired:,}")
    return 0
