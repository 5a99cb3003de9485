"""A printed command leads to a plan that passes, and no report shows a secret size."""

import json
import random
import re
import shlex

import pytest
from support.binary import run
from support.plans import delete, eks, encode, plan, replace, resize, spell


def resized_to(command):
    words = dict(pair.split("=") for pair in shlex.split(command)[-1].split(","))
    return "{minSize}/{desiredSize}/{maxSize}".format(**words)


@pytest.mark.parametrize("name", ["text", "json", "markdown"])
@pytest.mark.parametrize(
    "document",
    [
        resize("3/6/9", "4711*/6/9000"),
        resize("3/4711/9000", "3/4711*/7"),
        resize("1/4711*/9000", "1/1000/9000"),
        resize("1/4711*/9000", "1/1000/9000", stored="1/1000/9000"),
        plan(delete(eks("1/4711*/9000")), delete(eks("1/1000/9000", "b"))),
        plan(replace(eks("1/4711*/9000"), eks("1/1000/9000"))),
    ],
)
def test_a_sensitive_size_is_judged_and_never_shown(document, name):
    done = run("check", "--verbose", "--format", name, stdin=encode(document))
    assert done.returncode == 1
    assert not re.search(rb"\d711|aws eks|min  desired", done.stdout)


def check_each(documents, directory):
    paths = [directory / f"{number}.json" for number in range(len(documents))]
    for path, document in zip(paths, documents):
        path.write_bytes(encode(document))
    lines = run("check", "--format", "json", *paths).stdout.splitlines()
    assert len(lines) == len(documents)
    return [json.loads(line) for line in lines]


def test_random_sizes_are_rejected_exactly_when_out_of_order(tmp_path):
    chance = random.Random(20260101)
    pairs = [
        (sorted(chance.choices(range(12), k=3)), chance.choices(range(12), k=3))
        for _ in range(1500)
    ]
    for before, after in pairs[::2]:
        after[1] = before[1]  # Desired is ignored.
    spelled = [["/".join(map(str, sizes)) for sizes in pair] for pair in pairs]
    reports = check_each([resize(*pair) for pair in spelled], tmp_path)

    second_plans = []
    for (before, after), (stored, planned), report in zip(pairs, spelled, reports):
        [group] = report["groups"]
        is_valid = after == sorted(after)
        assert group["outcome"] == ("applies" if is_valid else "rejected")
        assert spell(group["result"]) == (planned if is_valid else None)
        assert is_valid or report["verdict"] == "fail"
        if not is_valid and before[1] == after[1] and after[0] <= after[2]:
            live = resized_to(report["findings"][0]["command"])
            replanned = f"{after[0]}/{live.split('/')[1]}/{after[2]}"
            second_plans.append(resize(live, replanned, stored=stored))

    assert len(second_plans) > 100
    for report in check_each(second_plans, tmp_path):
        assert (report["verdict"], report["findings"]) == ("pass", [])
        assert list(report["groups"][0]["result"].values()) == sorted(
            report["groups"][0]["result"].values()
        )
