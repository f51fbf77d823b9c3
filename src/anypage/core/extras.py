"""Optional dependencies."""

from importlib.util import find_spec

from anypage.core.errors import InputError


def require(extra: str, *modules: str) -> None:
    """Name the extra to install if any of `modules` is absent. Nothing is imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(
            f"This needs {', '.join(missing)}; install the `{extra}` extra: run `./run --extra "
            f"{extra}` in the anypage checkout, or `pip install '.[{extra}]'` there."
        )
