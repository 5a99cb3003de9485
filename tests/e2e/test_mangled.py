"""Valid JSON with the wrong values in it, which a fuzzer of bytes is slow to reach."""

import json
import os
import random

import pytest
from support.binary import FIXTURES, ROOT, run
from support.plans import encode

SEEDS = [*FIXTURES.glob("*.json"), *(ROOT / "tests/fuzz/seeds/plan").glob("*.json")]
SEEDS = [path for path in sorted(SEEDS) if path.stat().st_size < 30_000]
ODD = [None, True, False, 0, 1, 2**31 - 1, "", "arn:", "[secret]", "var.", "each.value[", [], {}]
ODD += [[None], [[]], [{}], [True], {"": 1}, ["create"], ["delete"], ["delete", "create"]]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value) * isinstance(value, list))
    for key in keys:
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])


def mangle(text, chance):
    document = json.loads(text)
    found = list(places(document))
    for owner, key in chance.choices(found, k=chance.choice([1, 3, len(found) // 20])):
        other, its_key = chance.choice(found)
        borrowed = [other[its_key]] * (not isinstance(other[its_key], (dict, list)))
        owner[key] = chance.choice(ODD + borrowed * 8)
    return encode(document)


@pytest.mark.parametrize("seed", SEEDS, ids=lambda path: path.stem)
def test_every_mangled_plan_gets_a_report(seed, tmp_path):
    chance = random.Random(seed.name)
    paths = [tmp_path / str(number) for number in range(int(os.environ.get("MANGLED", 25)))]
    for path in paths:
        path.write_bytes(mangle(seed.read_text(), chance))

    done = run("check", "--format", "json", *paths)
    assert done.stderr == b""
    assert [json.loads(line)["input"] for line in done.stdout.splitlines()] == list(map(str, paths))
    text = run("check", "--verbose", *paths)
    assert (text.returncode, text.stderr) == (done.returncode, b"")
