"""Measures the capacity of a stand-in's nodes while an apply runs."""

import contextlib
import math
import threading
import time
from typing import NamedTuple

# New nodes take minutes to join. This is long enough for Terraform to start whatever does not
# wait for them.
JOINING_SECONDS = 1.4


class Machine(NamedTuple):
    vcpus: float
    gib: float
    architectures: tuple = ()


class Sizes(NamedTuple):
    min: int
    desired: int
    max: int


class Reading(NamedTuple):
    nodes: int
    vcpus: float
    gib: float
    weight: float


class Gauge:
    """`nodes()` lists a Machine for every node that can run pods."""

    def __init__(self, nodes):
        self._nodes = nodes
        self._lock = threading.Lock()
        self._readings = None

    def joined_at(self):
        """When nodes that start now will serve. A scenario's history need not wait."""
        return time.monotonic() + (0 if self._readings is None else JOINING_SECONDS)

    def read(self):
        nodes = self._nodes()
        return Reading(
            len(nodes),
            sum(node.vcpus for node in nodes),
            sum(node.gib for node in nodes),
            sum(math.sqrt(node.vcpus * node.gib) for node in nodes),
        )

    def note(self):
        """A stand-in calls this after every change."""
        with self._lock:
            if self._readings is not None:
                self._readings.append(self.read())

    @contextlib.contextmanager
    def watching(self):
        """Gives a dict that, after the block, has the readings before, lowest and after."""
        result = {}
        readings = self._readings = [self.read()]
        try:
            yield result
        finally:
            with self._lock:
                self._readings = None
        readings.append(self.read())
        lowest = min(readings, key=lambda reading: reading.weight)
        result.update(before=readings[0], lowest=lowest, after=readings[-1])


def assert_as_predicted(report, readings):
    """Moments of one weight are equally low, so the lowest is told by its vCPUs and GiB alone."""
    (cluster,) = report["clusters"]
    for moment, reading in readings.items():
        keys = ("vcpus", "gib") if moment == "lowest" else ("nodes", "vcpus", "gib")
        observed = {key: getattr(reading, key) for key in keys}
        predicted = {key: cluster["capacity"][moment][key] for key in keys}
        assert predicted == observed, f"{moment}: predicted {predicted}, observed {observed}"
