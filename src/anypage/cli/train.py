"""`anypage train`. Each stage's flags are the fields of its settings."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from msgspec import inspect

from anypage.cli.options import add_json
from anypage.cli.presenting import print_json
from anypage.training.settings import STAGES

_TYPES = {inspect.IntType: int, inspect.FloatType: float, inspect.StrType: str}


def add_arguments(parser: ArgumentParser) -> None:
    stages = parser.add_subparsers(dest="stage", metavar="STAGE", required=True)
    for name, settings in STAGES.items():
        child = stages.add_parser(name, help=settings.__doc__, description=settings.__doc__)
        described = inspect.type_info(settings)
        assert isinstance(described, inspect.StructType)
        for field in sorted(described.fields, key=lambda field: not field.required):
            _add_field(child, field)
        add_json(child)


def run(args: Namespace) -> int:
    from anypage.training.running import train

    names = STAGES[args.stage].__struct_fields__
    summary = train(args.stage, **{name: getattr(args, name) for name in names if name in args})
    if args.json:
        print_json(summary)
    elif "table" in summary:
        print(summary["table"])
    else:
        for name, value in summary.items():
            shown = f"{value:.4g}" if isinstance(value, float) else value
            print(f"{name.replace('_', ' ')}: {shown}")
    return 0


def _add_field(parser: ArgumentParser, field: inspect.Field) -> None:
    assert isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema
    kind, text = field.type.type, field.type.extra_json_schema["description"]
    if not field.required and field.default not in ("", ()):
        text += f" (default: {field.default})"
    options: dict[str, Any] = {"help": text}
    if isinstance(kind, inspect.VarTupleType):
        kind, options["action"] = kind.item_type, "append"
    if isinstance(kind, inspect.LiteralType):
        options["choices"] = kind.values
    else:
        options["type"] = _TYPES[type(kind)]
    if field.name == "data":
        parser.add_argument("data", metavar="DATA", **options)
    elif field.name == "examples":
        parser.add_argument("examples", metavar="EXAMPLES", nargs="*", help=text)
    else:
        flags = ["-o"] * (field.name == "output") + ["--" + field.name.replace("_", "-")]
        parser.add_argument(*flags, required=field.required, default=SUPPRESS, **options)
