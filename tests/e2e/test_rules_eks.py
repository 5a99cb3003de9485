"""Which errors and warnings an EKS plan gets: exactly these, and no others."""

import pytest
from support.binary import check
from support.plans import (
    UNKNOWN,
    cases,
    change,
    create,
    delete,
    eks,
    eks_cluster,
    keep,
    plan,
    replace,
    resize,
    rules,
    spell,
    state,
)

SYSTEM = keep(eks("2/2/4", "system"))
BIG = keep(eks("20/20/20", "big"))
TAGGED = {"tags": {"k8s.io/cluster-autoscaler/enabled": "true"}}


def unavailable(count):
    return {"update_config": [{"max_unavailable": count}]}


def replaced(before, after, *others, old="m6i.large", new="m6i.large"):
    groups = eks(before, machine=old), eks(after, machine=new, node_group_name=UNKNOWN)
    return plan(replace(*groups, create_first=True), *others)


def destroying(*groups, **more):
    """As `plan -destroy` writes it."""
    entries = [delete(group, action_reason=None) for group in groups]
    listed = [{"address": entry["address"], "type": entry["type"]} for entry in entries]
    return plan(*entries, configuration={"root_module": {"resources": listed}}, **more)


BOUNDS = {
    "min above live": (resize("3/6/9", "7/6/18"), "min-above-desired"),
    "max below live": (resize("3/9/9", "3/9/7"), "max-below-desired"),
    "crossed bounds": (resize("3/6/9", "8/6/4"), "min-above-max"),
    "all equal": (resize("3/6/9", "6/6/6"), ""),
    "new at zero": (plan(create(eks("0/0/1"))), ""),
    "invalid but not sent": (plan(change(eks("7/6/9"), eks("7/6/9", tags={"a": "b"}))), ""),
    "unknown min": (resize("3/6/9", "?/6/9"), "size-unknown"),
    "the known pair is enough": (resize("3/6/9", "7/6/?"), "min-above-desired"),
    "unknown block": (plan(create(eks("1/1/1", scaling_config=UNKNOWN))), "size-unknown"),
    "no block": (plan(create(eks("1/1/1", scaling_config=[]))), "size-unknown"),
    "data source": (plan(create(eks("7/6/9"), mode="data")), ""),
    "an action of the future": (
        plan(change(eks("3/6/9"), eks("7/6/9"), "transmute")),
        "min-above-desired",
    ),
    "deferred": (
        plan(deferred_changes=[{"resource_change": create(eks("1/2/3"))}]),
        "size-unknown",
    ),
    "deferred and wrong": (
        plan(deferred_changes=[{"resource_change": create(eks("4/2/9"))}]),
        "min-above-desired",
    ),
    "max_unavailable sent": (
        plan(change(eks("1/2/2", **unavailable(1)), eks("1/2/2", **unavailable(3)))),
        "max-unavailable-above-max",
    ),
    "max_unavailable not sent": (
        plan(change(eks("1/2/9", **unavailable(3)), eks("1/2/2", **unavailable(3)))),
        "",
    ),
    "quota passed": (resize("3/6/9", "3/6/451"), "above-quota"),
    "quota passed before": (resize("3/6/600", "3/6/500"), ""),
    "errored": (plan(errored=True, prior_state=state(eks("1/1/1"))), "plan-errored"),
}

NAMES = {
    "create first": (plan(replace(eks("3/6/9"), eks("3/6/9"), True)), "name-collision"),
    "destroy first": (plan(replace(eks("3/6/9"), eks("3/6/9"))), "cluster-outage"),
    "create and forget": (
        plan(change(eks("3/6/9"), eks("3/6/9"), "create", "forget")),
        "name-collision",
    ),
    "rename": (plan(delete(eks("3/6/9")), create(eks("3/6/9"), label="b")), "name-collision"),
    "two creates": (plan(create(eks("1/1/1")), create(eks("1/1/1"), label="b")), "name-collision"),
    "held by a group that -target leaves out": (
        plan(create(eks("1/1/1"), label="b"), prior_state=state(eks("1/1/1"))),
        "name-collision",
    ),
    "another region": (plan(keep(eks("1/1/1")), create(eks("1/1/1", region="x"), label="b")), ""),
    "another account": (plan(keep(eks("1/1/1")), create(eks("1/1/1", account="2"), label="b")), ""),
    "another cluster": (plan(keep(eks("1/1/1")), create(eks("1/1/1", cluster="c"), label="b")), ""),
    "replaced into a cluster of unknown name": (
        plan(replace(eks("3/6/9"), eks("3/6/9", cluster_name=UNKNOWN), True)),
        "",
    ),
    "unknown clusters": (
        plan(*[create(eks("1/1/1", cluster_name=UNKNOWN), label=label) for label in "ab"]),
        "",
    ),
}

