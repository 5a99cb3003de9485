"""Starting the server: its certificate, its first words, its TLS and its refusals to start."""

import re
import resource
import signal
import socket
import ssl
import subprocess

import pytest

from support.binary import ENVIRONMENT, ROOT, run
from support.server import HMAC_KEY, SECRETS
from support.uploads import FAILING, PASSING

pytestmark = pytest.mark.server

EVERYWHERE = "0.0.0.0:0"


def paste_curl_line(server, cwd, env):
    (line,) = re.findall(r"^ *curl .*", server.stdout.read_text(), re.MULTILINE)
    return subprocess.run(
        line, shell=True, cwd=cwd, env=ENVIRONMENT | env, capture_output=True, text=True
    ).stdout


@pytest.mark.parametrize("access", ["open", "variable", "file", "plain"])
def test_the_curl_line_works_as_pasted(start, tmp_path, access):
    awkward = tmp_path / "it's $here"
    awkward.mkdir()
    (awkward / "token").write_bytes(b"\xef\xbb\xbf\r\nnew\r\nold\r\n")
    (tmp_path / "plan.json").write_bytes(FAILING)
    flags = {"file": ["--token-file", awkward / "token"], "plain": ["--plain-http"]}
    env = SECRETS if access == "variable" else {}
    server = start(*flags.get(access, []), directory=awkward, env=env, cwd=tmp_path)
    assert paste_curl_line(server, tmp_path, env).startswith("FAIL")


def test_in_a_checkout_the_curl_line_sends_the_example_from_anywhere(start, tmp_path):
    assert paste_curl_line(start(env={}, cwd=ROOT), tmp_path, {}).startswith("FAIL")


def test_the_certificate_is_private_reused_and_replaced_when_damaged(start, tmp_path):
    cert, key = tmp_path / "nodebounds" / "cert.pem", tmp_path / "nodebounds" / "key.pem"
    start(directory=tmp_path).stop()
    first = cert.read_bytes()
    assert key.stat().st_mode & 0o077 == 0
    start(directory=tmp_path).stop()
    assert cert.read_bytes() == first
    key.write_text("damaged")
    assert start(directory=tmp_path).check(PASSING).status == 200
    assert cert.read_bytes() != first


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
@pytest.mark.parametrize("version", ["TLSv1", "TLSv1_1", "TLSv1_2", "TLSv1_3"])
def test_tls_starts_at_1_2(server, version):
    server.tls.set_ciphers("DEFAULT:@SECLEVEL=0")
    server.tls.minimum_version = server.tls.maximum_version = ssl.TLSVersion[version]
    if version >= "TLSv1_2":
        assert server.get("/healthz").status == 200
    else:
        with pytest.raises((ssl.SSLEOFError, ssl.SSLZeroReturnError, ConnectionError)):
            server.get("/healthz")


def test_off_loopback_checks_need_a_token_or_anonymous(start):
    closed = start(listen=EVERYWHERE, env={"NODEBOUNDS_HMAC_KEY": HMAC_KEY})
    answer = closed.check(PASSING, token=None)
    assert answer.status == 401 and "--token-file" in answer.text
    opened = start(listen=EVERYWHERE, env={"NODEBOUNDS_ANONYMOUS": "true"})
    assert opened.check(PASSING, token=None).status == 200


@pytest.mark.parametrize(
    "flags, env, cause",
    [
        (["--listen", EVERYWHERE], {}, "no one could use this server"),
        (["--listen", "8443"], {}, "HOST:PORT"),
        (["--tls-cert", "empty"], {}, "go together"),
        (["--tls-cert", "empty", "--tls-key", "empty"], {}, "empty holds no PEM certificate"),
        (["--tls-cert", "empty", "--tls-key", "empty", "--plain-http"], {}, "not both"),
        (["--token-file", "missing"], {}, "missing: No such file"),
        (["--hmac-key-file", "empty"], {}, "empty holds no secret"),
        (["--token-file", "commented"], {}, "no comments"),
        (["--hmac-key-file", "binary"], {}, "binary is not text"),
        ([], {"NODEBOUNDS_TOKEN": ""}, "NODEBOUNDS_TOKEN holds no secret"),
        (["--tfc-host", "https://tfe.invalid"], {}, "HOST or HOST:PORT"),
        (["--ca-file", "missing"], {}, "missing: No such file"),
        (["--ca-file", "commented"], {}, "commented is not a file of PEM certificates"),
        (["--policy", "missing"], {}, "missing: No such file"),
        (["--live-role", "reader"], {}, "needs --live"),
        (["--token", "secret"], {}, "--token"),
        ([], {"NODEBOUNDS_WORKERS": "0"}, "WORKERS"),
        ([], {"XDG_STATE_HOME": ""}, "set XDG_STATE_HOME"),
    ],
)
def test_a_wrong_setting_stops_it_with_the_cause(tmp_path, flags, env, cause):
    (tmp_path / "empty").touch()
    (tmp_path / "commented").write_text("word\n# Retired:\n")
    (tmp_path / "binary").write_bytes(b"key\0key")
    settings = {"XDG_STATE_HOME": str(tmp_path), "NODEBOUNDS_LISTEN": "127.0.0.1:0"} | env
    done = run("serve", *flags, env=settings, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr.decode()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("serve", "--plain-http", "--listen", f"127.0.0.1:{port}")
    assert done.returncode == 2 and f"{port}: Address already in use" in done.stderr.decode()


def test_the_manual_has_every_flag_and_its_default():
    manual = (ROOT / "docs" / "configuration.md").read_text()
    rows = dict(re.findall(r"^\| `(--[a-z-]+)[^|]*\| ([^|]*)\|", manual, re.MULTILINE))
    shown = run("serve", "--help").stdout.decode()
    flags = dict(re.findall(r"^ +(--[a-z-]+)(.*)", shown, re.MULTILINE))
    assert set(rows) == set(flags) - {"--help"}
    for flag, words in flags.items():
        for default in re.findall(r"\((\d+)\)$", words):
            assert rows[flag].strip() == default


@pytest.mark.parametrize("end", [-1200, -300, -40])
def test_a_chain_that_is_cut_off_is_not_blamed_on_the_key(authority, tmp_path, end):
    pair, chain = authority.issue(), tmp_path / "chain.pem"
    chain.write_bytes((pair.cert.read_bytes() + authority.file.read_bytes() * 2)[:end])
    done = run("serve", "--listen", "127.0.0.1:0", "--tls-cert", chain, "--tls-key", pair.key)
    assert done.returncode == 2 and b"chain.pem is cut off or damaged" in done.stderr


def test_a_short_write_of_the_key_names_its_cause(tmp_path):
    def allow_100_bytes():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    settings = {"XDG_STATE_HOME": str(tmp_path)}
    done = run("serve", "--listen", "127.0.0.1:0", env=settings, preexec_fn=allow_100_bytes)
    assert done.returncode == 2 and b"key.pem: File too large" in done.stderr
    assert list((tmp_path / "nodebounds").iterdir()) == []
