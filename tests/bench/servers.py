"""Bounded load on loopback, against nodebounds, the OPA server and one that discards the body."""

import contextlib
import re
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from bench.usage import POLICY, TOOLS, cpu_in
from support.binary import BINARY
from support.server import Server, wait_for

SECONDS = 3
ROUNDS = 7
CONNECTIONS = 4
UPLOADS = 64


class Load(NamedTuple):
    per_second: float
    cpu_ms: float


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def running(command, port):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: is_listening(port), command[0])
            yield process
        finally:
            process.kill()


def load(process, url, script):
    before = cpu_in(f"/proc/{process.pid}")
    command = [
        "wrk",
        "-t1",
        f"-c{CONNECTIONS}",
        f"-d{SECONDS}s",
        "--timeout=30s",
        "-s",
        script,
        url,
    ]
    output = subprocess.check_output(command, text=True)
    assert "Non-2xx" not in output and "Socket errors" not in output, output
    requests = int(re.search(r"(\d+) requests in", output)[1])
    return Load(requests / SECONDS, 1000 * (cpu_in(f"/proc/{process.pid}") - before) / requests)


def compare(plan, directory):
    """Each server's median round, with the same certificate, taking turns."""
    script = directory / "post.lua"
    script.write_text(f'wrk.method = "POST"\nwrk.body = io.open([[{plan}]]):read("*a")\n')
    with contextlib.ExitStack() as stack:
        ours = stack.enter_context(Server(directory, env={}))
        certificate, key = ours.ca_file, ours.ca_file.with_name("key.pem")
        targets = {"nodebounds": (ours.process, f"{ours.url}/v1/check")}

        port = free_port()
        opa = [TOOLS / "opa", "run", "--server", "--skip-version-check", "--log-level=error"]
        opa += [f"--addr=127.0.0.1:{port}", f"--tls-cert-file={certificate}"]
        process = stack.enter_context(
            running(opa + [f"--tls-private-key-file={key}", POLICY], port)
        )
        targets["OPA server"] = process, f"https://127.0.0.1:{port}/v0/data/main/deny"

        port = free_port()
        discard = [BINARY.with_name("discard"), str(port), certificate, key]
        targets["discard"] = (
            stack.enter_context(running(discard, port)),
            f"https://127.0.0.1:{port}",
        )

        rounds = [[load(*target, script) for target in targets.values()] for _ in range(ROUNDS)]
    return {name: sorted(loads)[ROUNDS // 2] for name, loads in zip(targets, zip(*rounds))}


def upload_at_once(plan, directory):
    """The server's peak megabytes, and the share of the work that its busiest thread did."""
    body = plan.read_bytes()
    with Server(directory) as server, ThreadPoolExecutor(UPLOADS) as pool:
        everyone = threading.Barrier(UPLOADS, timeout=60)

        def halves():
            yield memoryview(body)[: len(body) // 2]
            everyone.wait()
            yield memoryview(body)[len(body) // 2 :]

        assert set(pool.map(lambda _: server.check(halves()).status, range(UPLOADS))) == {200}
        threads = [cpu_in(path) for path in Path(f"/proc/{server.process.pid}/task").iterdir()]
        return server.memory_mb() * 1.048576, max(threads) / sum(threads)
