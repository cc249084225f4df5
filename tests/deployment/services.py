"""PostgreSQL, Redis and S3 on loopback ports of their own, with data that is thrown away afterwards.

`python -m tests.deployment.services COMMAND...` runs a command with DATABASE_URL and REDIS_URL naming them.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

import psutil
import psycopg
import redis

from tests.product import wait_for


def program(name):
    # Debian keeps servers off an ordinary user's PATH.
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    raise FileNotFoundError(f"{name} is not installed. .ci/run names the Debian packages.")


def free_port():
    """A port that the system hands to nobody else for a minute, since a closed connection lingers on it."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]


class Service:
    """A server process. A subclass gives its `command()` and says when it is `ready()`."""

    env = port = process = user = None
    stop_signal = signal.SIGTERM

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="sciannot-service-"))
        self.port = self.port or free_port()
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *failure):
        if self.process:
            self.process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(10)
            self.kill()
        shutil.rmtree(self.folder)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def prepare(self):
        pass

    def ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                list(map(str, self.command())),
                env=self.env,
                user=self.user,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: self.process.poll() is not None or self.ready())
        assert self.process.poll() is None, self.log

    def kill(self):
        """kill -9 the server and all its processes."""
        if self.process.poll() is None:
            kill_tree(self.process)


def kill_tree(process):
    process.send_signal(signal.SIGSTOP)  # so that it replaces none of them
    children = psutil.Process(process.pid).children(recursive=True)
    for each in (*children, process):
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.wait()
    psutil.wait_procs(children, 10)


class PostgreSQL(Service):
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    stop_signal = signal.SIGQUIT
    password = "p@ss/word #1"

    def __init__(self, **settings):
        self.settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", **settings}

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = ["--username=sciannot", "--auth=password", "--pwfile=password", "--no-sync"]
        subprocess.run(
            [program("initdb"), *options, "--encoding=UTF8", "--locale=C.UTF-8", "data"],
            user=self.user,
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def command(self):
        settings = [f"--{name}={value}" for name, value in self.settings.items()]
        return [program("postgres"), "-D", "data", "-p", self.port, *settings]

    def url(self, database="postgres"):
        return f"postgres://sciannot:{quote(self.password, safe='')}@127.0.0.1:{self.port}/{database}"

    def ready(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        """The URL of an empty database."""
        name = f"sciannot_{uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Service):
    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def ready(self):
        return super().ready() and redis.Redis.from_url(self.url()).ping()


class Bucket(Service):
    """An S3-compatible server, moto's, with one bucket."""

    def command(self):
        return [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", self.port]

    def new_bucket(self):
        """The environment that names an empty bucket."""
        name, url = f"sciannot-{uuid4().hex}", f"http://127.0.0.1:{self.port}"
        build_opener(ProxyHandler({})).open(Request(f"{url}/{name}", method="PUT")).close()
        return {
            "SCIANNOT_S3_BUCKET": name,
            "AWS_ENDPOINT_URL": url,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_EC2_METADATA_DISABLED": "true",
        }


if __name__ == "__main__":
    with PostgreSQL(fsync="off") as database, Redis() as broker:
        env = os.environ | {"DATABASE_URL": database.new_database(), "REDIS_URL": broker.url()}
        sys.exit(subprocess.call(sys.argv[1:], env=env))
