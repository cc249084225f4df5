"""Behind nginx, configured by the very lines of the administrator's guide."""

import json
import re
import socket
import subprocess
import sys

import pytest
import requests
from playwright.sync_api import expect

from tests.browser.looking import look
from tests.deployment.cluster import Cluster
from tests.deployment.services import Service, free_port, program
from tests.editor.driver import Editor
from tests.product import PASSWORD, PATIENCE, ROOT, Product, wait_for
from tests.workflow.samples import EVENTS, TEXT

(SITE,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/administrators.md").read_text(), re.DOTALL)
SLOW = PATIENCE * 1000


class Proxy(Service):
    def __init__(self, upstream_port):
        self.upstream_port = upstream_port

    def prepare(self):
        self.folder.chmod(0o755)  # for nginx's workers, which give up root
        self.url, self.certificate = f"https://localhost:{self.port}", self.folder / "fullchain.pem"
        request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -days 1"
        names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        subprocess.run([*request.split(), *names], cwd=self.folder, check=True, capture_output=True)
        site = SITE.replace("443", f"127.0.0.1:{self.port}").replace(":8000", f":{self.upstream_port}")
        site = site.replace("/etc/letsencrypt/live/annotate.example.org/", "")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        main = f"daemon off; pid pid; events {{}} http {{ access_log off; {temporary} {site} }}"
        (self.folder / "nginx.conf").write_text(main)

    def command(self):
        return [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


class Proxied(Product):
    """`sciannot serve` on a known port: with SCIANNOT_URL, it prints only the public address."""

    def _address(self):
        assert self.process.poll() is None, self.log
        return "SciAnnot is at" in self.log and re.match(r"(.*:(\d+))", f"http://127.0.0.1:{self.port}")


@pytest.fixture(scope="module", params=["serve", "compose"])
def site(request, tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("https")
    with Proxy(port) as proxy:
        env = {"SCIANNOT_URL": proxy.url}
        if request.param == "serve":
            product = Proxied(folder, env=env)
            product.port = port
        else:
            product = Cluster(folder, *map(request.getfixturevalue, ("postgresql", "redis")), env)
            product["web"].port = port
        with product:
            yield proxy, product


def test_a_project_lives_from_the_first_account_to_its_purge_under_a_strict_policy(
    site, new_context, tmp_path
):
    proxy, product = site
    context = new_context(ignore_https_errors=True)
    context.set_default_timeout(SLOW)
    page, complaints, project = context.new_page(), [], f"{proxy.url}/projects/acl"
    page.on("console", lambda line: re.search("Security Policy|Mixed", line.text) and complaints.append(line))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    response = page.goto(wait_for(lambda: re.search(rf"{proxy.url}/welcome/\S+", product.log))[0])
    assert "max-age=31536000" in response.headers["strict-transport-security"]
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert "unsafe" not in response.headers["content-security-policy"]
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("link", name="ada").wait_for()
    assert {cookie["secure"] for cookie in context.cookies()} == {True}

    product.cli("project", "create", "acl")
    product.cli("user", "add", "ada", "--project", "acl", "--role", "annotator")
    # Past nginx's own limit of 1 MB.
    (tmp_path / "one.json").write_text(json.dumps([{"id": "one", "abstract": TEXT}]) + " " * 2**21)
    page.goto(f"{project}/import/")
    page.set_input_files("#files", tmp_path / "one.json")
    page.get_by_role("button", name="Preview", exact=True).click()
    page.click("#confirm")
    expect(page.locator("#outcome")).to_contain_text("Imported 1 document", timeout=SLOW)
    for tab in [link.get_attribute("href") for link in page.locator("nav.tabs a").all()]:
        assert page.goto(proxy.url + tab).ok, tab
    page.goto(f"{proxy.url}/api/docs/")
    page.locator(".opblock").first.wait_for()
    page.goto(f"{project}/work/annotate/")
    page.wait_for_selector("#words")
    editor = Editor(page)
    editor.enter(EVENTS[1:2])
    editor.saved()
    editor.submit()

    page.goto(f"{project}/settings/")
    page.get_by_role("button", name="Archive the project").click()
    page.get_by_label("to confirm").fill("ACL")
    page.get_by_role("button", name="Purge the project").click()
    expect(page.get_by_role("alert")).to_have_text("Type acl to confirm. Nothing was deleted.", timeout=SLOW)
    look(page, "purge")
    page.get_by_label("to confirm").fill("acl")
    page.get_by_role("button", name="Purge the project").click()
    page.get_by_text("The project is purged.").wait_for()
    assert page.goto(f"{project}/").status == 404
    assert complaints == []


def test_plain_http_and_other_hosts_are_turned_away_and_the_deployment_checks_pass(site):
    proxy, product = site
    with requests.Session() as client:
        client.trust_env, client.verify = False, str(proxy.certificate)
        assert client.get(f"{product.url}/login/", allow_redirects=False).headers["Location"][:6] == "https:"
        assert client.get(f"{proxy.url}/login/", headers={"Host": "elsewhere.example"}).status_code == 400
        assert client.get(f"{proxy.url}/healthz").json() == {"ready": True, "missing": []}
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    subprocess.run(check, env=product.env, check=True)


def test_either_web_server_refuses_an_upload_past_the_limit_before_it_is_sent(site):
    proxy, product = site
    product.cli("project", "create", "large")
    token = product.cli("user", "add", "dora", "--project", "large", "--role", "director", "--token")
    head = [
        "POST /api/projects/large/imports/ HTTP/1.1",
        "Host: localhost",
        "X-Forwarded-Proto: https",
        f"Authorization: Token {token}",
        "Content-Type: multipart/form-data; boundary=a",
        f"Content-Length: {2**31}",
    ]
    with socket.create_connection(("127.0.0.1", proxy.upstream_port), PATIENCE) as connection:
        connection.sendall("\r\n".join([*head, "", ""]).encode())
        assert connection.recv(1000).split()[1] == b"413"
