"""Advice works, and does not cause the outage that it warns of."""

import json
import random
import re
import shlex

import pytest
from support.binary import check, run
from support.plans import (
    cases,
    change,
    create,
    delete,
    eks,
    encode,
    finding,
    plan,
    replace,
    resize,
    spell,
)

RESIZE = "aws eks update-nodegroup-config --region us-east-1 --cluster-name prod --nodegroup-name"
SWITCH = plan(
    change(eks("3/8/9", "blue"), eks("0/8/9", "blue")),
    change(eks("0/0/9"), eks("3/0/9")),
    age_minutes=60,
)


def rejection(document):
    return check(document)["findings"][0]


def resized_to(command):
    words = dict(pair.split("=") for pair in shlex.split(command)[-1].split(","))
    return "{minSize}/{desiredSize}/{maxSize}".format(**words)


COMMANDS = {
    "min above live": (resize("3/6/9", "7/6/18"), "7/7/18"),
    "min above the old max": (resize("1/1/1", "2/1/2"), "2/2/2"),
    "max below live": (resize("3/9/9", "3/9/7"), "3/7/7"),
    "max unknown": (resize("3/6/9", "12/6/?"), "12/12/12"),
    "a moved bound taken further": (resize("5/6/9", "8/6/9", stored="3/6/9"), "8/8/9"),
    "blue to green": (SWITCH, "3/8/9"),
    "after a refused apply": (resize("3/6/9", "7/6/18", stored="7/6/18"), "7/7/18"),
}


@pytest.mark.parametrize("case", **cases(COMMANDS))
def test_the_command_names_all_three_sizes(case):
    document, expected = case
    command = rejection(document)["command"]
    assert command.startswith(f"{RESIZE} general --scaling-config ")
    assert resized_to(command) == expected


LINES = {
    "create": (plan(create(eks("3/2/9"))), "desired_size = 3"),
    "replacement": (plan(replace(eks("5/12/20"), eks("5/3/20"))), "desired_size = 12"),
    "desired changed": (resize("3/6/9", "3/12/9"), "desired_size = 6"),
    "crossed bounds": (resize("3/6/9", "12/6/9"), "max_size = 12"),
    "crossed bounds under the live size": (resize("1/12/20", "4/12/3"), "max_size = 12"),
    "crossed bounds in a new group": (plan(create(eks("6/3/5"))), "desired_size = 6"),
    "parked for the night": (resize("0/0/9", "3/0/9", stored="3/6/9"), "min_size = 0"),
    "emergency resize": (resize("3/20/30", "3/20/9", stored="3/6/9"), "max_size = 30"),
    "reset": (
        resize("1/12/20", "1/3/20", stored="1/3/20"),
        "lifecycle { ignore_changes = [scaling_config[0].desired_size] }",
    ),
    "rename": (
        plan(delete(eks("3/6/9")), create(eks("3/6/9"), label="main")),
        "  from = aws_eks_node_group.general",
    ),
    "smaller instances": (
        plan(replace(eks("1/6/30", machine="m6i.2xlarge"), eks("1/6/30"))),
        "desired_size = 24",
    ),
}


@pytest.mark.parametrize("case", **cases(LINES))
def test_a_fault_in_code_gets_a_line_and_no_command(case):
    document, line = case
    found = rejection(document)
    assert f"  {line}" in found["fix"].split("\n")
    assert found["command"] is None and "aws eks" not in found["fix"]


@pytest.mark.parametrize("after", ["3/9/7", "3/8/7"])
def test_advice_to_shrink_warns_of_disruption_budgets(after):
    assert "PodDisruptionBudgets" in rejection(resize("3/9/9", after))["fix"]


@pytest.mark.parametrize("after", ["1/6/9", "3/6/300", "7/6/300", "1/6/5"])
def test_no_command_gets_round_the_policy(after, tmp_path):
    policy = tmp_path / "policy.json"
    policy.write_bytes(encode({"floors": [{"nodes": 3}], "ceilings": [{"nodes": 100}]}))
    document = resize("3/6/9", after, age_minutes=60)
    assert "aws eks" in json.dumps(check(document))
    assert "aws eks" not in json.dumps(check(document, "--policy", policy))


def test_one_block_acknowledges_every_loss_of_a_plan():
    report = check(resize("0/6/9", "0/0/9", stored="0/0/9"))
    fixes = "".join(found["fix"] for found in report["findings"])
    assert fixes.count("nodebounds_allow") == 1
    assert re.findall(r'rule = "(.*?)"', fixes) == ["desired-reset", "no-nodes-left"]


def test_a_stale_plan_leads_with_setting_only_the_bounds():
    fix = finding(resize("3/6/9", "3/6/18", age_minutes=60), "stale-plan")["fix"]
    assert fix.startswith("Set the bounds through EKS first")
    assert f"  {RESIZE} general --scaling-config minSize=3,maxSize=18\n" in fix


def test_a_floor_is_not_given_up_while_its_successor_is_refused():
    assert "aws eks" not in finding(SWITCH, "stale-plan")["fix"]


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
