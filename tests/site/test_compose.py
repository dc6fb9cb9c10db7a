"""The containers' commands, as processes. They are slow to start, so one test tells the story."""

import json
import re
import shutil
import socket

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests import servers
from tests.needs import need
from tests.servers import wait_until
from tests.site.compose import Stack, read_compose

SECRETS = {"POSTGRES_PASSWORD": "MARKED-password", "CLAIMDESK_SECRET_KEY": "MARKED-key" * 6}
METRICS_TOKEN = "MARKED-metrics-token"
ADD_ADA = """from django.core.management import call_command
call_command("user", "add", "Ada", "--role", "lead")
call_command("token", "Ada")"""


def test_no_secret_has_a_default_and_only_the_balancer_publishes_a_port():
    for secret in SECRETS:
        with pytest.raises(KeyError, match=secret):
            read_compose({name: "set" for name in SECRETS if name != secret})
    services = read_compose(SECRETS | {"WEB_REPLICAS": "3", "WORKER_REPLICAS": "2"})["services"]
    published = {name: each["ports"] for name, each in services.items() if "ports" in each}
    assert published == {"balancer": ["127.0.0.1:8000:8080"]}
    assert [services[name]["deploy"]["replicas"] for name in ("web", "worker")] == [3, 2]
    for name in ("web", "worker", "scheduler"):
        waits_for = services[name]["depends_on"]["migrate"]
        assert waits_for == {"condition": "service_completed_successfully"}


def total(web, name, **labels):
    families = text_string_to_metric_families(web.get("/metrics", METRICS_TOKEN).text)
    samples = [x for family in families for x in family.samples if x.name == name]
    return sum(x.value for x in samples if labels.items() <= x.labels.items())


def await_readiness(web, code, status, down):
    def is_so():
        reply = web.get("/readyz")
        found = {part for part, is_up in reply.json()["parts"].items() if not is_up}
        return (reply.status, reply.json()["status"], found) == (code, status, down)

    wait_until(is_so, 60)


def test_the_stack_serves_counts_logs_discreetly_and_says_what_is_down(tmp_path):
    need(servers.postgres_programs() and shutil.which("redis-server"), "No PostgreSQL or Redis")
    with Stack(tmp_path, SECRETS | {"CLAIMDESK_METRICS_TOKEN": METRICS_TOKEN}) as stack:
        stack.start_postgres()
        redis = stack.start_redis()
        migrate = stack.start("migrate")
        assert migrate.process.wait(120) == 0
        assert "Applying review.0001_initial... OK" in migrate.log.read_text()
        assert "The database is ready" in migrate.log.read_text().splitlines()[-1]

        web, worker, scheduler = (stack.start(name) for name in ("web", "worker", "scheduler"))
        printed = stack.container("web").run("shell", "--command", ADD_ADA).stdout
        link, token = re.search(r"/account/link/\S+", printed)[0], printed.split()[-1]
        wait_until(lambda: servers.is_listening(web.port), 60)
        await_readiness(web, 200, "ready", down=set())
        assert stack.is_healthy("web")

        assert "Welcome, <bdi>Ada</bdi>" in web.get(link).text
        assert web.upload(token, "MARKED", "MARKED leave is 25 days a year.").status == 202
        wait_until(lambda: web.has_read(token, "MARKED"), 60)
        for _ in range(30):  # Each on a new connection, so that both processes take some.
            assert web.get("/api/v1/search?q=MARKED", token).json()["results"]
        for name in ("claimdesk_requests_total", "claimdesk_request_duration_seconds_count"):
            assert {total(web, name, route="/api/v1/search") for _ in range(4)} == {30}

        # What gunicorn refuses by itself, and a row that PostgreSQL quotes back.
        for malformed in (b"GET /MARKED MARKED\r\n\r\n", b"GET / HTTP/1.1\r\nMARKED x\r\n\r\n"):
            with socket.create_connection(("127.0.0.1", web.port)) as client:
                client.sendall(malformed)
                assert b" 400 " in client.recv(100)
        stack.sql("ALTER TABLE spans_document ADD CONSTRAINT no CHECK (false) NOT VALID")
        assert web.upload(token, "MARKED-2", "Anything.").status == 500
        stack.sql("ALTER TABLE spans_document DROP CONSTRAINT no")

        redis.kill()
        await_readiness(web, 200, "degraded", down={"redis"})
        assert web.upload(token, "later", "It waits for Redis.").status == 202
        assert total(web, "claimdesk_jobs", state="waiting") >= 1
        stack.postgres.close()
        await_readiness(web, 503, "unready", down={"database", "migrations", "redis"})
        assert not stack.is_healthy("web")
        assert web.get("/healthz").status == 200
        assert total(web, "claimdesk_requests_total", status="500") == 1
    assert [each.process.returncode for each in (web, worker, scheduler)] == [0, 0, 0]

    log = "".join(each.log.read_text() for each in (web, worker, scheduler))
    for secret in ("MARKED", token, link.split("/")[-2]):
        assert secret not in log
    lines = log.replace("\nworker: Warm shutdown (MainProcess)\n", "").splitlines()  # Celery's.
    entries = [json.loads(line) for line in lines]
    assert "/account/link/<str:secret>/" in {entry.get("route") for entry in entries}
    assert {"gunicorn.error", "celery.worker.consumer.consumer"} <= {x["logger"] for x in entries}
    (failure,) = [x for x in entries if x["logger"] == "django.request" and "errors" in x]
    assert failure["errors"][1]["error"] == "psycopg.errors.CheckViolation: 23514"
    (request,) = [entry for entry in entries if entry.get("status") == 500]
    assert (request["request"], request["route"]) == (failure["request"], "/api/v1/documents")
