"""The real product for a test or a benchmark: `sciannot serve` and its workers, in a home of their own."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil
import pytest

PASSWORD = "correct-horse-battery"
SCIANNOT = (sys.executable, "-m", "sciannot.cli")
ROOT = Path(__file__).resolve().parents[1]
PATIENCE = 300
"""Seconds that a test waits for what should take a few, so that it holds on a loaded machine."""


def wait_for(condition, seconds=PATIENCE, pause=0.1):
    """The first true value that `condition()` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} seconds"
        time.sleep(pause)
    return value


def running_first(code, folder):
    """The environment in which every Python process starts with this code."""
    (folder / "sitecustomize.py").write_text(code)
    return {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}"}


class Product:
    """`with Product(folder, "--demo") as product:` serves at `product.url` until the block ends."""

    def __init__(self, folder, *options, env=None, command=SCIANNOT):
        self.folder, self.options, self.command = Path(folder), options, command
        self.home = self.folder / "home"
        self.env = {**os.environ, "SCIANNOT_HOME": str(self.home), "PYTHONUNBUFFERED": "1"}
        for name in (
            "DATABASE_URL",
            "REDIS_URL",
            "DJANGO_SETTINGS_MODULE",
            "DJANGO_ALLOW_ASYNC_UNSAFE",
            "SCIANNOT_URL",
            "PYTHONDONTWRITEBYTECODE",  # any installed program may keep its bytecode
        ):
            self.env.pop(name, None)
        # Training starts only when asked for, unless `env` says otherwise.
        self.env |= {"SCIANNOT_TRAIN_MINUTES": "0", **(env or {})}
        self.port, self.process = 0, None

    def __enter__(self):
        return self.start()

    def __exit__(self, *failure):
        self.stop()
        print(self.log)  # pytest shows it if the test fails

    @property
    def log(self):
        """All that the server and its workers have printed since the last start."""
        return (self.folder / "serve.log").read_text()

    @property
    def welcome(self):
        """The link that creates the first account."""
        return re.search(r"http://\S+/welcome/\S+", self.log)[0]

    def start(self):
        """Start, on the same port as before if this is a restart, and wait until the product is ready."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "serve.log").open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *self.options],
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        try:
            self.url, self.port = wait_for(self._address).groups()
            wait_for(lambda: self.api("GET", "/healthz")[0] == 200)
        except BaseException:
            self.stop()
            raise
        return self

    def _address(self):
        assert self.process.poll() is None, self.log
        return re.search(r"SciAnnot is at (http://[^:]+:(\d+))/", self.log)

    def stop(self, how=signal.SIGTERM):
        """Send the server a signal, and return its exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def children(self, *words):
        """The server's processes whose command line holds these words, such as "worker" and "model"."""
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            try:
                if set(words) <= set(child.cmdline()):
                    found.append(child)
            except psutil.NoSuchProcess:
                continue
        return found

    def cli(self, *arguments):
        """What a `sciannot` command prints. It must succeed."""
        return self._run(*self.command, *map(str, arguments))

    def shell(self, code):
        """What some Python prints, run against this installation's database."""
        return self._run(sys.executable, "-c", f"from sciannot.cli import database; database()\n{code}")

    def fix_draws(self):
        """Take chance out of the projects' splits, which then begin train, train, test, train, train."""
        self.shell("from sciannot.projects.models import Project; Project.objects.update(seed=1)")

    def _run(self, *command):
        self.folder.mkdir(parents=True, exist_ok=True)
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def api(self, method, path, body=None, token=None):
        """The status and the JSON of an answer."""
        headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Token {token}"} if token else {}
        )
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, json.loads(response.read() or "null")

    def login(self, page, name):
        """Log a Playwright page in as `name`, whose account is made if it is new."""
        self.shell(
            "from sciannot.accounts.models import User\n"
            f"user, _ = User.objects.get_or_create(username={name!r})\n"
            f"if not user.check_password({PASSWORD!r}): user.set_password({PASSWORD!r}); user.save()"
        )
        page.goto(f"{self.url}/login/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.wait_for_url(lambda url: "/login/" not in url)


@pytest.fixture
def product(tmp_path):
    with Product(tmp_path / "product") as running:
        yield running
