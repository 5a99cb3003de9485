"""The log and the metrics."""

import json
import re
import subprocess
from urllib.parse import quote

import pytest

from support.binary import ROOT
from support.server import SECRETS
from support.uploads import FAILING, PASSING, entry, plan_of

pytestmark = pytest.mark.server


def test_a_request_and_a_task_get_one_line_each(server, run_task):
    server.check(FAILING, "workspace=staging")
    run = run_task(server, FAILING, {"api": [503]})
    server.stop()
    judged = {"verdict": "fail", "groups": 1, "errors": 1, "rules": "min-above-desired"}
    about_run = {"run_id": run.notice["run_id"], "workspace": "prod", "stage": "post_plan"}
    (check,) = server.log("request", route="/v1/check", status=422, workspace="staging", **judged)
    (notice,) = server.log("request", route="/v1/run-task", notice="accepted", **about_run)
    (task,) = server.log("task", callback="delivered", retries=1, **about_run, **judged)
    assert (check["bytes"], check["notes"]) == (len(FAILING), 0)
    assert all({"time", "level", "duration_ms"} <= set(line) for line in (check, notice, task))


def test_no_secret_and_nothing_of_a_plan_is_written(start, run_task, tfc):
    server = start("--task-timeout", 2)
    plan = plan_of([entry("plan-secret")])
    unreadable = plan_of([entry("plan-secret", (1.5, 2, 3))])
    for body in plan, unreadable, b'{"plan-secret" 1}':
        assert server.check(body).status != 200
        run_task(server, body)
    broken = run_task(server, plan, {"storage": ["drop", 403] * 9})
    run_task(server, plan, {"callback": [401]})
    server.check(plan, token="guessed-secret")
    server.check(plan, "token=query-secret")
    server.get("/path-secret")
    server.notify(b'{"access_token": "notice-secret" 1}')
    server.notify(tfc.new_run(plan, plan_json_api_url=f"{tfc.storage_url}/url-secret").notice)
    written = server.get("/metrics").text + broken.wait().message
    server.stop()

    files = [path for path in server.directory.rglob("*") if path.is_file()]
    assert sorted(path.name for path in files) == ["cert.pem", "key.pem", "stderr", "stdout"]
    written += server.stdout.read_text() + server.stderr.read_text()
    assert not re.findall(r"\S*(?:-secret|tokensecret)\S*", written)
    assert not any(secret in written for secret in SECRETS.values())


def test_a_workspace_cannot_forge_a_line_or_steer_a_terminal(server, run_task):
    name = 'a"}\n{"event":"forged"}\x1b[2J\x9b\u202e'
    server.check(PASSING, f"workspace={quote(name)}%FF{'x' * 5000}")
    run_task(server, PASSING, workspace_name=name)
    server.stop()
    lines = server.stderr.read_text().splitlines()
    assert all(line.isprintable() and len(line) < 2000 for line in lines)
    assert [json.loads(line).get("workspace", "")[:3] for line in lines].count('a"}') == 3


def test_metrics_count_and_satisfy_promtool(server, run_task):
    for plan in FAILING, FAILING, PASSING, b"[]":
        server.check(plan)
    run_task(server, FAILING, {"api": [503]})
    server.wait_for_log("request", 4, route="/v1/check")
    expected = {
        'nodebounds_verdicts_total{source="check",verdict="fail"}': 2,
        'nodebounds_verdicts_total{source="check",verdict="pass"}': 1,
        'nodebounds_verdicts_total{source="check",verdict="error"}': 1,
        'nodebounds_verdicts_total{source="run-task",verdict="fail"}': 1,
        'nodebounds_findings_total{rule="min-above-desired"}': 3,
        'nodebounds_findings_total{rule="min-above-max"}': 0,
        'nodebounds_http_requests_total{route="/v1/check",status="422"}': 2,
        'nodebounds_http_request_duration_seconds_count{route="/v1/check"}': 4,
        'nodebounds_task_duration_seconds_bucket{source="run-task",le="+Inf"}': 1,
        "nodebounds_task_retries_total": 1,
        "nodebounds_callback_failures_total": 0,
    }
    metrics = server.metrics()
    assert {name: metrics[name] for name in expected} == expected
    subprocess.run(["promtool", "check", "metrics"], input=server.get("/metrics").body, check=True)


def test_the_manual_has_every_metric(server):
    server.check(PASSING)
    manual = (ROOT / "docs" / "monitoring.md").read_text()
    served = re.findall(r"^# TYPE (\w+)", server.get("/metrics").text, re.MULTILINE)
    assert sorted(re.findall(r"^\| `(nodebounds_\w+)", manual, re.MULTILINE)) == sorted(served)
