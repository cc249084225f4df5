"""The one HTTP client, and the one way of timing, for every tool in the web benchmarks."""

import json
import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from statistics import median
from typing import Any
from urllib.parse import urlencode, urlsplit

CALLS = 100
PAGES = [1 + number % 50 for number in range(CALLS)]
STARTS = 3
ANNOTATORS = 20
SAVING_SECONDS = 10
OPEN, NEXT, SAVE, LIST = "open a document", "next document", "save a whole annotation", "list page"

Saver = Callable[[int], object]
"""Saves one person's annotation. Odd and even turns differ by one argument."""


class Client:
    """A browser's session. Each call has a new connection, since Label Studio stalls on a reused one."""

    def __init__(self, url: str, cookies: dict[str, str] | None = None) -> None:
        self.address, self.cookies = urlsplit(url).netloc, dict(cookies or {})

    def send(
        self, method: str, path: str, data: bytes | None = None, kind: str = "application/json"
    ) -> bytes:
        headers = {
            "Content-Type": kind,
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            "X-CSRFToken": self.cookies.get("csrftoken", ""),
        }
        connection = HTTPConnection(self.address, timeout=600)
        try:
            connection.request(method, path, data, headers)
            answer = connection.getresponse()
            content = answer.read()
        finally:
            connection.close()
        for header in answer.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: cookie.value for name, cookie in SimpleCookie(header).items()}
        # Only a form may be answered with a redirect. Any other leads to the login page.
        if answer.status >= (400 if kind.endswith("urlencoded") else 300):
            raise HTTPException(f"{method} {path}: {answer.status} {content[:200]!r}")
        return content

    def call(self, method: str, path: str, body: Any = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        return json.loads(self.send(method, path, data) or "null")

    def submit_form(self, path: str, **fields: str) -> None:
        self.send("GET", path)
        self.send("POST", path, urlencode(fields).encode(), "application/x-www-form-urlencoded")

    def page_if_up(self, path: str) -> bytes | None:
        with suppress(ConnectionError):
            return self.send("GET", path)
        return None


@dataclass
class Saving:
    per_second: float
    median: float
    p95: float
    errors: int


@dataclass
class Results:
    """A tool's seconds to the first page, its median milliseconds by call, and its saving under load."""

    start: float
    calls: dict[str, float] = field(default_factory=dict)
    saving: Saving | None = None


def timed(call: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The milliseconds that a call takes, and its result."""
    began = time.perf_counter()
    result = call(*arguments)
    return 1000 * (time.perf_counter() - began), result


def median_time[Item](call: Callable[[Item], object], items: Iterable[Item]) -> float:
    return median(timed(call, item)[0] for item in items)


def keep_saving(savers: Sequence[Saver], seconds: float = SAVING_SECONDS, every: float = 0) -> Saving:
    """Each saver works in a thread of its own: without pause, or on a beat of `every` seconds.

    On a beat, the savers are spread evenly over it, and a save is timed from when it was due.
    """
    times: list[float] = []
    failures: list[Exception] = []
    began = time.perf_counter()

    def work(save: Saver, due: float) -> None:
        turn = 0
        while due < began + seconds:
            time.sleep(max(0, due - time.perf_counter()))
            try:
                save(turn)
                times.append(1000 * (time.perf_counter() - due))
            except (OSError, HTTPException) as error:
                failures.append(error)
            turn, due = turn + 1, due + every if every else time.perf_counter()

    threads = [
        threading.Thread(target=work, args=(save, began + every * number / len(savers)))
        for number, save in enumerate(savers)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    ranked = sorted(times) or [math.inf]
    rate = len(times) / (time.perf_counter() - began)
    return Saving(rate, median(ranked), ranked[int(0.95 * len(ranked))], len(failures))