LOSSES = {
    "drifted": (resize("1/4/20", "1/3/20", stored="1/3/20"), "desired-reset"),
    "tagged": (plan(change(eks("1/4/9", **TAGGED), eks("1/3/9", **TAGGED))), "desired-reset"),
    "imported": (
        plan(change(eks("1/4/9"), eks("1/3/9"), change={"importing": {"id": "x"}})),
        "desired-reset",
    ),
    "drift elsewhere": (resize("1/4/20", "1/3/20", stored="1/4/20"), "scale-down"),
    "half, but two nodes": (resize("1/4/20", "1/2/20"), "scale-down"),
    "half, and three nodes": (resize("1/6/20", "1/3/20"), "capacity-drop"),
    "just under half": (resize("1/7/20", "1/4/20"), "scale-down"),
    "to zero": (resize("0/6/9", "0/0/9"), "no-nodes-left"),
    "reset to zero": (resize("0/6/9", "0/0/9", stored="0/0/9"), "desired-reset no-nodes-left"),
    "moved to a sibling": (
        plan(change(eks("0/6/9"), eks("0/0/9")), change(eks("0/0/9", "b"), eks("0/6/9", "b"))),
        "scale-down",
    ),
    "a sibling in another region": (
        plan(delete(eks("3/6/9")), keep(eks("3/9/9", "b", region="eu-west-1"))),
        "no-nodes-left",
    ),
    "a sibling that -target leaves out": (
        plan(delete(eks("3/6/9")), prior_state=state(eks("3/6/9"), eks("9/9/9", "b"))),
        "capacity-gap",
    ),
    "a successor of unknown size": (
        plan(delete(eks("3/6/9")), create(eks("?/?/?", "b"))),
        "cluster-outage size-unknown",
    ),
    "a successor that cannot be enough": (
        plan(delete(eks("3/8/9")), create(eks("1/?/2", "b"))),
        "capacity-drop cluster-outage size-unknown",
    ),
    "a second loss beside an explained one": (
        plan(change(eks("1/2/9", "b", **TAGGED), eks("1/1/9", "b")), delete(eks("3/9/9"))),
        "desired-reset capacity-drop",
    ),
    "a small reset beside a large drop": (
        plan(
            change(eks("1/3/9", "b", **TAGGED), eks("1/1/9", "b")),
            delete(eks("3/10/19")),
            keep(eks("8/8/8", "c")),
        ),
        "desired-reset capacity-drop",
    ),
    "grown since a refused apply": (resize("1/12/20", "7/7/20", stored="7/6/20"), "desired-reset"),
    "a refused desired size is no drift": (resize("3/6/9", "3/4/9", stored="3/2/9"), "scale-down"),
    "judged from a rejection": (
        plan(change(eks("0/0/9"), eks("3/0/9")), delete(eks("3/6/9", "b"))),
        "min-above-desired no-nodes-left",
    ),
    "forgotten": (plan(change(eks("3/6/9"), None, "forget")), ""),
    "parked group deleted": (plan(delete(eks("0/0/9")), SYSTEM), ""),
    "moved to another cluster": (
        plan(replace(eks("3/6/9"), eks("3/6/9", cluster="next"), True)),
        "no-nodes-left",
    ),
    "floor lost": (resize("3/6/9", "0/6/9"), "floor-lost"),
    "floor kept by a sibling": (plan(change(eks("3/6/9"), eks("0/6/9")), BIG), ""),
}

REPLACEMENTS = {
    "to half": (replaced("1/12/20", "1/6/20", BIG), "replacement-shrinks"),
    "to over half": (replaced("1/12/20", "1/7/20"), "scale-down"),
    "to the same": (replaced("1/12/20", "1/12/20"), ""),
    "of a parked group": (replaced("0/0/20", "0/0/20"), ""),
    "by larger nodes": (replaced("1/12/20", "1/3/20", new="m6i.2xlarge"), ""),
    "by smaller nodes": (replaced("1/6/20", "1/6/20", old="m6i.xlarge"), "replacement-shrinks"),
    "by another family": (replaced("1/12/20", "1/3/20", new="c7g.4xlarge"), ""),
    "by metal": (replaced("1/2/20", "1/2/20", new="m6i.metal"), ""),
    "by a group of larger nodes": (
        plan(delete(eks("1/12/20")), create(eks("1/3/9", "b", machine="m6i.2xlarge"))),
        "cluster-outage",
    ),
    "by a group of smaller nodes": (
        plan(delete(eks("1/6/9", machine="m6i.2xlarge")), create(eks("1/6/9", "b"))),
        "capacity-drop cluster-outage",
    ),
}

