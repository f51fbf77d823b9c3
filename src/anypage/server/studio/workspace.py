"""The folder of the user's documents, in which each edit takes effect exactly once."""

import hashlib
import os
import secrets
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException

from anypage.core.content import plain
from anypage.core.errors import InputError
from anypage.core.files import file_stem, read_bytes, unused_path, write_atomically
from anypage.pipeline.inputs import load_document
from anypage.pipeline.overwriting import refuse_overwriting
from anypage.server.bodies import Engines
from anypage.server.studio import operations as ops
from anypage.server.studio.brands import SavedBrand
from anypage.server.studio.content_edits import text_at
from anypage.server.studio.editing import Editor
from anypage.server.studio.journal import Journal, Journals, Turn
from anypage.server.studio.markup_edits import text_of
from anypage.server.studio.operations import Edit, Gone
from anypage.server.studio.versions import Pictures, Version

TRASH = ".trash"
_OUTSIDE = "-"  # the author of whatever is found changed in the file
_NO_ROOM = 507


class State(NamedTuple):
    """A document as it is now."""

    journal: Journal
    version: Version


class Workspace:
    """Documents as ordinary HTML files. No edit overwrites a change that its author has not seen.

    A journal is saved before its file is written, and says what the file is about to hold. So
    after a crash, an edit is either wholly unknown and is sent again, or known and is finished.
    """

    def __init__(self, folder: Path, engines: Engines) -> None:
        self.folder = folder
        self.pictures = Pictures(folder / ".pictures")
        self.brand = SavedBrand(folder / ".studio")
        self.editor = Editor(engines, self.brand, self.pictures.folder)
        self._journals = Journals(folder / ".studio" / "history", self.pictures)
        self._journals.tidy(folder)
        self._naming = threading.RLock()
        self._locks: dict[str, threading.RLock] = defaultdict(threading.RLock)

    def files(self, folder: str = "") -> dict[str, Path]:
        """The documents in the workspace, or in its trash, by name and newest first."""
        found = (p for p in (self.folder / folder).glob("[!.]*.html") if not p.is_symlink())
        return {path.stem: path for path in sorted(found, key=lambda p: -p.stat().st_mtime)}

    def path(self, name: str, folder: str = "") -> Path:
        """The file of an existing document."""
        if not (path := self.files(folder).get(name)):
            raise HTTPException(404, f"There is no page named {name}; pick one from the list.")
        return path

    def draft(self, version: Version) -> str:
        """Keep a design that has no file yet, and return its key."""
        with _storing():
            journal = self._journals.new(secrets.token_hex(10), version)
            self._journals.save(journal)
        return journal.key

    def keep(self, key: str, name: str = "") -> State:
        """Give a draft its file. Asking twice makes no second one."""
        with self._locks[key]:
            return self._with_file(self._journal(key), name)

    def open(self, name: str) -> State:
        """A document, with any change that was made to its file elsewhere."""
        path = self.path(name)
        with self._locks[path.name]:
            journal = self._journals.of_file(path.name)
            if journal is None or self._journals.version(journal, journal.version) is None:
                digest = _digest(read_bytes(path))
                version = Version.of(load_document(path).reports[0])
                with _storing():
                    journal = self._journals.new(secrets.token_hex(10), version)
                    journal.file, journal.digest = path.name, digest
                    journal.protected = _is_protected(path)
                    self._journals.save(journal)
        return self.state(journal.key)

    def state(self, key: str) -> State:
        """A document by its key."""
        with self._locks[key]:
            journal = self._journal(key)
            return self._synced(journal)

    def version(self, key: str, number: int | None) -> State:
        """A version that some tab shows, which may no longer be the latest."""
        journal = self._journal(key)
        return State(journal, self._version(journal, journal.version if number is None else number))

    def edit(self, key: str, edit: Edit) -> State:
        """The document after an edit, or as it is if that edit has been made before.

        An edit that clashes with another's goes into a copy, as do its author's later ones.
        """
        with self._locks[key]:
            journal = self._journal(key)
            if copy := journal.copies.get(edit.author):
                return self.edit(copy, edit)
            state = self._with_file(journal)
            turn = journal.turns.get(edit.author)
            if turn and edit.number <= turn.number:
                return state
            others = (t.revision for author, t in journal.turns.items() if author != edit.author)
            is_behind = max(others, default=0) > edit.revision
            if isinstance(edit.operation, ops.Step):
                return self._stepped(state, edit, 0 if is_behind else edit.operation.by)
            if journal.protected or (is_behind and _clashes(state.version, edit.operation)):
                return self._in_copy(state, edit)
            try:
                return self._commit(journal, self.editor.apply(state.version, edit.operation), edit)
            except Gone:
                if not isinstance(edit.operation, ops.Remove | ops.Move):
                    return self._in_copy(state, edit)
                return state  # it was deleted twice, or deleted and then moved

    def rename(self, name: str, new: str) -> str:
        """Give a document's file another name, and return that."""
        if file_stem(new) == name:
            return name
        return self._moved(self.path(name), self.folder, new)

    def discard(self, name: str) -> str:
        """Move a document to the trash, and return its name there."""
        return self._moved(self.path(name), self.folder / TRASH, name)

    def restore(self, name: str) -> str:
        """Bring a document back from the trash, and return its name."""
        return self._moved(self.path(name, TRASH), self.folder, name)

    def _moved(self, path: Path, folder: Path, name: str) -> str:
        journal = self._journals.of_file(path.relative_to(self.folder).as_posix())
        with self._locks[journal.key if journal else ""], self._naming, _storing():
            if not path.exists():
                raise HTTPException(404, f"{path.stem} has just been moved; reload the list.")
            folder.mkdir(exist_ok=True)
            path = path.replace(unused_path(folder, name))
            if journal and (journal := self._journals.get(journal.key)):
                journal.file = path.relative_to(self.folder).as_posix()
                self._journals.save(journal)
        return path.stem

    def _journal(self, key: str) -> Journal:
        if not (journal := self._journals.get(key)):
            raise HTTPException(404, "This page is not in the server's workspace; open it again.")
        return journal

    def _version(self, journal: Journal, number: int) -> Version:
        if not (version := self._journals.version(journal, number)):
            raise HTTPException(409, "That version of the page is no longer kept; reload the page.")
        return version

    def _with_file(self, journal: Journal, name: str = "") -> State:
        """A document that is edited must be in the list, even if it was deleted meanwhile."""
        path = self.folder / journal.file
        if not path.is_file():
            version = self._version(journal, journal.version)
            name = Path(journal.file).stem or name or _title(version)
            html = version.result().html.encode()
            with self._naming, _storing():
                journal.file = unused_path(self.folder, name).name
                self._write(journal, html)
        elif path.parent.name == TRASH and path.parent != self.folder:
            journal.file = f"{self.restore(path.stem)}.html"
        return self._synced(journal)

    def _synced(self, journal: Journal) -> State:
        path, version = self.folder / journal.file, self._version(journal, journal.version)
        digest = _digest(read_bytes(path)) if path.is_file() else journal.digest
        if journal.coming and digest in (journal.digest, journal.coming):
            self._write(journal, version.result().html.encode())
        elif digest != journal.digest:
            version = Version.of(load_document(path).reports[0], version)
            with _storing():
                self._journals.add(journal, version)
                journal.turns[_OUTSIDE] = Turn(0, journal.revision, journal.version)
                journal.digest, journal.coming = digest, ""
                journal.protected = _is_protected(path)
                self._journals.save(journal)
        return State(journal, version)

    def _commit(self, journal: Journal, version: Version, edit: Edit) -> State:
        operation, html = edit.operation, version.result().html.encode()
        typed = _typed_in(operation)
        with _storing():
            if not isinstance(operation, ops.Step):
                self._journals.add(journal, version, typed and f"{edit.author} {typed}")
            journal.turns[edit.author] = Turn(edit.number, journal.revision, journal.version)
            self._write(journal, html)
        return State(journal, version)

    def _stepped(self, state: State, edit: Edit, by: int) -> State:
        """Nobody undoes a change that they have not seen."""
        journal = state.journal
        if not by or journal.protected or not 0 <= journal.place + by < len(journal.steps):
            return state
        version = self._version(journal, journal.steps[journal.place + by])
        journal.place, journal.revision, journal.group = (
            journal.place + by,
            journal.revision + 1,
            "",
        )
        return self._commit(journal, version, edit)

    def _in_copy(self, state: State, edit: Edit) -> State:
        """The edit, made to the version that its author had."""
        journal, turn = state.journal, state.journal.turns.get(edit.author)
        own = [turn.version] if turn and turn.revision > edit.revision else []
        for number in (*own, edit.version, *reversed(journal.steps)):
            if seen := self._journals.version(journal, number):
                with suppress(Gone):
                    edited = self.editor.apply(seen, edit.operation)
                    break
        else:
            return state
        with _storing():
            copy = self._journals.new(secrets.token_hex(10), seen, edit.revision)
            self._journals.add(copy, edited)
            copy.turns[edit.author] = Turn(edit.number, copy.revision, copy.version)
            with self._naming:
                copy.file = unused_path(self.folder, f"{Path(journal.file).stem} copy").name
                self._write(copy, edited.result().html.encode())
            journal.copies[edit.author] = copy.key
            self._journals.save(journal)
        return State(copy, edited)

    def _write(self, journal: Journal, html: bytes) -> None:
        with _storing():
            journal.coming = _digest(html)
            self._journals.save(journal)
            write_atomically(self.folder / journal.file, html)
            journal.digest, journal.coming = journal.coming, ""
            self._journals.save(journal)


