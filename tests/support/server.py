"""The real `nodebounds serve` on a free loopback port, and a client for it."""

import contextlib
import hashlib
import hmac
import http.client
import json
import os
import re
import signal
import socket
import ssl
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from support.binary import BINARY, ENVIRONMENT

TOKEN = "token-for-tests-5f1c"
HMAC_KEY = "hmac-key-for-tests-9d2e"
SECRETS = {"NODEBOUNDS_TOKEN": TOKEN, "NODEBOUNDS_HMAC_KEY": HMAC_KEY}
PATIENCE = 60  # Seconds. Only a test that is failing waits so long.


def wait_for(condition, what):
    """The first true result of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return result


def sign(body, key=HMAC_KEY):
    return hmac.new(key.encode(), body, hashlib.sha512).hexdigest()


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @classmethod
    def read(cls, response):
        return cls(response.status, response.headers, response.read())

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """Use it in a `with` block, which fails at its end unless the server stops cleanly.

    `directory` gets its output and its self-signed certificate. With `--tls-cert`, give the
    authority's file as `trust`. `env` replaces the default token and HMAC key. With `piped`
    the log goes through a pipe, whose reader stalls while `log_flows` is clear.
    """

    def __init__(
        self, directory, *flags, env=None, trust=None, listen="127.0.0.1:0", piped=False, **options
    ):
        self.directory = Path(directory).absolute()
        self.directory.mkdir(parents=True, exist_ok=True)
        self.stdout, self.stderr = self.directory / "stdout", self.directory / "stderr"
        self.ca_file = trust or self.directory / "nodebounds" / "cert.pem"
        self.on_answer = lambda method, path, answer: None
        settings = {"XDG_STATE_HOME": str(self.directory), "NODEBOUNDS_LISTEN": listen}
        with self.stdout.open("wb") as stdout, self.stderr.open("wb") as stderr:
            self.process = subprocess.Popen(
                [BINARY, "serve", *map(str, flags)],
                env=ENVIRONMENT | settings | (SECRETS if env is None else env),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=subprocess.PIPE if piped else stderr,
                **options,
            )
        self.log_flows = threading.Event()
        self.log_flows.set()
        self._reader = threading.Thread(target=self._read_log, daemon=True) if piped else None
        if piped:
            self._reader.start()
        try:
            self.url = self.wait_for_log("listening")["url"]
        except BaseException:
            self.kill()
            raise
        self.port = urlsplit(self.url).port
        self.tls = None
        if self.url.startswith("https:"):
            self.tls = ssl.create_default_context(cafile=self.ca_file)

    def _read_log(self):
        with self.process.stderr as pipe, self.stderr.open("ab", buffering=0) as file:
            while self.log_flows.wait() and (data := os.read(pipe.fileno(), 65536)):
                file.write(data)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def terminate(self):
        """Starts the shutdown, and returns once the server has taken note."""
        self.process.send_signal(signal.SIGTERM)
        self.wait_for_log("stopping")

    def wait(self, status=0):
        try:
            assert self.process.wait(PATIENCE) == status, self.stderr.read_text()[-8000:]
        finally:
            self.kill()

    def stop(self, status=0):
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGTERM)
            self.wait(status)

    def kill(self):
        self.process.kill()
        self.process.wait()
        if self._reader:
            self.log_flows.set()
            self._reader.join()

    def log(self, event, **fields):
        """The lines so far that are about `event` and have these fields."""
        lines = self.stderr.read_text().split("\n")[:-1]
        assert all(line.startswith("{") for line in lines), "\n".join(lines[-100:])
        wanted = (fields | {"event": event}).items()
        return [entry for entry in map(json.loads, lines) if wanted <= entry.items()]

    def wait_for_log(self, event, count=1, **fields):
        """The `count`th such line."""

        def enough():
            running = self.process.poll() is None
            if self._reader and not running:
                self.kill()
            entries = self.log(event, **fields)
            assert running or len(entries) >= count, self.stderr.read_text()[-8000:]
            return entries[count - 1 :]

        return wait_for(enough, f"{count} of {event} {fields} in the log")[0]

    def memory_mb(self, field="VmHWM"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024

    def connect(self):
        if self.tls is None:
            return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        return http.client.HTTPSConnection(
            "127.0.0.1", self.port, timeout=PATIENCE, context=self.tls
        )

    def socket(self):
        """A connection for a test that writes HTTP itself."""
        plain = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        return self.tls.wrap_socket(plain, server_hostname="127.0.0.1") if self.tls else plain

    def request(self, method, path, body=None, headers=None):
        with contextlib.closing(self.connect()) as connection:
            connection.request(method, path, body, headers or {})
            answer = Answer.read(connection.getresponse())
        self.on_answer(method, path, answer)
        return answer

    def get(self, path):
        return self.request("GET", path)

    def check(self, plan, query="", token=TOKEN, headers=None):
        """`plan` is bytes, or an iterator of them to send chunked."""
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        path = f"/v1/check?{query}" if query else "/v1/check"
        return self.request("POST", path, plan, bearer | (headers or {}))

    def notify(self, notice, key=HMAC_KEY):
        """Sends a run task notice, given as a dict or as bytes."""
        body = notice if isinstance(notice, bytes) else json.dumps(notice).encode()
        headers = {"Content-Type": "application/json", "X-TFC-Task-Signature": sign(body, key)}
        return self.request("POST", "/v1/run-task", body, headers)

    def metrics(self):
        """Each sample's value, by its name and labels as written."""
        lines = self.get("/metrics").text.splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}
