"""HCP Terraform's side of a run task, on loopback: the API, and the storage that holds plans.

    with TfcStandin(authority) as tfc, Server(directory, *tfc.flags) as server:
        run = tfc.new_run(plan)
        assert server.notify(run.notice).status == 200
        assert run.wait().status == "failed"
"""

import json
import re
import secrets
import select
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jsonschema

from support.server import PATIENCE


def _text(limit, pattern=""):
    return {"type": "string", "minLength": 1, "maxLength": limit, "pattern": pattern}


def _object(required, optional=None):
    return {
        "type": "object",
        "required": list(required),
        "properties": required | (optional or {}),
        "additionalProperties": False,
    }


def _array(items, limit):
    return {"type": "array", "items": items, "minItems": 1, "maxItems": limit}


LABEL = _object({"label": _text(32)}, {"level": {"enum": ["none", "info", "warning", "error"]}})
TAGS = {
    "type": "object",
    "minProperties": 1,
    "maxProperties": 10,
    "propertyNames": {"pattern": r"^[A-Za-z_]\w*$"},
    "additionalProperties": _array(LABEL, 32),
}
OUTCOME = _object(
    {
        "type": {"const": "task-result-outcomes"},
        "attributes": _object(
            {"outcome-id": _text(64), "description": _text(1000, r"^[^\r\n]*\Z")},
            {"body": _text(10000), "tags": TAGS, "url": _text(500, "^https://")},
        ),
    }
)
RESULT = _object(
    {
        "type": {"const": "task-results"},
        "attributes": _object(
            {"status": {"enum": ["running", "passed", "failed"]}}, {"message": _text(1000)}
        ),
    },
    {"relationships": _object({"outcomes": _object({"data": _array(OUTCOME, 250)})})},
)
CALLBACK = jsonschema.Draft7Validator(_object({"data": RESULT}))


@dataclass
class Result:
    status: str
    message: str
    outcomes: list  # The attributes of each.

    @classmethod
    def parse(cls, body):
        document = json.loads(body.decode())
        CALLBACK.validate(document)
        data = document["data"]
        entries = data.get("relationships", {"outcomes": {"data": []}})["outcomes"]["data"]
        outcomes = [entry["attributes"] for entry in entries]
        assert len({outcome["outcome-id"] for outcome in outcomes}) == len(outcomes)
        return cls(data["attributes"]["status"], data["attributes"]["message"], outcomes)


