"""The Dockerfile's image: built, started as an engine would start it, and used."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from acceptance.sandbox import background, wait_for
from support.binary import ROOT, fixture
from containers import output_of

IMAGE = "localhost/nodebounds"
TOKEN = "the-token-of-the-image-test"
REFUSED = fixture("ignored-min-above-live").decode()


@pytest.fixture(scope="module")
def settings(store):
    store.build(ROOT, IMAGE)
    return store.settings(IMAGE)


@pytest.fixture(scope="module")
def container(store, settings):
    return store.container(IMAGE)


def start_command(container, settings, variables):
    """`buildah run` has no read-only root, so this does what `docker run --read-only` does.

    The image's command runs as process 1, in a network that has only loopback.
    """
    root = container.root
    user, group = settings["User"].split(":")
    steps = [
        ["ip", "link", "set", "lo", "up"],
        ["mount", "--bind", root, root],
        *(["mount", "--bind", f"{root}{path}", f"{root}{path}"] for path in settings["Volumes"]),
        ["mount", "-o", "remount,bind,ro", root],
        ["exec", "unshare", "--pid", "--fork", f"--root={root}", "-S", user, "-G", group]
        + ["env", "-i", *settings["Env"], *variables, *settings["Entrypoint"], *settings["Cmd"]],
    ]
    script = "\n".join(shlex.join(map(str, step)) for step in steps)
    return ["unshare", "--mount", "--net", "sh", "-ec", script]


class Running:
    def __init__(self, process, container, settings):
        self.process, self.container, self.settings = process, container, settings

    def is_healthy(self):
        kind, *probe = self.settings["Healthcheck"]["Test"]
        assert kind == "CMD" and self.process.poll() is None
        command = self.in_network(*self.container.command(*probe))
        return subprocess.run(command, capture_output=True).returncode == 0

    def in_network(self, *command):
        return ["nsenter", "--net", "--target", str(self.process.pid), *command]

    def post(self, plan, token):
        """The status and the report, over TLS that is verified against the volume's certificate."""
        [volume] = self.settings["Volumes"]
        certificate = f"{self.container.root}{volume}/cert.pem"
        curl = ["curl", "-sS", "--noproxy", "*", "--cacert", certificate, "-w", "%{http_code}"]
        curl += ["-H", f"Authorization: Bearer {token}", "--data-binary", "@-"]
        answer = output_of(*self.in_network(*curl, "https://localhost:8443/v1/check"), input=plan)
        return int(answer[-3:]), json.loads(answer[:-3])

    def stop(self, how):
        pid = self.process.pid
        os.kill(int(Path(f"/proc/{pid}/task/{pid}/children").read_text()), how)
        return self.process.wait(timeout=60)


@pytest.fixture
def server(container, settings):
    command = start_command(container, settings, [f"NODEBOUNDS_TOKEN={TOKEN}"])
    with background(command) as process:
        running = Running(process, container, settings)
        try:
            wait_for(running.is_healthy, "the health check")
            yield running
        finally:
            if process.poll() is None:
                running.stop(signal.SIGKILL)


def test_checks_plans_over_https_with_a_read_only_root(server):
    status, report = server.post(REFUSED, TOKEN)
    assert (status, report["findings"][0]["rule"]) == (422, "min-above-desired")
    assert server.post(fixture("create-valid").decode(), TOKEN)[0] == 200
    assert server.post(REFUSED, "another-token")[0] == 401


def test_stops_cleanly_on_sigterm(server):
    assert server.stop(signal.SIGTERM) == 0


def test_does_not_start_open_to_all(container, settings):
    done = subprocess.run(start_command(container, settings, []), capture_output=True, timeout=60)
    assert done.returncode == 2
    assert b"--anonymous" in done.stderr


def test_is_unhealthy_without_a_server(container, settings):
    _kind, *probe = settings["Healthcheck"]["Test"]
    assert "no answer" in container.offline(*probe, status=1)


def test_checks_a_plan_as_a_command(container):
    report = container.shell("nodebounds check -", input=REFUSED, status=1)
    assert report.startswith("FAIL") and "min-above-desired" in report


def test_is_not_root(container):
    assert container.shell("id -u; id -g").split() == ["65532", "65532"]


def test_has_authorities_but_no_compiler_or_sources(container):
    assert "BEGIN CERTIFICATE" in container.shell("cat /etc/ssl/certs/ca-certificates.crt")
    assert not any((container.root / path).exists() for path in ["usr/bin/gcc", "src"])
