"""`sciannot serve` as real processes."""

import json
import signal
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.pressing import press
from tests.product import PASSWORD, ROOT, Product, running_first, wait_for


@pytest.fixture(scope="module")
def product(tmp_path_factory):
    """A running product whose workers also know the tests' kind of job."""
    folder = tmp_path_factory.mktemp("serve")
    with Product(folder, env=running_first("import tests.jobs.kinds", folder)) as running:
        running.cli("project", "create", "acl")
        running.token = running.cli(
            "user", "add", "dora", "--project", "acl", "--role", "director", "--token"
        )
        yield running


def start_counting(product, until):
    """The API path of a job that runs until a file appears."""
    number = product.shell(
        "from sciannot.jobs.queue import start_job\n"
        "from sciannot.projects.models import Project\n"
        f"print(start_job('count', Project.objects.get(), None, {{'to': 2, 'until': {str(until)!r}}}).pk)"
    )
    return f"/api/projects/acl/jobs/{number}/"


def await_job(product, path, **wanted):
    wait_for(lambda: wanted.items() <= product.api("GET", path, token=product.token)[1].items())


def all_gone(processes):
    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_for(lambda: all(map(gone, processes)))


def test_the_printed_link_creates_the_first_account_and_a_job_shows_its_progress(product, page, tmp_path):
    page.goto(product.welcome)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Create account")
    expect(page.get_by_role("link", name="ada")).to_be_visible()

    page.goto(product.url + start_counting(product, tmp_path / "never").removeprefix("/api"))
    expect(page.get_by_text("Waiting for the file")).to_be_visible(timeout=30_000)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("This job was cancelled.")).to_be_visible(timeout=30_000)


def test_a_commands_link_leads_to_the_running_server(product):
    assert product.cli("password", "dora").startswith(f"{product.url}/reset/")


def test_a_second_server_on_the_same_home_is_refused(product):
    second = subprocess.run(
        [*product.command, "serve", "--port", "0"],
        env=product.env,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert second.returncode == 1
    assert second.stderr.startswith("Error: SciAnnot is already serving")


def test_a_job_is_finished_after_its_worker_is_killed(product, tmp_path):
    job = start_counting(product, tmp_path / "go")
    await_job(product, job, message="Waiting for the file")
    (worker,) = product.children("worker", "general")
    worker.kill()
    (tmp_path / "go").touch()
    await_job(product, job, state="done", report={"share": 0.5})


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_no_process_outlives_the_server_and_its_job_goes_on_at_the_next_start(product, tmp_path, how, status):
    job = start_counting(product, tmp_path / "go")
    await_job(product, job, message="Waiting for the file")
    children = product.children()
    assert len(children) == 2
    assert product.stop(how) == status
    assert all_gone(children)
    assert "Traceback" not in product.log
    (tmp_path / "go").touch()
    product.start()
    await_job(product, job, state="done")


def test_the_web_process_loads_no_heavy_library(product):
    loaded = product.shell(
        "import json, sys, sciannot.wsgi, sciannot.urls, sciannot.server.serving\n"
        "print(json.dumps(list(sys.modules)))"
    )
    assert {"torch", "transformers", "spacy", "pandas", "scipy"}.isdisjoint(json.loads(loaded))


def test_the_settings_pass_the_deployment_checks_behind_https_and_no_migration_is_missing(product):
    env = product.env | {"SCIANNOT_URL": "https://annotate.example"}
    for command in (
        ["check", "--deploy", "--fail-level", "WARNING"],
        ["makemigrations", "--check", "--dry-run"],
    ):
        done = subprocess.run(
            [sys.executable, ROOT / "manage.py", *command], env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
