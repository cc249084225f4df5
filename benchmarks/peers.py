"""Label Studio, for the benchmarks that measure beside it. It is installed once, outside the checkout."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from xml.sax.saxutils import quoteattr

from filelock import FileLock

from extraction.events import Document, Nugget, Schema, link_targets

VERSION = "1.23.2"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sciannot" / "peers"
_PYTHON = "python3.11"
"""The newest for which the libraries of both peers have builds."""
_START_SECONDS = 180
# No analytics, version checks or error reports: the peer is to talk to the benchmark alone.
_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
# Some of its views fetch from the web whatever the settings, so its Python may resolve loopback only.
LOOPBACK_ONLY = """\
import sys

def refuse(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in (None, "localhost", "127.0.0.1"):
        raise OSError("the benchmark keeps this server offline")

sys.addaudithook(refuse)
"""


class PeerUnavailable(Exception):
    """The peer could not be installed or started."""


class Peer:
    """A running Label Studio and a session in it."""

    email = "benchmark@example.test"

    def __init__(self, port: int) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self.password = secrets.token_urlsafe(16) + "aA1"
        self.start_seconds = 0.0
        self._jar = CookieJar()
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self._jar))

    @property
    def cookies(self) -> dict[str, str]:
        return {cookie.name: cookie.value or "" for cookie in self._jar}

    def call(self, method: str, path: str, body: Any = None) -> Any:
        """The parsed answer. Each call has a new connection, since its server stalls on a reused one."""
        data = None if body is None else json.dumps(body).encode()
        return json.loads(self.send(method, path, data, "application/json") or "null")

    def project(self, title: str, schema: Schema) -> int:
        """A project whose labels and relations are the schema's types and roles."""

        def listed(tag: str, values: Any) -> str:
            return "".join(f"<{tag} value={quoteattr(value)}/>" for value in dict.fromkeys(values))

        roles = listed("Relation", (role for roles in schema.event_types.values() for role in roles))
        config = (
            f"<View><Relations>{roles}</Relations>"
            f'<Labels name="trigger" toName="text">{listed("Label", schema.event_types)}</Labels>'
            f'<Labels name="nugget" toName="text">{listed("Label", schema.nugget_types or ["Nugget"])}</Labels>'
            '<Text name="text" value="$text" granularity="word"/></View>'
        )
        return self.call("POST", "/api/projects/", {"title": title, "label_config": config})["id"]

    def send(self, method: str, path: str, data: bytes | None = None, kind: str = "text/plain") -> bytes:
        headers = {"Content-Type": kind, "X-CSRFToken": self.cookies.get("csrftoken", "")}
        with self._opener.open(Request(self.url + path, data, headers, method=method), timeout=600) as answer:
            return answer.read()

    def _log_in_once_up(self, server: subprocess.Popen[bytes]) -> bool:
        began = time.monotonic()
        while server.poll() is None and time.monotonic() - began < _START_SECONDS:
            with suppress(URLError, ConnectionError):
                self.send("GET", "/user/login/")
                self.start_seconds = time.monotonic() - began
                form = urlencode({"email": self.email, "password": self.password}).encode()
                self.send("POST", "/user/login/", form, "application/x-www-form-urlencoded")
                return True
            time.sleep(0.1)
        return False


@contextmanager
def label_studio() -> Iterator[Peer]:
    """A new Label Studio on loopback, with its default SQLite, until the block ends."""
    program = installed("label-studio", VERSION)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    peer = Peer(port)
    with tempfile.TemporaryDirectory(prefix="sciannot-peer-") as home:
        log = Path(home, "server.log")
        Path(home, "sitecustomize.py").write_text(LOOPBACK_ONLY)
        folders = dict.fromkeys(("HOME", "PYTHONPATH", "LABEL_STUDIO_BASE_DATA_DIR"), home)
        address = ["--internal-host", "127.0.0.1", "--port", str(port)]
        account = ["--username", peer.email, f"--password={peer.password}"]
        with log.open("wb") as output:
            server = subprocess.Popen(
                [program, "start", "--no-browser", *address, *account],
                env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **folders, **_OFFLINE},
                cwd=home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            if not peer._log_in_once_up(server):
                raise PeerUnavailable(f"Label Studio did not start: {log.read_text()[-500:]}")
            yield peer
        finally:
            server.kill()
            server.wait()


def label_studio_task(document: Document) -> dict[str, Any]:
    """The document as a task to import. A nugget in fragments becomes one span, as Label Studio has no other."""
    regions: dict[object, dict[str, Any]] = {}

    def region(key: object, group: str, nugget: Nugget, label: str) -> str:
        start, end = document.spans[min(nugget)][0], document.spans[max(nugget)][1]
        value = {"start": start, "end": end, "text": document.text[start:end], "labels": [label]}
        fields = {"type": "labels", "from_name": group, "to_name": "text", "value": value}
        return regions.setdefault(key, {"id": f"r{len(regions)}", **fields})["id"]

    events = document.events
    triggers = [region(index, "trigger", event.trigger, event.type) for index, event in enumerate(events)]
    relations = []
    for trigger, event, targets in zip(triggers, events, link_targets(events), strict=True):
        for argument, target in zip(event.arguments, targets, strict=True):
            label = argument.nugget_type or "Nugget"
            filler = (
                region((argument.offsets, label), "nugget", argument.offsets, label)
                if target is None
                else triggers[target]
            )
            ends = {"from_id": trigger, "to_id": filler, "direction": "right"}
            relations.append({"type": "relation", "labels": [argument.role], **ends})
    annotations = [{"result": [*regions.values(), *relations]}] if events else []
    return {"data": {"text": document.text}, "annotations": annotations}


def installed(package: str, version: str, *constraints: str) -> Path:
    """The peer's program, in an environment of its own."""
    venv = CACHE / f"{package}-{version}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "install.lock"):
        if not (venv / "complete").exists():
            if not shutil.which(_PYTHON):
                raise PeerUnavailable(f"{package} needs {_PYTHON} on the PATH")
            print(f"Installing {package} {version} in {venv}", file=sys.stderr)
            pip = [str(venv / "bin" / "python"), "-m", "pip"]
            install = [*pip, "install", "-q", f"{package}=={version}", *constraints]
            for command in ([_PYTHON, "-m", "venv", str(venv)], install):
                # Outside the checkout, whose .python-version would hide that Python from pyenv.
                done = subprocess.run(command, capture_output=True, text=True, cwd=CACHE)
                if done.returncode:
                    raise PeerUnavailable(f"{package} did not install: {done.stderr[-500:]}")
            (venv / "complete").touch()
    return venv / "bin" / package
