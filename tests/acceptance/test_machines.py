"""The table of EC2 families, against a list of every instance type."""

import subprocess

import pytest

from acceptance.ec2_types import ec2_types
from support.binary import BINARY


@pytest.fixture(scope="module")
def ours():
    """By type: vCPUs, GiB and architecture."""
    names = list(ec2_types())
    lines = subprocess.check_output([BINARY.with_name("describe_ec2"), *names], text=True)
    rows = [(float(a), float(b), c) for a, b, c in map(str.split, lines.splitlines())]
    assert len(rows) == len(names) > 1000
    return dict(zip(names, rows))


def test_nine_in_ten_types_are_weighed_and_none_is_off_by_over_a_tenth(ours):
    weighed = {name: row[:2] for name, row in ours.items() if row[0]}
    assert len(weighed) >= 0.9 * len(ours)
    assert weighed == {name: pytest.approx(ec2_types()[name][:2], rel=0.1) for name in weighed}


def test_every_architecture_is_right(ours):
    wrong = [
        name
        for name, (_, _, architecture) in ours.items()
        if not {architecture, f"{architecture}_mac"} & set(ec2_types()[name].architectures)
    ]
    assert wrong == []
