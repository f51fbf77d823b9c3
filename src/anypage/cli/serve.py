"""`anypage serve`."""

from argparse import ArgumentParser, Namespace

from anypage.cli import options
from anypage.cli.model_options import add_model_options, model_settings
from anypage.server.serving import PORT, WORKSPACE, serve


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=PORT, help=f"0 takes any (default: {PORT})")
    parser.add_argument(
        "--host", default="127.0.0.1", help="any address but loopback needs ANYPAGE_TOKEN"
    )
    parser.add_argument(
        "--workspace", default=WORKSPACE, help=f"where pages are saved (default: {WORKSPACE})"
    )
    parser.add_argument("--open", action="store_true", help="open the studio in a browser")
    add_model_options(parser)
    options.add_image_source(parser)


def run(args: Namespace) -> int:
    serve(
        host=args.host,
        port=args.port,
        workspace=args.workspace,
        model=model_settings(args),
        image_source=args.image_source,
        open_browser=args.open,
    )
    return 0
