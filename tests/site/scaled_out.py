"""Two web servers and two workers with no shared folder, behind the manual's proxy, in Chromium.

It is slow and needs nginx, `weed`, `docker-compose` and the s3 extra, so it runs only when named:
`pytest tests/site/scaled_out.py`.
"""

import json
import re
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress

from playwright.sync_api import expect, sync_playwright

from tests import servers
from tests.browser.conftest import RAISE_CSP_VIOLATIONS
from tests.servers import wait_until
from tests.site.bucket import bucket_server
from tests.site.compose import FILE, Stack, nginx
from tests.site.installation import CHECKOUT
from tests.site.test_compose import SECRETS

HOSTS = ["127.0.0.2", "127.0.0.3"]
RULE = "Receipts are due within 30 days."
PAGE = f"<h1>Expenses</h1><p>{RULE}</p><script>document.title = 'Ran'</script>"
SHEET = f"Question,Answer,Passages\nWhen are receipts due?,{RULE},{RULE}\n"


@contextmanager
def docker_names():
    """Stands in for Docker's DNS: any name has the address of every web server."""
    record = b"\xc0\x0c\0\1\0\1\0\0\0\5\0\4"  # The name asked for, A, IN, 5 seconds, 4 bytes.
    records = b"".join(record + socket.inet_aton(host) for host in HOSTS)

    def answer():
        with suppress(OSError):
            while True:
                query, asker = server.recvfrom(512)
                counts = bytes([0, 1, 0, len(HOSTS), 0, 0, 0, 0])
                server.sendto(query[:2] + b"\x81\x80" + counts + query[12:] + records, asker)

    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        threading.Thread(target=answer, daemon=True).start()
        yield f"127.0.0.1:{server.getsockname()[1]}"


def replaced(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def start_proxies(stack, *, plain, secure):
    folder, inner = stack.folder, servers.free_port()
    changes = {
        "listen 8080": f"listen 127.0.0.1:{inner}",
        "127.0.0.11": stack.enter_context(docker_names()),
        "web:8000": f"web:{stack.web_port}",
    }
    balancer = replaced(stack.file["configs"]["balancer"]["content"], changes)
    stack.enter_context(nginx(folder, balancer, inner))

    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    files = "-keyout key.pem -out certificate.pem"
    subprocess.run(f"{request} {files}".split(), cwd=folder, check=True, capture_output=True)
    manual = (CHECKOUT / "docs/operating.md").read_text()
    changes = {
        "listen 80;": f"listen 127.0.0.1:{plain};",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "/etc/ssl/claimdesk": str(folder),
        "127.0.0.1:8000": f"127.0.0.1:{inner}",
    }
    recipe = replaced(re.search(r"```nginx\n(.*?)```", manual, re.S)[1], changes)
    stack.enter_context(nginx(folder, recipe, secure))


def test_compose_takes_the_file_only_with_its_secrets(tmp_path):
    dotenv = tmp_path / ".env"
    command = ["docker-compose", "-f", FILE, "--env-file", dotenv, "config", "--format=json"]
    dotenv.touch()
    assert "set it in .env" in subprocess.run(command, capture_output=True, text=True).stderr
    given = SECRETS | {"WEB_REPLICAS": "3", "EXTRAS": "s3", "CLAIMDESK_TRUSTED_PROXIES": "1"}
    dotenv.write_text("".join(f"{name}={value}\n" for name, value in given.items()))
    web = json.loads(subprocess.check_output(command))["services"]["web"]
    assert (web["deploy"]["replicas"], web["build"]["args"]) == (3, {"EXTRAS": "s3"})
    assert web["environment"]["CLAIMDESK_TRUSTED_PROXIES"] == "1"


def test_from_an_upload_to_a_decision(tmp_path, tmp_path_factory):
    plain, secure = servers.free_port(), servers.free_port()
    address = f"https://localhost:{secure}"
    dotenv = SECRETS | {"CLAIMDESK_URL": address, "CLAIMDESK_TRUSTED_PROXIES": "1"}
    with (
        bucket_server(tmp_path_factory.mktemp("bucket")) as bucket,
        Stack(tmp_path, dotenv | bucket, shares_volume=False) as stack,
        sync_playwright() as playwright,
    ):
        stack.start_postgres()
        stack.start_redis()
        migrations = [stack.start("migrate") for _ in range(2)]
        assert [each.process.wait(300) for each in migrations] == [0, 0]
        outcomes = sorted(each.log.read_text().splitlines()[-1].split()[0] for each in migrations)
        assert outcomes == ["Applied", "Nothing"]
        webs = [stack.start("web", host) for host in HOSTS]
        for service in ("worker", "worker", "scheduler"):
            stack.start(service)
        claimdesk = stack.container("web")
        assert "no issues (0 silenced)" in claimdesk.last_line("check", "--deploy")
        link = claimdesk.last_line("user", "add", "Ada", "--role", "admin", "--role", "lead")
        wait_until(lambda: all(stack.is_healthy("web", host) for host in HOSTS), 120)
        start_proxies(stack, plain=plain, secure=secure)

        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        window = browser.new_context(base_url=address, ignore_https_errors=True)
        window.set_default_timeout(90_000)
        expect.set_options(timeout=90_000)
        window.add_init_script(RAISE_CSP_VIOLATIONS)
        errors = []
        window.on("weberror", lambda failure: errors.append(failure.error))
        page = window.new_page()
        reply = page.goto(link.replace(address, f"http://localhost:{plain}"))
        assert page.url == f"{address}/start/"
        assert "strict-transport-security" in reply.all_headers()
        assert {x["name"] for x in window.cookies() if x["secure"]} >= {"csrftoken", "sessionid"}

        page.goto("/library/add/")
        file = {"name": "expenses.html", "mimeType": "text/html", "buffer": PAGE.encode()}
        page.set_input_files("#files", file)
        expect(page.locator(".staged")).to_have_count(1)
        expect(page.locator("[data-reading]")).to_have_count(0)
        page.get_by_role("checkbox", name="everyone").check()
        page.get_by_role("button", name="Publish").first.click()
        expect(page.locator("#announcer")).to_contain_text("Published")
        page.goto("/library/expenses/")
        original = window.request.get(f"{page.url}original/")
        assert original.text() == PAGE
        assert original.headers["content-disposition"].startswith("attachment")
        assert original.headers["content-security-policy"].startswith("sandbox")

        page.goto("/start/")
        page.get_by_role("link", name="Import a spreadsheet").click()
        file = {"name": "answers.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
        page.get_by_label("File").set_input_files(file)
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_role("link", name="1 Queued")).to_be_visible()

        assert all('"status":200' in web.log.read_text() for web in webs)
        webs[0].process.terminate()  # The balancer goes on with the other.
        webs[0].process.wait(60)
        page.goto("/review/")
        expect(page.locator("mark")).to_have_text(RULE)
        page.screenshot(path=tmp_path / "review.png")
        page.keyboard.press("a")
        expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
        assert errors == []
        assert len(claimdesk.last_line("verify")) == 64
    assert not list(tmp_path.glob("data*/files"))
