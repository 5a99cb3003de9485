"""The Atlantis client, under Debian's shell and under BusyBox as in the official image."""

import contextlib
import email
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from support.archives import saved_plan
from support.binary import ROOT, fixture
from support.server import TOKEN

pytestmark = pytest.mark.slow

SHIPPED = ROOT / "deploy" / "atlantis"
CLIENT = SHIPPED / "nodebounds-atlantis"
PLAN = b'{"format_version": "1.2",\r\n"planned_values": {}}\n'
PASSING = "PASS  1 node group checked\n"
FAILING = "FAIL  1 error, 1 node group checked\n"


class Answer(NamedTuple):
    status: int
    body: str
    headers: dict = {}


HANG_UP, STALL = object(), object()


class ScriptedHandler(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn: also those that nodebounds itself never would."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.query = parse_qs(urlsplit(self.path).query, strict_parsing=True)
        self.server.requests.append(self)
        self.close_connection = True
        answer = self.server.answers.pop(0)
        if answer is STALL:
            self.rfile.read()
        elif answer is not HANG_UP:
            body = answer.body.encode()
            self.send_response(answer.status)
            for name, value in ({"Content-Length": len(body)} | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def scripted():
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedHandler) as server:
        server.answers, server.requests = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@contextlib.contextmanager
def nobody_listening():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"https://127.0.0.1:{bound.getsockname()[1]}"


class Step:
    """A run step's surroundings. Its PATH has a shell's utilities and curl, and nothing else."""

    def __init__(self, home, userland, url):
        self.home = home
        self.programs, self.scratch = home / "bin", home / "tmp"
        self.programs.mkdir()
        self.scratch.mkdir()
        for name in "sh awk cat grep head mktemp od rm sed sha256sum tr".split():
            program = "busybox" if userland == "busybox" else {"sh": "dash"}.get(name, name)
            (self.programs / name).symlink_to(shutil.which(program))
        self.install(
            "curl", f'echo "$@" >>"$HOME/curl-arguments"; exec {shutil.which("curl")} "$@"'
        )
        self.install(CLIENT.name, f'exec sh {shlex.quote(str(CLIENT))} "$@"')
        self.install("terraform", '[ "$*" = "show -no-color -json $PLANFILE" ] && cat "$PLANFILE"')
        self.plan = home / "default.tfplan"
        self.plan.write_bytes(PLAN)
        self.env = {
            "PATH": self.programs,
            "HOME": home,
            "TMPDIR": self.scratch,
            "PLANFILE": self.plan,
            "BASE_REPO_OWNER": "acme",
            "BASE_REPO_NAME": "infra",
            "REPO_REL_DIR": "clusters/prod",
            "WORKSPACE": "default",
            "NODEBOUNDS_URL": url,
            "NODEBOUNDS_TOKEN": TOKEN,
            "NODEBOUNDS_RETRIES": "0",
        }

    def install(self, name, script):
        (self.programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.programs / name).chmod(0o755)

    def run(self, command=CLIENT.name, **variables):
        """The exit status and the output. A variable given as None is unset."""
        env = {name: value for name, value in (self.env | variables).items() if value is not None}
        done = subprocess.run(
            [self.programs / "sh", "-c", command],
            cwd=self.home,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )
        assert TOKEN not in done.stdout
        assert not os.listdir(self.scratch), "the plan or the token was left on disk"
        return done.returncode, done.stdout


@pytest.fixture(params=["debian", "busybox"])
def step(request, tmp_path, scripted):
    return Step(tmp_path, request.param, f"http://127.0.0.1:{scripted.server_port}")


def assert_not_checked(result, cause):
    status, output = result
    assert (status, output[:7]) == (2, "ERROR  ")
    assert cause in output


@pytest.mark.parametrize(
    "answer, status",
    [
        (Answer(200, PASSING), 0),
        (Answer(422, FAILING), 1),
        (Answer(400, "ERROR  this is a state file\n"), 2),
    ],
)
def test_a_report_is_printed_as_it_came(step, scripted, answer, status):
    scripted.answers = [answer]
    assert step.run() == (status, answer.body)


def test_the_request(step, scripted):
    scripted.answers = [Answer(200, PASSING)]
    directory = "eu west/a&format=json#%41+ü/$(id)*" + "x" * 64

    step.run(
        REPO_REL_DIR=directory, WORKSPACE="blue", NODEBOUNDS_URL=step.env["NODEBOUNDS_URL"] + "/"
    )

    (request,) = scripted.requests
    assert (request.command, urlsplit(request.path).path) == ("POST", "/v1/check")
    assert request.query == {"format": ["text"], "workspace": [f"acme/infra/{directory}/blue"]}
    assert request.headers["Authorization"] == f"Bearer {TOKEN}"
    assert request.body == PLAN
    assert TOKEN not in (step.home / "curl-arguments").read_text()


NO_REPORT = {
    "empty": Answer(200, ""),
    "sign-in page": Answer(200, "<html>PASS WORD</html>"),
    "another word": Answer(200, "PASSWORD required"),
    "refusal with 200": Answer(200, FAILING),
    "pass with 202": Answer(202, PASSING),
    "pass with 422": Answer(422, PASSING),
    "redirect": Answer(302, PASSING, {"Location": "/elsewhere?a=b"}),
    "proxy quoting the request": Answer(502, f"Authorization: Bearer {TOKEN}"),
}
NO_ANSWER = {
    "cut off": Answer(200, PASSING, {"Content-Length": 1000}),
    "hung up": HANG_UP,
    "stalled": STALL,
}


@pytest.mark.parametrize("name", NO_REPORT)
def test_an_answer_that_is_no_report_never_passes(step, scripted, name):
    scripted.answers = [NO_REPORT[name], Answer(200, PASSING)]
    assert_not_checked(step.run(), f"HTTP {NO_REPORT[name].status} with no nodebounds report")


@pytest.mark.parametrize("name", NO_ANSWER)
def test_an_unfinished_answer_never_passes(step, scripted, name):
    scripted.answers = [NO_ANSWER[name]]
    assert_not_checked(step.run(NODEBOUNDS_TIMEOUT="0.5"), "no answer from nodebounds")


def test_a_server_that_is_down_never_passes(step):
    with nobody_listening() as url:
        assert_not_checked(step.run(NODEBOUNDS_URL=url), f"no answer from nodebounds at {url}")


def test_a_busy_server_is_asked_again_with_the_whole_plan(step, scripted):
    scripted.answers = [Answer(503, "ERROR  busy\n" * 20), Answer(200, PASSING)]
    assert step.run(NODEBOUNDS_RETRIES=None) == (0, PASSING)
    assert [request.body for request in scripted.requests] == [PLAN, PLAN]


def test_a_curlrc_cannot_trace_the_token(step, scripted):
    (step.home / ".curlrc").write_text("trace-ascii -\n")
    scripted.answers = [Answer(200, PASSING)]
    assert step.run() == (0, PASSING)


def test_a_shell_trace_does_not_show_the_token(step, scripted):
    scripted.answers = [Answer(200, PASSING)]
    status, output = step.run(f"sh -x {shlex.quote(str(CLIENT))}")
    assert status == 0 and output.endswith(PASSING)


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_the_first_token_of_a_file_is_sent(step, scripted, encoding):
    scripted.answers = [Answer(200, PASSING)]
    (step.home / "tokens").write_bytes(f"\r\n{TOKEN} 2\r\nthe-old-one\r\n".encode(encoding))
    step.run(NODEBOUNDS_TOKEN_FILE="tokens", NODEBOUNDS_TOKEN="overridden")
    assert scripted.requests[0].headers.get_all("Authorization") == [f"Bearer {TOKEN} 2"]


def test_no_token_means_no_header(step, scripted):
    scripted.answers = [Answer(200, PASSING)]
    step.run(NODEBOUNDS_TOKEN=None)
    assert "Authorization" not in scripted.requests[0].headers


@pytest.mark.parametrize(
    "arguments, variables, cause",
    [
        ("", {"NODEBOUNDS_URL": None}, "set NODEBOUNDS_URL"),
        ("", {"NODEBOUNDS_URL": "http://127.0.0.2:{port}"}, "https://"),
        ("", {"NODEBOUNDS_URL": "http://a:" + TOKEN + "@127.0.0.1:{port}"}, "user name"),
        ("", {"NODEBOUNDS_TOKEN_FILE": "missing"}, "NODEBOUNDS_TOKEN_FILE"),
        ("", {"NODEBOUNDS_TOKEN_FILE": "/dev/null"}, "NODEBOUNDS_TOKEN_FILE"),
        ("", {"PLANFILE": None}, "PLANFILE is not set"),
        ("", {"TMPDIR": "missing"}, "temporary directory"),
        ("missing.json", {}, "cannot read the plan missing.json"),
        ("''", {}, "usage"),
        ("a.json b.json", {}, "usage"),
        ("--obsevre", {}, "usage"),
    ],
)
def test_a_wrong_setting_is_named_and_nothing_is_sent(step, scripted, arguments, variables, cause):
    port = scripted.server_port
    variables = {name: value and value.format(port=port) for name, value in variables.items()}
    assert_not_checked(step.run(f"{CLIENT.name} {arguments}", **variables), cause)
    assert scripted.requests == []


def test_a_named_file_is_sent_in_place_of_the_planfile(step, scripted):
    scripted.answers = [Answer(200, PASSING)]
    (step.home / "plan [1].json").write_bytes(b"named")
    step.run(f"{CLIENT.name} 'plan [1].json'")
    assert scripted.requests[0].body == b"named"


SAVED_PLAN = saved_plan({"main.tf": "locals {}\n"})
NOT_A_FORM = Answer(400, "ERROR  not-a-plan: this is not JSON\n")


@pytest.fixture
def saved(step):
    """Makes PLANFILE a saved plan, whose JSON is the file that this gives."""
    step.plan.write_bytes(SAVED_PLAN)
    step.install("terraform", 'cat "$HOME/shown.json"')
    (step.home / "shown.json").write_bytes(PLAN)
    return step.home / "shown.json"


def parts_of(request):
    header = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    return [
        (
            part.get_param("name", header="Content-Disposition"),
            part.get_filename(),
            part.get_payload(decode=True),
        )
        for part in email.message_from_bytes(header + request.body).get_payload()
    ]


def test_the_source_and_the_var_files_are_sent_in_terraforms_order(step, scripted, saved):
    scripted.answers = [Answer(200, PASSING)]
    names = ["terraform.tfvars", "a, b;c.auto.tfvars.json", "b.auto.tfvars", "prod.tfvars"]
    names.append("env/default.tfvars")
    (step.home / "env").mkdir()
    for name in *names, "unused.tfvars", "c.auto.tfvars.bak":
        (step.home / name).write_text(name)

    assert step.run(NODEBOUNDS_VAR_FILES="prod.tfvars gone.tfvars") == (0, PASSING)

    (request,) = scripted.requests
    assert (request.query["source"], request.query["path_prefix"]) == (
        ["optional"],
        ["clusters/prod"],
    )
    assert parts_of(request) == [
        ("plan", "plan.json", PLAN),
        ("source", "default.tfplan", SAVED_PLAN),
        *(("var-file", name, name.encode()) for name in names),
    ]


def test_no_source_sends_the_plan_alone(step, scripted, saved):
    scripted.answers = [Answer(200, PASSING)]
    assert step.run(f"{CLIENT.name} --no-source") == (0, PASSING)
    assert [request.body for request in scripted.requests] == [PLAN]


@pytest.mark.parametrize("refusal", [NOT_A_FORM, Answer(413, "<html>"), HANG_UP])
@pytest.mark.parametrize("answer, status", [(Answer(200, PASSING), 0), (Answer(422, FAILING), 1)])
def test_a_server_that_takes_no_form_gets_the_plan(step, scripted, saved, refusal, answer, status):
    scripted.answers = [refusal, answer]
    exit_status, output = step.run()
    assert (exit_status, scripted.requests[1].body) == (status, PLAN)
    assert output.startswith(answer.body) and "The source was not read" in output


def git(directory, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
    subprocess.run(["git", "-C", directory, *identity, *arguments], check=True, capture_output=True)


def commit(repository, name, text):
    (repository / name).write_text(text)
    git(repository, "add", ".")
    git(repository, "commit", "-m", "Test")


@pytest.mark.parametrize(
    "variables, sent",
    [({}, True), ({"BASE_BRANCH_NAME": "gone"}, False), ({"HEAD_REPO_OWNER": "fork"}, False)],
)
def test_a_shallow_clone_sends_only_the_pull_requests_own_diff(
    step, scripted, saved, variables, sent
):
    scripted.answers = [Answer(200, PASSING)]
    (step.programs / "git").symlink_to(shutil.which("git"))
    origin = step.home / "origin"
    git(step.home, "init", "--initial-branch", "main", origin)
    commit(origin, "main.tf", "desired = 6\n")
    git(origin, "checkout", "-b", "change")
    commit(origin, "main.tf", "desired = 8\n")
    commit(origin, "README.md", "Not Terraform's\n")
    git(origin, "checkout", "main")
    commit(origin, "later.tf", "# Merged since\n")
    git(step.home, "clone", "--depth=1", "--branch", "change", origin.as_uri(), "clone")
    pull = {"HEAD_REPO_OWNER": "acme", "HEAD_REPO_NAME": "infra"}
    pull |= {"HEAD_BRANCH_NAME": "change", "BASE_BRANCH_NAME": "main"}

    assert step.run(f"cd clone && {CLIENT.name}", **pull | variables) == (0, PASSING)

    diff = b"".join(data for name, _, data in parts_of(scripted.requests[0]) if name == "diff")
    edits = [b"--- a/main.tf", b"+++ b/main.tf", b"-desired = 6", b"+desired = 8"]
    assert re.findall(rb"(?m)^[-+].*", diff) == (edits if sent else [])


@pytest.mark.parametrize(
    "distribution, installed",
    [(None, "terraform1.9.8"), ("tofu", "tofu1.9.8"), ("tofu", "tofu")],
)
def test_the_plan_is_shown_by_the_program_that_made_it(step, scripted, distribution, installed):
    scripted.answers = [Answer(200, PASSING)]
    step.install(installed, f"echo a warning >&2; printf {installed}")
    step.run(ATLANTIS_TERRAFORM_DISTRIBUTION=distribution, ATLANTIS_TERRAFORM_VERSION="1.9.8")
    assert scripted.requests[0].body == installed.encode()


def test_terraforms_error_is_quoted_and_stays_in_the_code_fence(step, scripted):
    step.install("terraform", r"printf 'bad plan\n```\n\r```\033[2J\n' >&2; exit 1")
    output = "ERROR  terraform could not show the plan\n    bad plan\n    ```\n    ```[2J\n"
    assert step.run() == (2, output)
    assert scripted.requests == []


@pytest.mark.parametrize(
    "answer, shown", [(Answer(200, PASSING), PASSING), (Answer(422, FAILING), FAILING)]
)
def test_observing_reports_and_never_blocks(step, scripted, answer, shown):
    scripted.answers = [answer]
    status, output = step.run(f"{CLIENT.name} --observe")
    assert status == 0 and output.startswith("OBSERVING") and output.endswith(shown)


def test_observing_does_not_block_with_the_server_down(step):
    with nobody_listening() as url:
        status, output = step.run(f"{CLIENT.name} --observe", NODEBOUNDS_URL=url)
    assert status == 0 and "ERROR  no answer" in output


def refused_up_to_v0_38(output):
    return "fail" in output.lower()


def refused_from_v0_39(output):
    counted = re.search(r'[1-9][0-9]* failure|failures": \[', output)
    return output.strip().startswith("FAIL") or bool(counted)


def policy_workflow(stage):
    config = yaml.safe_load((SHIPPED / "repos-policy-check.yaml").read_text())
    return config["workflows"]["nodebounds"][stage]["steps"]


def policy_check(step, flags="", **variables):
    """Runs the shipped step, and says whether each version of Atlantis would refuse the plan."""
    (only,) = policy_workflow("policy_check")
    command = only["run"].replace("--policy-check", f"--policy-check {flags}")
    status, output = step.run(command, **variables)
    # Atlantis discards the output of a step that fails, and has no verdict on an empty one.
    assert status == 0 and output.strip()
    return [refused_up_to_v0_38(output), refused_from_v0_39(output)]


PASSED, REFUSED = [False, False], [True, True]
AWKWARD_PASS = PASSING + 'note  this["FailOver"] "3 failures": [ faFAILil failfail\n'


@pytest.mark.parametrize(
    "flags, answer, verdicts",
    [
        ("", Answer(200, PASSING), PASSED),
        ("", Answer(200, AWKWARD_PASS), PASSED),
        ("", Answer(422, FAILING), REFUSED),
        ("", Answer(401, "ERROR  wrong token\n"), REFUSED),
        ("", Answer(200, ""), REFUSED),
        ("", HANG_UP, REFUSED),
        ("--no-such-flag", Answer(200, PASSING), REFUSED),
        ("--observe", Answer(422, FAILING), PASSED),
        ("--observe", HANG_UP, PASSED),
    ],
)
def test_a_policy_check_reads_alike_to_both_rules(step, scripted, flags, answer, verdicts):
    scripted.answers = [answer]
    assert policy_check(step, flags) == verdicts


@pytest.mark.parametrize("broken", [CLIENT.name, "curl", "terraform", "mktemp", "sed", "tr"])
def test_a_policy_check_does_not_fail_open_when_a_program_is_missing(step, scripted, broken):
    scripted.answers = [Answer(200, PASSING)]
    (step.programs / broken).unlink()
    assert policy_check(step) == REFUSED


def test_a_refusal_is_left_for_an_owner_to_override(step, scripted):
    scripted.answers = [Answer(422, FAILING)]
    assert policy_check(step) == REFUSED
    guard, then = policy_workflow("apply")
    assert (step.run(guard["run"]), then) == ((0, ""), "apply")
    assert step.plan.exists()


@pytest.mark.parametrize("earlier_plan_checked", [False, True])
def test_a_plan_that_skipped_the_policy_stage_is_not_applied(step, scripted, earlier_plan_checked):
    if earlier_plan_checked:
        scripted.answers = [Answer(200, PASSING)]
        assert policy_check(step) == PASSED
        step.plan.write_bytes(b"a later plan")
    scripted.answers = [Answer(422, FAILING)]
    status, output = step.run(policy_workflow("apply")[0]["run"])
    assert status == 1 and FAILING in output and "no policy check of this plan" in output
    assert not step.plan.exists()


def test_a_passing_plan_is_applied_after_the_plan_store_lost_its_mark(step, scripted):
    scripted.answers = [Answer(200, PASSING)]
    assert step.run(policy_workflow("apply")[0]["run"]) == (0, PASSING)
    assert step.plan.exists()


@pytest.mark.parametrize("argument", ["", "never-shown.json"])
def test_a_remote_backend_is_named_and_can_be_exempted(step, scripted, argument):
    step.plan.write_text("Atlantis: this plan was created by remote ops\nNo changes.\n")
    status, output = step.run(f"{CLIENT.name} {argument}")
    assert status == 2 and "remote backend" in output and "--skip-remote" in output
    status, output = step.run(f"{CLIENT.name} --skip-remote {argument}")
    assert status == 0 and output.startswith("SKIPPED  nothing was checked")
    assert (policy_check(step), policy_check(step, "--skip-remote")) == (REFUSED, PASSED)
    assert scripted.requests == []


def test_a_local_plan_is_not_exempted_with_the_remote_ones(step, scripted):
    scripted.answers = [Answer(422, FAILING)]
    assert step.run(f"{CLIENT.name} --skip-remote") == (1, FAILING)


@pytest.fixture
def real_server(step, server):
    step.env |= {"NODEBOUNDS_URL": server.url, "NODEBOUNDS_CA_FILE": server.ca_file}


@pytest.mark.server
@pytest.mark.parametrize(
    "name, status, word, verdicts",
    [
        ("ignored-bounds-contain-live", 0, "PASS", PASSED),
        ("revert-acknowledged", 0, "desired-reset", PASSED),
        ("ignored-min-above-live", 1, "aws eks update-nodegroup-config", REFUSED),
    ],
)
def test_a_real_plan_through_the_real_server(step, real_server, name, status, word, verdicts):
    step.plan.write_bytes(fixture(name))
    exit_status, output = step.run()
    assert exit_status == status and word in output
    assert policy_check(step) == verdicts


@pytest.mark.server
@pytest.mark.parametrize(
    "variables, cause",
    [({"NODEBOUNDS_TOKEN": "wrong"}, "token"), ({"NODEBOUNDS_CA_FILE": None}, "certificate")],
)
def test_both_ends_must_prove_who_they_are(step, real_server, variables, cause):
    # Large enough to be still on its way when the server refuses it.
    step.plan.write_bytes(fixture("create-valid") + b" " * 20_000_000)
    assert step.run()[0] == 0
    assert_not_checked(step.run(**variables), cause)


@pytest.mark.server
@pytest.mark.parametrize("planfile", [SAVED_PLAN, SAVED_PLAN[:-30], b'{"encrypted_data":""}'])
def test_no_saved_plan_blocks_a_plan(step, real_server, saved, planfile):
    step.plan.write_bytes(planfile)
    saved.write_bytes(fixture("ignored-no-change"))
    status, output = step.run()
    assert status == 0 and "an older one" not in output


@pytest.mark.server
def test_a_policy_check_reads_the_same_after_a_new_plan(step, real_server):
    outputs = []
    for minute in 0, 1:
        plan = json.loads(fixture("ignored-min-above-live"))
        step.plan.write_text(json.dumps(plan | {"timestamp": f"2099-01-01T10:0{minute}:00Z"}))
        assert f"10:0{minute}" in step.run()[1]
        outputs.append(step.run(f"{CLIENT.name} --policy-check")[1])
    assert outputs[0] == outputs[1] and outputs[0].startswith("FAIL  1 error")


@pytest.mark.server
def test_a_state_file_is_not_a_plan(step, real_server):
    step.plan.write_bytes(b'{"format_version": "1.0", "values": {"root_module": {}}}')
    assert_not_checked(step.run(), "state")
