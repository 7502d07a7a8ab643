"""textual-serve, with a page of our own that asks nothing of any other host."""

from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web
from textual_serve.server import Server

from . import output

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class WorkshopServer(Server):
    def __init__(self, command: str, host: str, port: int):
        super().__init__(
            command, host, port, "bindscope", templates_path=Path(__file__).with_name("page")
        )

    def initialize_logging(self) -> None:
        """Requests are not logged."""

    async def on_startup(self, app: web.Application) -> None:
        reach = "this machine only" if self.host in _LOOPBACK else "anyone who can reach it"
        output.write(f"Serving bindscope on {self.public_url} to {reach}. Ctrl+C stops.\n")

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        """Another site's page, open in a browser nearby, must not read the modules."""
        origin = urlsplit(request.headers.get("Origin", f"//{request.host}"))
        if origin.netloc != request.host or (
            self.host in _LOOPBACK and origin.hostname not in _LOOPBACK
        ):
            raise web.HTTPForbidden
        return await super().handle_websocket(request)
