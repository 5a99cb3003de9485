"""Certificates, secrets and the policy change under a running server."""

import contextlib
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.server import SECRETS, Answer
from support.uploads import FAILING, PASSING

pytestmark = pytest.mark.server

VERIFICATION = {"access_token": "test-token"}
EXPIRY = "nodebounds_certificate_expiry_timestamp_seconds"


class Volume:
    """Files that change as those of a Kubernetes secret do: all at once, behind a link."""

    def __init__(self, path):
        self.path, self.generation = path, 0
        path.mkdir()

    def publish(self, **files):
        self.generation += 1
        directory = self.path / f"..{self.generation}"
        directory.mkdir()
        for name, content in files.items():
            (directory / name).write_bytes(content)
            if not (self.path / name).is_symlink():
                (self.path / name).symlink_to(f"..data/{name}")
        (self.path / "..next").symlink_to(directory.name)
        (self.path / "..next").rename(self.path / "..data")

    def publish_pair(self, pair, key=None):
        self.publish(cert=pair.cert.read_bytes(), key=(key or pair.key).read_bytes())


@pytest.fixture
def volume(tmp_path):
    return Volume(tmp_path / "volume")


@pytest.fixture
def tls_server(start, volume, authority):
    volume.publish_pair(authority.issue())
    flags = "--tls-cert", volume.path / "cert", "--tls-key", volume.path / "key"
    return start(*flags, trust=authority.file)


def serial(server):
    with server.socket() as connection:
        return int(connection.getpeercert()["serialNumber"], 16)


def test_a_new_certificate_is_served_and_open_connections_stay(tls_server, volume, authority):
    renewed = authority.issue(days=20)
    with contextlib.closing(tls_server.connect()) as connection:
        connection.connect()
        volume.publish_pair(renewed)
        tls_server.wait_for_log("reload", subject="certificate", result="loaded")
        connection.request("GET", "/healthz")
        assert Answer.read(connection.getresponse()).status == 200
    assert (serial(tls_server), tls_server.metrics()[EXPIRY]) == (renewed.serial, renewed.expires)


@pytest.mark.parametrize("cause", ["is not the unencrypted PEM key", "has expired", "holds no PEM"])
def test_a_bad_certificate_keeps_the_old_one(tls_server, volume, authority, cause):
    before = serial(tls_server)
    if "key" in cause:
        volume.publish_pair(authority.issue(), key=authority.issue().key)
    elif "expired" in cause:
        volume.publish_pair(authority.issue(days=-1))
    else:
        volume.publish(cert=b"", key=b"")
    assert cause in tls_server.wait_for_log("reload", result="kept-previous")["cause"]
    assert serial(tls_server) == before
    assert tls_server.metrics()['nodebounds_reload_failing{subject="certificate"}'] == 1


def test_secrets_rotate_and_an_empty_or_missing_file_opens_nothing(start, volume):
    volume.publish(token=b"old\n", key=b"old\n")
    server = start("--token-file", volume.path / "token", "--hmac-key-file", volume.path / "key")

    def accepted(reloads):
        server.wait_for_log("reload", reloads, subject="tokens")
        server.wait_for_log("reload", reloads, subject="hmac-keys")
        words = "old", "new", "", *SECRETS.values()
        tokens = [word for word in words if server.check(PASSING, token=word).status == 200]
        keys = [word for word in words if server.notify(VERIFICATION, word).status == 200]
        assert tokens == keys
        return tokens

    volume.publish(token=b"new\nold\n", key=b"new\nold\n")
    assert accepted(1) == ["old", "new"]
    volume.publish(token=b"new", key=b"new")
    assert accepted(2) == ["new"]
    volume.publish(token=b"\n")
    assert accepted(3) == ["new"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_change_nothing(start, tmp_path, encoding):
    secret, policy = tmp_path / "secret", tmp_path / "policy.json"
    secret.write_bytes("first\r\n\r\nsecond\r\n".encode(encoding))
    policy.write_bytes('{\r\n"fail_on": "never"\r\n}\r\n'.encode(encoding))
    server = start("--token-file", secret, "--hmac-key-file", secret, "--policy", policy)
    for word in "first", "second":
        assert server.check(FAILING, token=word).status == 200
        assert server.notify(VERIFICATION, word).status == 200


def test_the_policy_reloads_and_a_bad_one_is_kept_out(start, tmp_path):
    policy = tmp_path / "policy.json"
    policy.write_text("{}")
    server = start("--policy", policy)
    failing = 'nodebounds_reload_failing{subject="policy"}'
    policy.write_text('{"fail_on": "nevr"}')
    assert "never" in server.wait_for_log("reload", result="kept-previous")["cause"]
    assert (server.check(FAILING).status, server.metrics()[failing]) == (422, 1)
    policy.write_text('{"fail_on": "never"}')
    server.wait_for_log("reload", result="loaded")
    assert (server.check(FAILING).status, server.metrics()[failing]) == (200, 0)


def test_sighup_reloads_everything_and_drops_no_request(start, tmp_path):
    (tmp_path / "policy").write_text('{"node_quota": 100}')
    (tmp_path / "token").write_text("word")
    server = start("--policy", tmp_path / "policy", "--token-file", tmp_path / "token")
    done = threading.Event()

    def keep_checking():
        statuses = {server.check(FAILING, token="word").status}
        while not done.is_set():
            statuses.add(server.check(FAILING, token="word").status)
        return statuses

    with ThreadPoolExecutor(4) as pool:
        clients = [pool.submit(keep_checking) for _ in range(4)]
        try:
            for count in range(1, 21):
                server.process.send_signal(signal.SIGHUP)
                for subject in "tokens", "policy", "certificate":
                    server.wait_for_log("reload", count, subject=subject, result="loaded")
        finally:
            done.set()
    assert [client.result() for client in clients] == [{422}] * 4
