"""`make install` and `make deb`, from a fresh clone on a bare Debian, and what they leave."""

import shutil

import pytest

from support.binary import ROOT, fixture
from containers import BASE, output_of

APT_INSTALL = (
    "apt-get update -qq && "
    "DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends"
)


@pytest.fixture(scope="module")
def from_source(store):
    machine = store.container(BASE)
    output_of("git", "clone", ROOT, machine.root / "src")
    machine.shell(
        f"""
        {APT_INSTALL} make
        cd /src
        make install
        make install PREFIX=/opt/gate DESTDIR='/staging area'
        make deb
        mv build/nodebounds_*.deb /nodebounds.deb
        rm -r /src
        """
    )
    return machine


@pytest.fixture(scope="module")
def from_package(store, from_source):
    """Another machine, which has only what the package depends on."""
    machine = store.container(BASE)
    shutil.copy(from_source.root / "nodebounds.deb", machine.root)
    machine.shell(f"{APT_INSTALL} /nodebounds.deb")
    return machine


@pytest.fixture(
    params=[("from_source", "/usr/local"), ("from_package", "/usr")], ids=lambda p: p[0]
)
def installed(request):
    """A machine and the prefix that nodebounds has there."""
    name, prefix = request.param
    return request.getfixturevalue(name), prefix


def test_checks_plans(installed):
    machine, prefix = installed
    check = f"cd / && {prefix}/bin/nodebounds check -"
    assert machine.shell(check, input=fixture("create-valid").decode()).startswith("PASS")
    report = machine.shell(check, input=fixture("ignored-min-above-live").decode(), status=1)
    assert report.startswith("FAIL") and "min-above-desired" in report


def test_serves(installed):
    machine, prefix = installed
    script = f"""
        PATH={prefix}/bin:$PATH
        XDG_STATE_HOME=$(mktemp -d) nodebounds serve &
        timeout 60 sh -c 'until nodebounds health; do sleep 0.1; done' && healthy=yes
        kill $! && wait $! && test "$healthy"
    """
    assert "/healthz answered 200" in machine.offline("sh", "-ec", script)


def test_has_its_manual_and_licence(installed):
    machine, prefix = installed
    documents = f"{prefix}/share/doc/nodebounds"
    assert ".Nm nodebounds" in machine.shell(f"zcat -f {prefix}/share/man/man1/nodebounds.1*")
    assert "MIT" in machine.shell(f"cat {documents}/LICENSE || cat {documents}/copyright")
    assert "--live" in machine.shell(f"cat {documents}/docs/live.md")


def test_is_hardened(installed):
    machine, prefix = installed
    output_of("hardening-check", "--nocfprotection", f"{machine.root}{prefix}/bin/nodebounds")


def test_destdir_holds_everything_and_leaves_no_trace(from_source):
    staged = from_source.root / "staging area"
    assert [path.name for path in staged.iterdir()] == ["opt"]
    assert not (from_source.root / "opt/gate").exists()
    unit = (staged / "opt/gate/lib/systemd/system/nodebounds.service").read_text()
    assert "\nExecStart=/opt/gate/bin/nodebounds serve\n" in unit
    assert (staged / "opt/gate/bin/nodebounds").exists()


def test_the_package_prepares_the_service_and_leaves_it_off(from_package):
    assert from_package.shell("id -un nodebounds") == "nodebounds\n"
    assert from_package.shell("cat /var/lib/dpkg/info/nodebounds.conffiles").split() == [
        "/etc/nodebounds/environment"
    ]
    assert "nodebounds.service" in from_package.shell("dpkg -L nodebounds")
    assert from_package.shell("find /etc -name nodebounds.service") == ""


def test_the_package_passes_lintian(from_source):
    # The project has no mail address, so the one that dpkg demands is under .invalid.
    options = ["--fail-on", "error,warning", "--suppress-tags", "bogus-mail-host", "--allow-root"]
    output_of("lintian", *options, from_source.root / "nodebounds.deb")
