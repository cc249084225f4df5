"""The whole product in one command: a web server in this process, and the workers beside it."""

import ipaddress
import signal
import socket
import threading
from contextlib import suppress

import click
import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.channel import HTTPChannel

from extraction.errors import InputError
from sciannot.accounts.links import first_account_link
from sciannot.jobs.broker import reset_embedded_broker
from sciannot.server.home import address_file, sole_use
from sciannot.server.supervisor import supervised_workers
from sciannot.server.uploads import LARGEST_REQUEST
lazy from sciannot.demo.project import load_demo


class _Channel(HTTPChannel):
    def writable(self) -> bool:
        # While a thread is sending, waitress's own loop would spin, and keep the interpreter from that thread.
        with self.outbuf_lock:
            return super().writable()


def serve(host: str, port: int, *, demo: bool) -> None:
    """Serve until SIGINT, SIGTERM or SIGHUP."""
    busy = f"SciAnnot is already serving {settings.HOME}. Stop it, or set SCIANNOT_HOME to another folder."
    with sole_use(settings.HOME, busy), _listen(host, port) as listener:
        address = settings.PUBLIC_URL or _local_address(host, listener)
        reset_embedded_broker()
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, lambda *_: stop.set())
        with supervised_workers():
            if demo:
                load_demo()
            server = waitress.create_server(
                get_wsgi_application(),
                sockets=[listener],
                threads=8,
                connection_limit=1000,
                asyncore_use_poll=True,
                recv_bytes=2**18,
                max_request_body_size=LARGEST_REQUEST,
                clear_untrusted_proxy_headers=not settings.PUBLIC_URL,
                ident="SciAnnot",
            )
            server.channel_class = _Channel
            announce(address)
            threading.Thread(target=server.run, daemon=True).start()
            stop.wait()
            click.echo("Stopping.", err=True)
            server.task_dispatcher.shutdown(timeout=2)


def announce(address: str) -> None:
    with suppress(OSError):  # A full disk must not keep the server from starting.
        address_file(settings.HOME).write_text(address)
    click.echo(f"SciAnnot is at {address}/ and keeps its data in {settings.HOME}")
    if link := first_account_link():
        click.echo(f"Create the first account with this one-time link:\n\n    {address}{link}\n")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from error


def _local_address(host: str, listener: socket.socket) -> str:
    """The address to print, which is also admitted as a Host header."""
    bound, port = listener.getsockname()[:2]
    if ipaddress.ip_address(bound).is_unspecified:
        # On every interface, people arrive by names that only they know.
        settings.ALLOWED_HOSTS.append("*")
        return f"http://localhost:{port}"
    name = f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    return f"http://{name}:{port}"
