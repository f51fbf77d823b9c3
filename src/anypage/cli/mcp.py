"""`anypage mcp`."""

from argparse import ArgumentParser, Namespace

from anypage.cli.model_options import add_model_options, model_settings
from anypage.server.assistants import mcp
from anypage.server.serving import WORKSPACE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workspace", default=WORKSPACE, help=f"the one folder it may touch (default: {WORKSPACE})"
    )
    add_model_options(parser)


def run(args: Namespace) -> int:
    mcp(workspace=args.workspace, model=model_settings(args))
    return 0
