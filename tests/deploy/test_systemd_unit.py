"""The unit: read by systemd's tools, and held against what the server does. No systemd runs it."""

import json
import re
import shlex
import subprocess

from support.aws_standin import AwsStandin
from support.binary import BINARY, ROOT, fixture, run
from support.certificates import Authority
from containers import output_of
from support.live_plans import Group, unmoved
from support.server import SECRETS, Server, wait_for
from support.tfc_standin import TfcStandin

UNIT = ROOT / "deploy" / "systemd" / "nodebounds.service"


def setting(name):
    return re.findall(rf"(?m)^{name}=(.*)$", UNIT.read_text())


def test_passes_verify(tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/usr/bin/nodebounds", str(BINARY)))
    # An unknown key is only a warning, so the output counts too.
    command = ["systemd-analyze", "verify", "--man=no", unit]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_its_exposure_is_at_most_one_and_a_half_in_ten():
    output_of("systemd-analyze", "security", "--offline=yes", "--threshold=15", UNIT)


def test_the_example_settings_are_all_flags_of_serve():
    variables = re.findall(r"(?m)^#NODEBOUNDS_(\w+)=", UNIT.with_name("environment").read_text())
    flags = set(re.findall(r"--([a-z-]+)", run("serve", "--help").stdout.decode()))
    assert variables and {name.lower().replace("_", "-") for name in variables} <= flags


def test_its_reload_command_makes_the_server_reload(tmp_path):
    # The file stays as it is, since the server would notice a change by itself.
    token = tmp_path / "token"
    token.write_text("the-only-token-of-one")
    with Server(tmp_path, "--token-file", token, env={}) as server:
        assert server.log("reload") == []
        [command] = setting("ExecReload")
        output_of(*shlex.split(command.replace("$MAINPID", str(server.process.pid))))
        server.wait_for_log("reload")
        assert server.check(fixture("create-valid"), token=token.read_text()).status == 200


def test_a_wrong_setting_is_not_tried_again(tmp_path):
    done = run("serve", "--policy", tmp_path / "missing", env={"XDG_STATE_HOME": str(tmp_path)})
    assert [str(done.returncode)] == setting("RestartPreventExitStatus")


def system_calls_in(name):
    if not name.startswith("@"):
        return {name}
    _heading, *lines = output_of("systemd-analyze", "syscall-filter", name).splitlines()
    members = [line.strip() for line in lines if line.strip() and "#" not in line]
    return set().union(*map(system_calls_in, members))


def trace_of_a_busy_server(directory, monkeypatch):
    """From its start, through a check, a run task and live look-ups, to its stop."""
    trace, wrapper = directory / "trace", directory / "traced"
    # With -D the server stays the child, so that signals reach it.
    wrapper.write_text(f'#!/bin/sh\nexec strace -D -f -q -o "{trace}" "{BINARY}" "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setattr("support.server.BINARY", wrapper)

    with AwsStandin() as aws, TfcStandin(Authority(directory)) as tfc:
        saved = json.dumps(unmoved(aws, Group())).encode()
        settings = SECRETS | aws.environment() | aws.issue().environment()
        with Server(directory, "--live", *tfc.flags, env=settings) as server:
            task = tfc.new_run(saved)
            assert (server.check(saved).status, server.notify(task.notice).status) == (200, 200)
            assert task.wait().status == "passed"
    end = rf"(?m)^{server.process.pid} +\+\+\+ exited"
    return wait_for(lambda: re.search(end, trace.read_text()), "the end of the trace").string


def test_the_server_needs_nothing_that_the_unit_forbids(tmp_path, monkeypatch):
    trace = trace_of_a_busy_server(tmp_path, monkeypatch)
    allowed, denied = setting("SystemCallFilter")
    used = set(re.findall(r"(?m)^\d+ +(\w+)\(", trace))
    assert {"listen", "connect"} <= used
    assert used <= system_calls_in(allowed) - system_calls_in(denied.removeprefix("~"))

    [families] = setting("RestrictAddressFamilies")
    assert set(re.findall(r"socket(?:pair)?\((AF_\w+)", trace)) <= set(families.split())
    assert "PROT_WRITE|PROT_EXEC" not in trace
