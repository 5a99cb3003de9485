"""Where the binary under test and the project's own files are."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("NODEBOUNDS_BINARY", ROOT / "build" / "nodebounds"))
FIXTURES = ROOT / "tests" / "fixtures"
STORED = ROOT / "tests" / "stored" / "v1"
EXIT_CODES = {"pass": 0, "fail": 1, "error": 2}

# Built from nothing, so that no proxy, credential or setting of the caller's reaches the binary.
ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
    "TSAN_OPTIONS": "exitcode=99:halt_on_error=1",
}


def fixture(name):
    """The bytes of a real plan."""
    return (FIXTURES / f"{name}.json").read_bytes()


def run(*arguments, stdin=b"", env=None, **options):
    return subprocess.run(
        [BINARY, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=ENVIRONMENT | (env or {}),
        timeout=120,
        **options,
    )


def check(plan, *flags, env=None):
    """The JSON report on a plan, given as bytes or as a dict."""
    data = plan if isinstance(plan, bytes) else json.dumps(plan).encode()
    done = run("check", "--format", "json", *flags, "-", stdin=data, env=env)
    assert done.stderr == b""
    report = json.loads(done.stdout)
    assert done.returncode == EXIT_CODES[report["verdict"]]
    return report
