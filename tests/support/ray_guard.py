"""Installed as `sitecustomize`: refuses, and logs, any address that is not this machine's own."""

import os
import socket
import sys

_OWN = {None, "", "localhost", "127.0.0.1", "::1", socket.gethostname()}
_PLACE = {"socket.connect": 1, "socket.sendto": 1, "socket.getaddrinfo": 0}


def _guard(event, arguments):
    if event not in _PLACE:
        return
    address = arguments[_PLACE[event]]
    if event != "socket.getaddrinfo" and not isinstance(address, tuple):
        return  # a Unix socket
    host = address[0] if isinstance(address, tuple) else address
    if host not in _OWN:
        with open(os.environ["REFUSED_LOG"], "a") as log:  # noqa: PTH123
            print(host, file=log)
        raise OSError(f"{host} is outside this machine")


sys.addaudithook(_guard)
