"""A browser process, and the DevTools protocol over its pipes.

Playwright speaks the same protocol through a Node.js driver, whose start costs more than the
browser's own. Messages are JSON, each ended by a NUL. The browser exits when its pipe closes, so
it never outlives this process.
"""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from itertools import count
from queue import SimpleQueue
from typing import Any

Message = dict[str, Any]
_READ_BYTES = 1 << 20
_EXIT_S = 5


class DevToolsError(Exception):
    """The browser refused a command, a script threw, or the tab or the browser is gone."""


class Connection:
    """One browser. Only the thread of the event loop that made it may use it, `close` aside."""

    def __init__(self, command: Sequence[str]) -> None:
        self._loop = asyncio.get_running_loop()
        self._numbers = count(1)
        self._waiting: dict[int, tuple[str, asyncio.Future[Message]]] = {}
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self.sessions: dict[str, Session] = {}
        self.is_open = True
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        try:
            self._process = _spawn(command, theirs_in, theirs_out)
        except OSError:
            os.close(ours_in)
            os.close(ours_out)
            raise
        finally:
            os.close(theirs_in)
            os.close(theirs_out)
        for work, pipe in ((self._read, ours_in), (self._write, ours_out)):
            threading.Thread(target=work, args=[pipe], name="anypage-pipe", daemon=True).start()

    def send(
        self, method: str, params: Message | None = None, session: str = ""
    ) -> "asyncio.Future[Message]":
        """Send a command at once; the future has its result. Commands run in the order sent."""
        future: asyncio.Future[Message] = self._loop.create_future()
        if not self.is_open or (session and session not in self.sessions):
            future.set_exception(DevToolsError("the tab or the browser has closed"))
            return future
        message = {"id": next(self._numbers), "method": method, "params": params or {}}
        self._waiting[message["id"]] = session, future  # type: ignore[index]
        addressed = message | {"sessionId": session} if session else message
        self._outbox.put(json.dumps(addressed).encode() + b"\0")
        return future

    async def attach(self, target: str) -> "Session":
        """A new session with a tab."""
        reply = await self.send("Target.attachToTarget", {"targetId": target, "flatten": True})
        session = self.sessions[reply["sessionId"]] = Session(self, reply["sessionId"])
        return session

    def close(self) -> None:
        """End the browser, and wait until it has gone."""
        self._outbox.put(b'{"id":0,"method":"Browser.close"}\0')
        self._outbox.put(b"")
        try:
            self._process.wait(_EXIT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def kill(self) -> None:
        """End the browser at once. Only one that has nothing on disk may be ended so."""
        if sys.platform != "win32" and self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)  # the group is its own: see `_spawn`
            self._process.wait()
        self.close()

    def _write(self, pipe: int) -> None:
        with contextlib.suppress(OSError), open(pipe, "wb") as file:
            while data := self._outbox.get():
                file.write(data)
                file.flush()

    def _read(self, pipe: int) -> None:
        parts: list[bytes] = []
        with contextlib.suppress(OSError), open(pipe, "rb", buffering=0) as file:
            while chunk := file.read(_READ_BYTES):
                *ends, rest = chunk.split(b"\0")
                for end in ends:
                    self._loop.call_soon_threadsafe(self._receive, b"".join([*parts, end]))
                    parts.clear()
                parts.append(rest)
        with contextlib.suppress(RuntimeError):  # the loop may have closed with the browser
            self._loop.call_soon_threadsafe(self._end, "")

    def _receive(self, data: bytes) -> None:
        message = json.loads(data)
        method, params = message.get("method"), message.get("params", {})
        if method == "Inspector.targetCrashed":
            self._end(message["sessionId"])
        elif method == "Target.detachedFromTarget":
            self._end(params["sessionId"])
        elif method:
            session = self.sessions.get(message.get("sessionId", ""))
            if session and method in session.listeners:
                session.listeners[method](params)
        elif (waiting := self._waiting.pop(message.get("id"), None)) and not waiting[1].done():
            if "error" in message:
                waiting[1].set_exception(DevToolsError(message["error"]["message"]))
            else:
                waiting[1].set_result(message["result"])

    def _end(self, session: str) -> None:
        """Fail whatever waits for a session or, given none, for the browser."""
        for identity in [session] if session else list(self.sessions):
            if ended := self.sessions.pop(identity, None):
                ended.on_end()
        self.is_open = self.is_open and bool(session)
        for number, (owner, future) in list(self._waiting.items()):
            if owner == session or not session:
                del self._waiting[number]
                if not future.done():
                    future.set_exception(DevToolsError("the tab crashed or the browser closed"))


class Session:
    """Commands to one tab, and its events."""

    def __init__(self, connection: Connection, identity: str) -> None:
        self._connection = connection
        self._identity = identity
        self.listeners: dict[str, Callable[[Message], object]] = {}
        self.on_end: Callable[[], object] = lambda: None

    @property
    def is_open(self) -> bool:
        """Whether the tab and the browser are still there."""
        return self._connection.is_open and self._identity in self._connection.sessions

    def send(self, method: str, params: Message | None = None) -> "asyncio.Future[Message]":
        """Send a command; the future has its result."""
        return self._connection.send(method, params, self._identity)

    def post(self, method: str, params: Message | None = None) -> None:
        """Send a command whose result, or failure, is of no use."""
        self.send(method, params).add_done_callback(asyncio.Future.exception)

    async def evaluate(self, function: str, argument: object = None) -> Any:
        """Call the source of a JavaScript function with a JSON value, and await what it returns."""
        expression = f"({function.rstrip().removesuffix(';')}\n)({json.dumps(argument)})"
        options = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        reply = await self.send("Runtime.evaluate", options)
        if thrown := reply.get("exceptionDetails"):
            raise DevToolsError(thrown.get("exception", {}).get("description") or thrown["text"])
        return reply["result"].get("value")


def _spawn(command: Sequence[str], its_in: int, its_out: int) -> "subprocess.Popen[bytes]":
    """Start the browser on two pipes, out of reach of the terminal's Ctrl-C."""
    quiet = subprocess.DEVNULL
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(pipe) for pipe in (its_in, its_out)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        pipes = f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"
        return subprocess.Popen(
            [*command, "--remote-debugging-pipe", pipes],
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
        )
    # It expects them as descriptors 3 and 4, which Popen cannot arrange and a shell can.
    renumber = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
    return subprocess.Popen(
        ["/bin/sh", "-c", renumber, "sh", *command, "--remote-debugging-pipe"],
        stdin=its_in,
        stdout=its_out,
        stderr=quiet,
        start_new_session=True,
    )