@dataclass
class Run:
    """`faults` lists, for the steps api, storage, source and callback, what their next calls get:

    a status, or (status, headers); "drop", a closed connection; "hold", nothing until `release`
    is set; "cut", half of the plan; "plan", the plan without a redirect; "lose-answer", a result
    that is stored and not acknowledged; None, the normal answer. Only final results meet a fault.
    """

    plan: bytes
    notice: dict
    faults: dict
    source: bytes | None = None  # The configuration's archive.
    plan_headers: dict = field(default_factory=dict)
    callback_seconds: float = 0  # What a final result takes, and is lost if its sender leaves.
    requests: list = field(default_factory=list)  # The step of each.
    progress: list = field(default_factory=list)
    verdicts: list = field(default_factory=list)  # The first stands; the others got 409.
    links: set = field(default_factory=set)  # Each works once.
    log: dict | None = None  # The server's line about the task, for a test to fill in.
    release: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)

    def wait(self):
        assert self.finished.wait(PATIENCE), f"no verdict after {self.requests}"
        return self.verdicts[0]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def answer(self, status, headers=None, body=b"", length=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def client_has_left(self):
        """A client that waits for its answer sends nothing."""
        waiting = select.poll()
        waiting.register(self.connection, select.POLLIN)
        return bool(waiting.poll(0))

    def find_run(self, pattern, with_token):
        match = re.fullmatch(pattern, self.path)
        assert match, f"unexpected {self.command} {self.path}"
        run = self.server.platform.runs[match[1]]
        expected = f"Bearer {run.notice['access_token']}" if with_token else None
        assert self.headers["Authorization"] == expected, f"wrong token for {self.path}"
        return run

    def take_fault(self, run, step):
        """Returns whether the request has been dealt with, and the fault."""
        run.requests.append(step)
        fault = run.faults[step].pop(0) if run.faults.get(step) else None
        if fault == "hold":
            run.release.wait(PATIENCE)
        elif fault == "drop":
            self.close_connection = True
            return True, fault
        elif isinstance(fault, (int, tuple)):
            status, headers = fault if isinstance(fault, tuple) else (fault, {})
            self.answer(status, headers, b"" if status == 204 else b'{"errors":[]}')
            return True, fault
        return False, fault

    def send_plan(self, run, fault):
        self.close_connection = fault == "cut"
        part = run.plan[: len(run.plan) // 2] if fault == "cut" else run.plan
        self.answer(200, run.plan_headers, part, len(run.plan))


class ApiHandler(Handler):
    def redirect(self, run, status, kind):
        link = f"/v1/object/{run.notice['run_id'][4:]}/{kind}-secret-{secrets.token_hex(8)}"
        run.links.add(link)
        self.answer(status, {"Location": self.server.platform.storage_url + link}, b"Moved")

    def do_GET(self):
        if "/configuration-versions/" in self.path:
            run = self.find_run(r"/api/v2/configuration-versions/cv-(\w+)/download", True)
            done, _ = self.take_fault(run, "source")
            return done or self.redirect(run, 302, "source")
        run = self.find_run(r"/api/v2/plans/plan-(\w+)/json-output", with_token=True)
        done, fault = self.take_fault(run, "api")
        if fault == "plan":
            self.send_plan(run, fault)
        elif not done:
            self.redirect(run, 307, "link")

    def do_PATCH(self):
        run = self.find_run(r"/api/v2/task-results/(\w+)/callback\?url_code=url-secret", True)
        assert self.headers["Content-Type"] == "application/vnd.api+json"
        result = Result.parse(self.rfile.read(int(self.headers["Content-Length"])))
        if result.status == "running":
            run.progress.append(result)
            return self.answer(200)
        done, fault = self.take_fault(run, "callback")
        if done:
            return
        time.sleep(run.callback_seconds)
        if run.callback_seconds and self.client_has_left():
            self.close_connection = True
            return
        run.verdicts.append(result)
        run.finished.set()
        if fault == "lose-answer":
            self.close_connection = True
        else:
            self.answer(200 if run.verdicts[0] is result else 409)


class StorageHandler(Handler):
    def do_GET(self):
        run = self.find_run(r"/v1/object/(\w+)/[\w-]+", with_token=False)
        if self.path not in run.links:
            return self.answer(404)
        run.links.remove(self.path)
        if "/source-" in self.path:
            return self.answer(200, body=run.source)
        done, fault = self.take_fault(run, "storage")
        if not done:
            self.send_plan(run, fault)


class Listener(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, platform, handler, tls):
        super().__init__(("127.0.0.1", 0), handler)
        self.platform, self.tls = platform, tls

    def finish_request(self, request, address):
        self.platform.connections.append(address)
        try:
            with self.tls.wrap_socket(request, server_side=True) as secured:
                super().finish_request(secured, address)
        except OSError:
            pass  # A client may hang up at any point.
        except Exception as breach:
            self.platform.breaches.append(repr(breach))


class TfcStandin:
    """Use it in a `with` block, which fails at its end if a request broke the protocol."""

    def __init__(self, authority, names=("127.0.0.1",)):
        tls = authority.issue(names).server_context()
        self._listeners = [Listener(self, handler, tls) for handler in (ApiHandler, StorageHandler)]
        self.host = f"127.0.0.1:{self._listeners[0].server_port}"
        self.storage_url = f"https://127.0.0.1:{self._listeners[1].server_port}"
        self.flags = ["--tfc-host", self.host, "--ca-file", str(authority.bundle)]
        self.runs = {}
        self.connections = []
        self.breaches = []

    def __enter__(self):
        for listener in self._listeners:
            threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        for run in self.runs.values():
            run.release.set()
        for listener in self._listeners:
            listener.shutdown()
            listener.server_close()
        assert not self.breaches, self.breaches

    def new_run(self, plan, faults=None, source=None, **fields):
        """`fields` replace those of the notice, and None takes one out."""
        key = secrets.token_hex(8)
        api = f"https://{self.host}/api/v2"
        notice = {
            "payload_version": 1,
            "stage": "post_plan",
            "access_token": f"{key}.atlasv1.tokensecret{secrets.token_hex(16)}",
            "capabilities": {"outcomes": True},
            "organization_name": "example",
            "workspace_name": "prod",
            "run_id": f"run-{key}",
            "run_message": "Raise the bounds",
            "is_speculative": False,
            "task_result_id": f"taskrs-{key}",
            "task_result_enforcement_level": "mandatory",
            "task_result_callback_url": f"{api}/task-results/{key}/callback?url_code=url-secret",
            "plan_json_api_url": f"{api}/plans/plan-{key}/json-output",
            "configuration_version_download_url": (
                source and f"{api}/configuration-versions/cv-{key}/download"
            ),
        } | fields
        notice = {name: value for name, value in notice.items() if value is not None}
        steps = {step: list(each) for step, each in (faults or {}).items()}
        self.runs[key] = Run(plan, notice, steps, source)
        return self.runs[key]
