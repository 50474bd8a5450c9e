"""Runs the app on Uvicorn."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from daywise.programme import DaywiseError


def listen(host: str, port: int) -> socket.socket:
    """Done first, so that a port in use is reported before any slow work."""
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise DaywiseError(f"cannot listen on {host}, port {port}: {error.strerror}; try --host or --port") from None


def run(app: FastAPI, listener: socket.socket, announce: Callable[[str], None], *, log_requests: bool = False) -> None:
    """Serves until interrupted."""
    host, port = listener.getsockname()[:2]
    logging.getLogger("daywise.access").setLevel(logging.INFO if log_requests else logging.WARNING)
    # Accepted sockets inherit this. Without it, a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Uvicorn's own access log would print calendar tokens.
    config = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False)
    announce(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
