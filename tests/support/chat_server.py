"""A scripted OpenAI-compatible server on the loopback interface.

with ChatServer("first reply", Say("cut", finish="length"), Fail(503)) as server:
    open_model(server.settings()).complete(...)
server.requests  # the JSON bodies received
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from anypage.models import ModelSettings


@dataclass
class Say:
    """A chat completion. `extra` joins the message, as `reasoning` does."""

    content: object
    finish: str = "stop"
    extra: dict = field(default_factory=dict)
    prompt_tokens: int | None = None

    def respond(self, body):
        message = {"role": "assistant", "content": self.content, **self.extra}
        usage = {
            "prompt_tokens": self.prompt_tokens or token_count(prompt_text(body)),
            "completion_tokens": len(self.content or "") // 4,
        }
        choice = {"index": 0, "message": message, "finish_reason": self.finish}
        return 200, {"object": "chat.completion", "choices": [choice], "usage": usage}


@dataclass
class Fail:
    """An error status. The client is told to retry at once, where it retries at all."""

    status: int
    message: str = "scripted failure"

    def respond(self, body):
        return self.status, {"error": {"message": self.message}}


@dataclass
class Raw:
    """Any other answer: bytes, or a value to send as JSON."""

    payload: object
    status: int = 200
    location: str = ""

    def respond(self, body):
        return self.status, self.payload, *filter(None, [self.location])


def token_count(text):
    """As a plain tokenizer would count: short pieces of words, and single signs."""
    return len(re.findall(r"[^\W\d_]{1,6}|\S", text))


def prompt_text(body):
    """All the text of a request's messages, with `<image>` for each picture."""
    contents = [message["content"] for message in body.get("messages", [])]
    return "\n".join(
        content if isinstance(content, str) else "".join(p.get("text", "<image>") for p in content)
        for content in contents
    )


class ChatServer:
    """Answers each request with the script's next step; the last step repeats.

    A step is a string, a Say, Fail or Raw, or a function from the request's body to one of them.
    """

    def __init__(self, *script):
        self.requests, self.headers = [], []
        self._script, self._lock = script, threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._http.request_queue_size = 128
        self._http.server_bind()
        self._http.server_activate()
        self._http.answer = self._answer
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    @property
    def flags(self):
        """Command-line options that select this server."""
        return ["--model", "scripted", "--base-url", self.url]

    def settings(self, **changes):
        """ModelSettings that select this server."""
        return ModelSettings("scripted", self.url, **changes)

    def _answer(self, body, headers):
        with self._lock:
            step = self._script[min(len(self.requests), len(self._script) - 1)]
            self.requests.append(body)
            self.headers.append(headers)
        step = step(body) if callable(step) else step
        return (Say(step) if isinstance(step, str) else step).respond(body)


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, payload, *location = self.server.answer(body, self.headers)
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        if location:
            self.send_header("Location", *location)
        self.send_header("Retry-After-Ms", "1")
        with suppress(ConnectionError):  # a client that timed out has gone
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
