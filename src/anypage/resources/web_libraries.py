"""Tailwind, Bootstrap and icon fonts: pinned npm packages, kept in the user's cache.

`python -m anypage.resources.web_libraries` installs them. Nothing else here uses the network.
"""

import base64
import hashlib
import io
import os
import shutil
import sys
import tomllib
from fnmatch import fnmatch
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec
from msgspec import Struct

from anypage.core.errors import AnypageError
from anypage.core.files import cache_dir

INSTALL_COMMAND = "python -m anypage.resources.web_libraries"
_NPM_DEFAULT_REGISTRY = "https://registry.npmjs.org"
_TIMEOUT_S = 120


class Library(Struct, frozen=True):
    """An entry of web_libraries.toml."""

    package: str
    version: str
    integrity: str
    files: tuple[str, ...]

    @property
    def folder(self) -> Path:
        """Where its files are once it is installed. The folder appears only when it is complete."""
        return cache_dir("web") / f"{self.package.replace('/', '+')}@{self.version}"


@cache
def libraries() -> dict[str, Library]:
    """Every library, by name."""
    table = tomllib.loads(
        files("anypage.resources").joinpath("web_libraries.toml").read_text("utf-8")
    )
    return msgspec.convert(table, dict[str, Library])


def installed(name: str) -> Path | None:
    """A library's folder, or None if it is not installed."""
    folder = libraries()[name].folder
    return folder if folder.is_dir() else None


def install(library: Library, registry: str) -> None:
    """Download a library from an npm registry, check its digest, and unpack the files we use."""
    import tarfile
    import tempfile
    from urllib.request import urlopen

    archive_name = f"{library.package.rpartition('/')[2]}-{library.version}.tgz"
    address = f"{registry.rstrip('/')}/{library.package}/-/{archive_name}"
    try:
        with urlopen(address, timeout=_TIMEOUT_S) as response:
            data = response.read()
        if (
            f"sha512-{base64.b64encode(hashlib.sha512(data).digest()).decode()}"
            != library.integrity
        ):
            raise AnypageError(
                f"The registry's {archive_name} is not the pinned one; check npm's settings."
            )
        library.folder.parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=library.folder.parent) as temporary,
            tarfile.open(fileobj=io.BytesIO(data)) as archive,
        ):
            unpacked = Path(temporary) / "package"
            for member in archive:
                name = member.name.removeprefix("package/")
                is_used = any(fnmatch(name, pattern) for pattern in (*library.files, "LICENSE*"))
                if is_used and (contents := archive.extractfile(member)):
                    (unpacked / name).parent.mkdir(parents=True, exist_ok=True)
                    (unpacked / name).write_bytes(contents.read())
            unpacked.rename(library.folder)
    except OSError as error:
        if not library.folder.is_dir():  # another process may have been quicker
            raise AnypageError(
                f"Cannot install {library.package}: {error}; check the network and try again."
            ) from error


def configured_registry() -> str:
    """The registry that npm would use."""
    import subprocess

    if named := os.environ.get("npm_config_registry") or os.environ.get("NPM_CONFIG_REGISTRY"):  # noqa: SIM112
        return named
    if npm := shutil.which("npm"):
        asked = subprocess.run([npm, "config", "get", "registry"], capture_output=True, text=True)
        return asked.stdout.strip() or _NPM_DEFAULT_REGISTRY
    return _NPM_DEFAULT_REGISTRY


def main() -> None:
    """Install every library that is not installed yet."""
    if absent := [library for name, library in libraries().items() if not installed(name)]:
        print("anypage: installing Tailwind, Bootstrap and icon fonts from npm", file=sys.stderr)
        registry = configured_registry()
        try:
            for library in absent:
                install(library, registry)
        except AnypageError as error:
            sys.exit(f"anypage: {error}")


if __name__ == "__main__":
    main()
