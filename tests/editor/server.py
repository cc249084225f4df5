"""A web server for one test."""

import socket
from contextlib import contextmanager, suppress
from threading import Thread

from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer
from django.test.testcases import QuietWSGIRequestHandler


class _Server(ThreadedWSGIServer):
    daemon_threads = False  # so that closing waits for them

    def __init__(self):
        super().__init__(("localhost", 0), QuietWSGIRequestHandler, allow_reuse_address=False)
        self.set_app(StaticFilesHandler(WSGIHandler()))
        self.accepted = []

    def process_request(self, request, client_address):
        self.accepted.append(request)
        super().process_request(request, client_address)


@contextmanager
def serving():
    """Gives the address. Unlike with `live_server`, no request outlasts the block.

    One that did could deadlock with the emptying of the database, or raise its error in the next test's client.
    """
    with _Server() as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}).start()
        try:
            yield f"http://localhost:{server.server_port}"
        finally:
            server.shutdown()
            for connection in server.accepted:
                with suppress(OSError):  # closed already
                    connection.shutdown(socket.SHUT_RDWR)
