"""Containers without an engine or a registry: buildah, and a Debian base from mmdebstrap."""

import json
import os
import subprocess
from pathlib import Path

from support.binary import ROOT

BASE = "localhost/bookworm"
BASE_ARCHIVE = ROOT / "build" / "tools" / "bookworm.tar"


def output_of(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == status, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def base_archive():
    if not BASE_ARCHIVE.exists():
        partial = BASE_ARCHIVE.with_suffix(".partial.tar")
        partial.parent.mkdir(parents=True, exist_ok=True)
        output_of("mmdebstrap", "--variant=minbase", "bookworm", partial)
        partial.rename(BASE_ARCHIVE)
    return BASE_ARCHIVE


class Store:
    """Images and containers, kept in `directory`. It starts with BASE."""

    def __init__(self, directory):
        assert os.geteuid() == 0, "These tests need root."
        self.command = ["buildah", "--storage-driver", "vfs"]
        self.command += ["--root", directory / "images", "--runroot", directory / "run"]
        empty = self.container("scratch")
        self.buildah("add", empty.name, base_archive(), "/")
        self.buildah("commit", "--rm", empty.name, BASE)

    def buildah(self, *arguments):
        return output_of(*self.command, *arguments).strip()

    def build(self, context, tag):
        options = ["--isolation", "chroot", "--pull-never", "--format", "docker"]
        self.buildah("bud", *options, "--build-arg", f"BASE={BASE}", "--tag", tag, context)

    def settings(self, image):
        return json.loads(self.buildah("inspect", "--type", "image", image))["Docker"]["config"]

    def container(self, image):
        return Container(self, self.buildah("from", "--pull-never", image))


class Container:
    def __init__(self, store, name):
        self.store, self.name = store, name
        self.root = Path(store.buildah("mount", name))

    def command(self, *arguments):
        """Runs with the image's user and variables, but not its entry point."""
        return [*self.store.command, "run", "--isolation", "chroot", self.name, *arguments]

    def shell(self, script, **options):
        return output_of(*self.command("sh", "-ec", script), **options)

    def offline(self, *arguments, **options):
        """Runs the command in a network that has only loopback."""
        network = ["unshare", "--net", "sh", "-ec", 'ip link set lo up && exec "$@"', "sh"]
        return output_of(*network, *self.command(*arguments), **options)
