"""Serves the screen to browsers. Each visitor gets a process, and the page loads no other site."""

import asyncio
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web
from textual_serve.server import Server

from ...compiler.errors import InputError
from ...compiler.shell import command_line
from ..course.catalog import Catalog
from ..render.theme import Theme
from .handover import write_handover

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class WorkshopServer(Server):
    def __init__(self, command: str, host: str, port: int, say: Callable[[str], None]):
        self._say = say
        self._visitors: dict[int, web.Request] = {}
        super().__init__(
            command, host, port, "bindscope", templates_path=Path(__file__).with_name("page")
        )

    def initialize_logging(self) -> None:
        """Leave logging alone, so that requests are not logged."""

    async def on_startup(self, app: web.Application) -> None:
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, self.request_exit)
        reach = "this machine only" if self.host in _LOOPBACK else "anyone who can reach it"
        self._say(f"Serving bindscope on {self.public_url} to {reach}. Ctrl+C stops.\n")

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        """Accept connections only from our page, so that another site cannot read the modules."""
        origin = urlsplit(request.headers.get("Origin", f"//{request.host}"))
        if origin.netloc != request.host or (
            self.host in _LOOPBACK and origin.hostname not in _LOOPBACK
        ):
            raise web.HTTPForbidden
        self._visitors[id(request)] = request
        try:
            return await super().handle_websocket(request)
        finally:
            del self._visitors[id(request)]

    async def on_shutdown(self, app: web.Application) -> None:
        """Close every connection, because aiohttp would wait for each visitor to leave."""
        for request in self._visitors.values():
            if request.transport:
                request.transport.close()


def serve(catalog: Catalog, theme: Theme, host: str, port: int, say: Callable[[str], None]) -> None:
    with tempfile.TemporaryDirectory() as private:
        path = Path(private, "catalog.pickle")
        write_handover(path, catalog, theme)
        command = command_line([sys.executable, "-P", "-m", f"{__package__}.guest", str(path)])
        try:
            WorkshopServer(command, host, port, say).serve()
        except (OSError, OverflowError) as error:
            raise InputError("serve", f"cannot listen on {host}:{port}: {error}") from None
