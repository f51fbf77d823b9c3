"""A stock Firefox, driven over Marionette: Playwright can only drive its own build."""

import json
import os
import shutil
import socket
import subprocess
import time

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Control": "\ue009", "Alt": "\ue00a"}
KEYS |= {"End": "\ue010", "ArrowUp": "\ue013", "Backspace": "\ue003"}
# Left to itself, a new profile calls its maker's services.
_PREFERENCES = 'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n'
_PATIENCE_S = 60


def until(condition):
    """The first true value of `condition()`."""
    end = time.monotonic() + _PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.05)
    return value


class Firefox:
    """One headless window with a profile in `folder`. As a context manager, it closes again."""

    def __init__(self, folder):
        folder.mkdir()
        (folder / "user.js").write_text(_PREFERENCES)
        self._folder = folder

    def __enter__(self):
        self._process = subprocess.Popen(
            [PROGRAM, "--headless", "--marionette", "--profile", self._folder],
            env=os.environ | {"HOME": str(self._folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            announced = self._folder / "MarionetteActivePort"
            port = until(lambda: announced.exists() and announced.read_text())
            with socket.create_connection(("127.0.0.1", int(port)), _PATIENCE_S) as connection:
                self._stream = connection.makefile("rwb")
            self._receive()
            self.call("NewSession")
        except BaseException:
            self._process.kill()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._stream.close()

    def call(self, command, **arguments):
        """The value of one WebDriver command."""
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def evaluate(self, expression):
        """The value of some JavaScript in the top document."""
        return self.call("ExecuteScript", script=f"return {expression}", args=[])

    def click(self, x, y):
        """Press the mouse at a point of the window."""
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])

    def press(self, *chords):
        """Press keys such as `a` or `Control+End`, one after another."""
        strokes = []
        for chord in chords:
            keys = [KEYS.get(key, key) for key in chord.split("+")]
            strokes += [{"type": "keyDown", "value": key} for key in keys]
            strokes += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))