TEARDOWNS = {
    "plan -destroy": (destroying(eks("3/6/9"), eks("1/1/1", "b")), "teardown"),
    "plan -destroy -target": (
        destroying(eks("3/6/9"), prior_state=state(eks("1/1/1", "b"))),
        "capacity-drop",
    ),
    "a count of 0 before deletes had reasons": (
        destroying(
            eks("3/6/9"), format_version="0.1", planned_values={"root_module": {"resources": [{}]}}
        ),
        "no-nodes-left",
    ),
    "removed from code": (plan(delete(eks("3/6/9"))), "no-nodes-left"),
    "with its cluster": (plan(delete(eks_cluster()), delete(eks("3/6/9"))), "teardown"),
    "with another cluster": (plan(delete(eks_cluster("x")), delete(eks("3/6/9"))), "no-nodes-left"),
    "cluster replaced": (
        plan(replace(eks_cluster(), eks_cluster()), delete(eks("3/6/9"))),
        "no-nodes-left cluster-outage",
    ),
}

TIMING = {
    "bound put back": (resize("5/6/30", "3/6/9", stored="3/6/9"), "drift-reverted"),
    "bound taken further": (resize("3/6/30", "3/6/40", stored="3/6/9"), ""),
    "scale-in undone": (resize("1/2/9", "1/6/9", stored="1/6/9"), "drift-reverted"),
    "after a refused apply": (resize("3/6/9", "5/6/18", stored="7/6/18"), ""),
    "old, with a desired size of its own": (resize("3/6/9", "3/8/9", age_minutes=99), ""),
    "old, with nothing to send": (resize("3/6/9", "3/6/9", age_minutes=99), ""),
    "roll and resize": (
        plan(change(eks("3/6/9"), eks("3/6/18", version="1.34"))),
        "resize-after-roll",
    ),
    "new launch template and resize": (
        plan(change(eks("3/6/9"), eks("3/6/18", launch_template=[{"version": UNKNOWN}]))),
        "resize-after-roll",
    ),
    "roll alone": (plan(change(eks("3/6/9"), eks("3/6/9", version="1.34"))), ""),
}


@pytest.mark.parametrize(
    "case", **cases(BOUNDS | NAMES | LOSSES | REPLACEMENTS | TEARDOWNS | TIMING)
)
def test_findings(case):
    document, expected = case
    assert rules(check(document)) == expected


@pytest.mark.parametrize("minutes, expected", [(13, ""), (16, "stale-plan")])
def test_a_plan_goes_stale_after_a_quarter_of_an_hour(minutes, expected):
    assert rules(check(resize("3/6/9", "3/6/18", age_minutes=minutes))) == expected


PREDICTIONS = {
    "update": (change(eks("3/6/9"), eks("2/6/12")), "update", "applies", "2/6/12"),
    "rejected": (change(eks("3/6/9"), eks("7/6/12")), "update", "rejected", None),
    "unknown": (change(eks("3/6/9"), eks("?/6/12")), "update", "unknown", None),
    "unchanged": (keep(eks("3/6/9")), "none", "applies", "3/6/9"),
    "delete": (delete(eks("3/6/9")), "delete", "applies", None),
    "forget": (change(eks("3/6/9"), None, "forget"), "forget", "applies", "3/6/9"),
    "name taken": (replace(eks("3/6/9"), eks("3/6/9"), True), "replace", "rejected", None),
}


@pytest.mark.parametrize("case", **cases(PREDICTIONS))
def test_prediction(case):
    entry, *expected = case
    report = check(plan(entry))
    [group] = report["groups"]
    assert [group["action"], group["outcome"], spell(group["result"])] == expected
    assert report["summary"]["unchecked"] == (group["outcome"] == "unknown")


def test_a_partial_plan_names_what_it_leaves_out():
    report = check(plan(SYSTEM, prior_state=state(eks("2/2/4", "system"), eks("3/6/9"))))
    [note] = report["findings"]
    assert (note["rule"], note["address"], report["summary"]["groups"]) == ("partial-plan", None, 1)
    assert "aws_eks_node_group.general" in note["message"]


def test_an_old_state_without_module_addresses_is_not_counted_twice():
    entry = delete(eks("3/6/9"), address="module.eks.aws_eks_node_group.general")
    report = check(plan(entry, prior_state=state(eks("3/6/9"))))
    assert rules(report, notes=True) == "no-nodes-left"