@contextmanager
def _storing() -> Iterator[None]:
    """A full disk is no fault of the edit, which the browser must keep and send again."""
    try:
        yield
    except (InputError, OSError) as error:
        raise HTTPException(_NO_ROOM, str(error)) from error


def _typed_in(operation: ops.Operation) -> str:
    """Where an operation types, if it does. All the typing in one place is undone together."""
    if isinstance(operation, ops.Write) and plain(operation.text) != operation.was:
        return operation.target
    return f"source {operation.index}" if isinstance(operation, ops.Source) else ""


def _clashes(version: Version, operation: ops.Operation) -> bool:
    """Whether an operation would overwrite something that another has changed."""
    if isinstance(operation, ops.Source):
        return True
    if not isinstance(operation, ops.Write):
        return False
    try:
        if version.designed and version.source.content:
            now = text_at(version.source.content, operation.target)
        else:
            now = text_of(version.source, operation.target)
    except Gone:
        return True
    return _letters(now) not in (_letters(operation.was), _letters(plain(operation.text)))


def _letters(text: str) -> str:
    return "".join(text.split())


def _is_protected(path: Path) -> bool:
    try:
        refuse_overwriting([path], [path], [path])
    except InputError:
        return True
    return not os.access(path, os.W_OK)


def _title(version: Version) -> str:
    content = version.source.content
    return (plain(content.title) if content else "") or version.result().title


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
