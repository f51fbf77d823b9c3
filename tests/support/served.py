"""A real `anypage serve` in a process of its own."""

import re
import subprocess
import sys
import threading


class Served:
    """Starts the server on a loopback port. As a context manager, it stops it again."""

    def __init__(self, workspace, *flags, port=0, env=None):
        line = [sys.executable, "-m", "anypage", "serve", "--workspace", str(workspace)]
        self.process = subprocess.Popen(
            [*line, "--port", str(port), *flags], stderr=subprocess.PIPE, text=True, env=env
        )
        announcement = self.process.stderr.readline()
        found = re.search(r"http://[\d.]+:(\d+)", announcement)
        assert found, announcement + self.process.stderr.read()
        self.url, self.port = found[0], int(found[1])
        # A full pipe would block the server at its first long traceback.
        threading.Thread(
            target=sys.stderr.writelines, args=[self.process.stderr], daemon=True
        ).start()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
