"""The chart's built-in kinds, put to a real Kubernetes API server. No kubelet runs them."""

import json
import shutil
import ssl
import urllib.error
import urllib.request

import pytest

from acceptance.sandbox import daemon, free_port, require_loopback_only, self_signed, wait_for
from chart import BUILT_IN, LEAST, NAMESPACE, PLAIN_HTTP, container_of, helm, pod_of, render

TOKEN = "the-administrators-token"
SETUPS = {"least": LEAST, "every built-in kind": BUILT_IN, "plain HTTP": PLAIN_HTTP}


class Cluster:
    def __init__(self, directory):
        self.directory, self.port = directory, free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.certificate, self.key = self_signed(directory)
        self.kubeconfig = directory / "kubeconfig"
        server = {"server": self.url, "certificate-authority": str(self.certificate)}
        settings = {
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": TOKEN}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self.kubeconfig.write_text(json.dumps(settings))

    def daemon(self, program, port, flags):
        command = [shutil.which(program), *(f"--{name}={value}" for name, value in flags.items())]
        return daemon(command, port, {}, self.directory / f"{program}.log")

    def etcd(self, port):
        flags = {
            "data-dir": self.directory / "etcd",
            "listen-client-urls": f"http://127.0.0.1:{port}",
            "advertise-client-urls": f"http://127.0.0.1:{port}",
            "listen-peer-urls": f"http://127.0.0.1:{free_port()}",
        }
        return self.daemon("etcd", port, flags)

    def api_server(self, etcd_port):
        tokens = self.directory / "tokens.csv"
        tokens.write_text(f"{TOKEN},administrator,1,system:masters\n")
        flags = {
            "etcd-servers": f"http://127.0.0.1:{etcd_port}",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self.port,
            "endpoint-reconciler-type": "none",
            "tls-cert-file": self.certificate,
            "tls-private-key-file": self.key,
            "token-auth-file": tokens,
            "service-account-issuer": self.url,
            "service-account-key-file": self.key,
            "service-account-signing-key-file": self.key,
            "service-cluster-ip-range": "10.0.0.0/24",
        }
        return self.daemon("kube-apiserver", self.port, flags)

    def call(self, path, document=None):
        """The status, the warning if any, and the body."""
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        body = document and json.dumps(document).encode()
        request = urllib.request.Request(self.url + path, body, headers)
        tls = urllib.request.HTTPSHandler(
            context=ssl.create_default_context(cafile=self.certificate)
        )
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({}), tls).open(request)
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            return answer.status, answer.headers.get("Warning"), answer.read().decode()

    def try_to_create(self, manifest):
        """A server-side dry run, in which an unknown field is an error."""
        version, kind = manifest["apiVersion"], manifest["kind"].lower()
        path = f"/{'api' if version == 'v1' else 'apis'}/{version}/namespaces/{NAMESPACE}"
        plural = kind + ("es" if kind.endswith("s") else "s")
        return self.call(f"{path}/{plural}?dryRun=All&fieldValidation=Strict", manifest)

    def helm(self, *arguments, values):
        return helm(*arguments, values=values, kubeconfig=self.kubeconfig)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    require_loopback_only()
    cluster, etcd_port = Cluster(tmp_path_factory.mktemp("cluster")), free_port()
    with cluster.etcd(etcd_port), cluster.api_server(etcd_port):
        wait_for(lambda: cluster.call("/readyz")[0] == 200, "the API server")
        labels = {
            f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")
        }
        namespace = {"metadata": {"name": NAMESPACE, "labels": labels}}
        assert cluster.call("/api/v1/namespaces", namespace)[0] == 201
        account = {"metadata": {"name": "default"}}  # A controller would make it.
        assert cluster.call(f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts", account)[0] == 201
        yield cluster


def as_pod(manifests):
    template = pod_of(manifests)
    spec = template["spec"] | {"serviceAccountName": "default"}
    metadata = template["metadata"] | {"name": "nodebounds"}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


@pytest.mark.parametrize("values", SETUPS.values(), ids=SETUPS)
def test_every_object_and_a_pod_are_admitted_without_a_warning(cluster, values):
    manifests = render(values)
    for manifest in *manifests.values(), as_pod(manifests):
        status, warning, body = cluster.try_to_create(manifest)
        assert (status, warning) == (201, None), body


@pytest.mark.parametrize(
    "change, cause", [({"securityContext": {}}, "PodSecurity"), ({"argz": []}, "unknown field")]
)
def test_the_dry_run_can_refuse(cluster, change, cause):
    manifests = render(LEAST)
    container_of(manifests).update(change)
    status, _warning, body = cluster.try_to_create(as_pod(manifests))
    assert status in (400, 403) and cause in body


def test_installs_and_upgrades_between_setups(cluster):
    notes = cluster.helm("install", "other", values=LEAST)
    assert f"https://other-nodebounds.{NAMESPACE}.svc:443/v1/check" in notes
    notes = cluster.helm("upgrade", "other", values=BUILT_IN)
    assert "https://gate.example.com/v1/run-task" in notes
    assert "REVISION: 3" in cluster.helm("upgrade", "other", values=PLAIN_HTTP)
