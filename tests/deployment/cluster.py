"""The services of docker-compose.yml as plain processes, with its commands and its environment."""

import re
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import yaml

from tests.deployment.services import Service, program
from tests.product import ROOT, SCIANNOT, Product, wait_for

COMPOSED = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
SERVICES = ("web", "general-worker", "model-worker")


def environment(name, dotenv):
    """What Compose gives a service, when .env holds `dotenv`."""

    def filled(found):
        return dotenv[found[1]] if found[2] == "?" else dotenv.get(found[1], found[3])

    given = COMPOSED[name]["environment"]
    return {
        key: dotenv[key] if value is None else re.sub(r"\$\{(\w+):([-?])(.*)\}", filled, value)
        for key, value in given.items()
        if value is not None or key in dotenv
    }


class Container(Service):
    """One service. With a bucket it shares no folder with any other; without, they share a home."""

    def __init__(self, name, env):
        self.name, self.env = name, env

    def prepare(self):
        if "SCIANNOT_S3_BUCKET" in self.env:
            self.env = self.env | {"SCIANNOT_HOME": str(self.folder / "home"), "TMPDIR": str(self.folder)}

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def command(self):
        words = COMPOSED[self.name]["command"]
        return [*SCIANNOT, *(word.replace("0.0.0.0:8000", self.address) for word in words)]

    def health_check(self):
        _, name, *words = COMPOSED[self.name]["healthcheck"]["test"]
        start = {"python": [sys.executable], "sciannot": SCIANNOT}[name]
        return [*start, *(word.replace("localhost:8000", self.address) for word in words)]

    def ready(self):
        return self.name != "web" or super().ready()

    def __exit__(self, *failure):
        if self.process:
            print(f"== {self.name}\n{self.log}")  # pytest shows it if a test fails
        super().__exit__()


class Cluster(Product):
    """A product whose parts are `containers`, on a new database. Only the hosts' names are changed."""

    def __init__(self, folder, postgresql, redis, dotenv=None, names=SERVICES):
        dotenv = {"POSTGRES_PASSWORD": postgresql.password, "SCIANNOT_TRAIN_MINUTES": "0", **(dotenv or {})}
        self.database = postgresql.new_database()
        hosts = {
            "@postgres/sciannot": f"@127.0.0.1:{postgresql.port}{urlsplit(self.database).path}",
            "//redis/": f"//127.0.0.1:{redis.port}/",
        }

        def env(name):
            found = environment(name, dotenv) | {"AWS_EC2_METADATA_DISABLED": "true", "no_proxy": "*"}
            for host, ours in hosts.items():
                found = {key: value.replace(host, ours) for key, value in found.items()}
            return found

        super().__init__(folder, env=env("web"))
        self.containers = [Container(name, self.env | env(name)) for name in names]
        self._services, self._stack = {"postgres": postgresql, "redis": redis}, ExitStack()

    def __getitem__(self, name):
        return self._services.get(name) or next(each for each in self.containers if each.name == name)

    def health_checks(self):
        for name, port in (("postgres", "--port"), ("redis", "-p")):
            _, client, *words = COMPOSED[name]["healthcheck"]["test"]
            yield [program(client), port, str(self[name].port), *words], self.env
        yield from ((each.health_check(), each.env) for each in self.containers)

    def start(self):
        try:
            for container in reversed(self.containers):  # so that they race to migrate
                self._stack.enter_context(container)
            self.url = f"http://{self['web'].address}"
            self.await_health()
        except BaseException:
            self.stop()
            raise
        return self

    def await_health(self):
        wait_for(lambda: self.api("GET", "/healthz")[0] == 200, pause=0.3)

    def __exit__(self, *failure):
        self.stop()

    def stop(self):
        self._stack.close()

    @property
    def log(self):
        return "".join(each.log for each in self.containers)
