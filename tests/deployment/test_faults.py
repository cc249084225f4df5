"""Whatever is killed under load, each acknowledged save is kept and each job is done once."""

import os
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from sciannot.jobs.models import SILENCE
from tests.browser.looking import look
from tests.deployment.cluster import Cluster
from tests.deployment.load import IMPORTED, Load
from tests.deployment.services import kill_tree
from tests.product import PATIENCE, ROOT, Product, wait_for

_NOTE_PAUSES = """
window.pauses = [];
const later = setTimeout;
window.setTimeout = (action, pause = 0) => (pauses.push(pause), later(action, pause));
"""


@pytest.fixture(scope="module")
def cluster(postgresql, redis, tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), postgresql, redis) as running:
        running.load = Load(running)
        yield running
        for name in ("web", "model-worker"):
            assert running[name].process.poll() is None


def assert_imported_once(load, job, name):
    ended = load.await_end(job)
    assert (ended["state"], ended["report"]["added"]) == ("done", IMPORTED), ended
    assert load.stored(name) == {"queued": IMPORTED}


def test_the_health_checks_of_the_compose_file_pass(cluster):
    for command, env in cluster.health_checks():
        subprocess.run(command, env=env, check=True)


def test_the_web_server_is_killed(cluster):
    with cluster.load as load:
        job = load.start_import("web")
        cluster["web"].kill()
        load.await_failures()
        cluster["web"].start()
        load.await_saves()
        assert_imported_once(load, job, "web")


def test_a_worker_is_killed_and_an_open_page_says_so_within_15_seconds(cluster, page):
    cluster.login(page, "person0")
    worker = cluster["general-worker"]
    with cluster.load as load:
        with load.imports_held():
            job = load.start_import("worker")
            page.add_init_script(_NOTE_PAUSES)
            page.goto(cluster.url + job["url"])
            worker.kill()
        notice = page.get_by_text("No worker is running, so this job is not moving")
        expect(notice).to_be_visible(timeout=1000 * PATIENCE)
        # What the server and the page choose to wait. A clock would also count how slow this machine is.
        assert SILENCE.total_seconds() + max(page.evaluate("pauses")) / 1000 < 15
        look(page, "no-worker")
        page.goto(f"{cluster.url}/projects/acl/")
        expect(page.get_by_role("alert")).to_contain_text("No general worker is running")
        assert cluster.api("GET", "/healthz") == (503, {"ready": False, "missing": ["general worker"]})
        check = subprocess.run(worker.health_check(), env=worker.env, capture_output=True, text=True)
        assert check.stderr == "Error: No general worker is running on this machine.\n"
        worker.start()
        assert_imported_once(load, job, "worker")


def test_redis_is_killed_and_jobs_go_on_without_it(cluster):
    ask = (
        "from sciannot.assist.serving import predict_text\n"
        "from sciannot.jobs.calls import call\n"
        "try: call(predict_text, 1, 'A text.', None, timeout=10)\n"
        "except Exception as error: print(type(error).__name__, error)"
    )
    with cluster.load as load:
        job = load.start_import("redis")
        cluster["redis"].kill()
        try:
            assert_imported_once(load, job, "redis")
            assert load.await_end(load.call("POST", "exports/", {}))["state"] == "done"
            assert cluster.shell(ask) == "Unavailable The model worker cannot be reached: the broker is down."
        finally:
            cluster["redis"].start()
        # Only the worker can know that there is no such model.
        wait_for(lambda: "does not exist" in cluster.shell(ask), pause=2)


def test_postgresql_is_killed_and_every_answer_says_so(cluster, page):
    cluster.login(page, "person0")
    with cluster.load as load:
        job = load.start_import("postgres")
        cluster["postgres"].kill()
        try:
            load.await_failures()
            assert cluster.api("GET", "/healthz") == (503, {"ready": False, "missing": ["database"]})
            for path in ("/api/projects/acl/", "/login/", "/projects/acl/"):
                response = page.goto(cluster.url + path)
                assert response.status == 503 and "database is not answering" in response.text(), path
            look(page, "no-database")
        finally:
            cluster["postgres"].start()
        load.await_saves()
        assert_imported_once(load, job, "postgres")
    cluster.await_health()


def test_the_embedded_product_is_killed_and_backed_up_under_load(tmp_path):
    with Product(tmp_path) as product, Load(product) as load:
        job = load.start_import("embedded")
        kill_tree(product.process)
        load.await_failures()
        assert product.stop() == -signal.SIGKILL
        product.start()
        load.await_saves()
        assert_imported_once(load, job, "embedded")
        saved = sum(annotator.acknowledged for annotator in load.annotators)
        product.cli("backup", tmp_path / "running.zip")

    copy = Product(tmp_path / "copy")
    copy.cli("restore", tmp_path / "running.zip")
    versions = (
        "from sciannot.workflow.models import Assignment as A; print(sum(a.version for a in A.objects.all()))"
    )
    assert int(copy.shell(versions)) >= saved


@pytest.mark.parametrize("size", ["embedded", "composed"])
def test_the_disk_fills_up(tmp_path, size):
    """The check runs in a mount namespace of its own, where its temporary folder is a small file system."""
    private = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=256m none "$TMPDIR"'
    env = os.environ | {"TMPDIR": str(tmp_path)}
    # PostgreSQL refuses to run as root.
    as_nobody = f'{mount} && exec unshare --user --map-user=65534 --map-group=65534 "$@"'
    if sys.platform != "linux" or subprocess.run([*private, as_nobody, "sh", "true"], env=env).returncode:
        pytest.skip("this system lets no user mount a file system in a namespace")
    check = [sys.executable, "-m", "tests.deployment.full_disk", size]
    subprocess.run([*private, as_nobody, "sh", *check], env=env, cwd=ROOT, check=True)
