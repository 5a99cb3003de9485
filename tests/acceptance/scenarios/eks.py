"""Scenarios with EKS managed node groups."""

from acceptance.scenarios import eks_configs as configs
from acceptance.scenarios.eks_configs import from_variables, group, ignored, owned, prefixed
from acceptance.scenarios.hcl import on_aws
from acceptance.scenarios.scenario import (
    apply,
    command,
    deploy,
    failed_apply,
    fails,
    passes,
    refuse_deletes,
    resize,
)

AT_6 = [deploy(ignored(3, 6, 9))]
NEWER_TYPE = {"instance_types": ["m7i.large"]}
TRIPLED = from_variables(1, 2, 3, template="var.{} * 3")


def grown_to_12(config):
    return [deploy(config), resize(1, 12, 20)]


BOUNDS = [
    passes("ignored-no-change", [], AT_6, ignored(3, 6, 9)),
    passes("ignored-bounds-contain-live", ["desired-resent"], AT_6, ignored(2, 6, 12)),
    fails("ignored-min-above-live", ["min-above-desired"], AT_6, ignored(7, 12, 18)),
    fails("ignored-min-above-live-max", ["min-above-desired"], AT_6, ignored(12, 12, 18)),
    fails(
        "ignored-max-below-live", ["max-below-desired"], [*AT_6, resize(3, 9, 9)], ignored(3, 6, 7)
    ),
    passes(
        "ignored-version-and-valid-bounds",
        ["resize-after-roll"],
        AT_6,
        ignored(3, 6, 18, version="1.34"),
    ),
    fails(
        "replan-after-failed-apply",
        ["min-above-desired"],
        [*AT_6, failed_apply(ignored(7, 12, 18))],
        ignored(7, 12, 18),
    ),
    fails(
        "bluegreen-switch-to-parked",
        ["min-above-desired"],
        [deploy(configs.blue_green("blue"))],
        configs.blue_green("green"),
    ),
    passes("oob-bounds-reverted", ["drift-reverted"], [*AT_6, resize(5, 6, 30)], ignored(3, 6, 9)),
    fails("oob-scaled-to-zero", ["min-above-desired"], [*AT_6, resize(0, 0, 9)], ignored(3, 6, 9)),
    # The apply takes three nodes away, and only --live can tell.
    passes(
        "no-refresh-hides-growth",
        [],
        [*AT_6, resize(3, 9, 9)],
        ignored(3, 6, 7),
        flags=["-refresh=false"],
    ),
    fails(
        "tofu-ignored-min-above-live",
        ["min-above-desired"],
        AT_6,
        ignored(7, 12, 18),
        program="tofu",
    ),
]

CREATES = [
    passes("create-valid", [], [], ignored(3, 6, 9)),
    passes("create-with-cluster", [], [], configs.WITH_CLUSTER),
    fails("create-min-above-max", ["min-above-max"], [], ignored(6, 3, 5)),
    fails(
        "create-max-unavailable-above-max",
        ["max-unavailable-above-max"],
        [],
        ignored(1, 1, 1, max_unavailable=2),
    ),
]

REPLACEMENTS = [
    fails(
        "replace-destroy-first",
        ["replacement-shrinks", "cluster-outage"],
        grown_to_12(ignored(1, 3, 20)),
        ignored(1, 3, 20, **NEWER_TYPE),
    ),
    fails(
        "replace-create-first",
        ["replacement-shrinks"],
        grown_to_12(prefixed(1, 3, 20)),
        prefixed(1, 3, 20, **NEWER_TYPE),
    ),
    fails(
        "replace-create-first-same-name",
        ["name-collision"],
        grown_to_12(ignored(1, 3, 20, create_first=True)),
        ignored(1, 3, 20, create_first=True, **NEWER_TYPE),
    ),
    # The minimum was raised while the group was large. The apply leaves no group at all.
    fails(
        "replace-latent-invalid-desired",
        ["min-above-desired", "cluster-outage"],
        [*grown_to_12(ignored(1, 3, 20)), apply(ignored(5, 3, 20))],
        ignored(5, 3, 20, **NEWER_TYPE),
    ),
    fails(
        "replace-with-smaller-instances",
        ["replacement-shrinks"],
        [deploy(prefixed(1, 6, 20, instance_types=["m6i.2xlarge"]))],
        prefixed(1, 6, 20),
    ),
    fails(
        "replace-deposed-leftover",
        ["capacity-drop"],
        [
            *grown_to_12(prefixed(1, 3, 20)),
            refuse_deletes(True),
            failed_apply(prefixed(1, 3, 20, **NEWER_TYPE)),
            refuse_deletes(False),
        ],
        prefixed(1, 3, 20, **NEWER_TYPE),
    ),
    fails(
        "rename-without-moved",
        ["name-collision"],
        grown_to_12(ignored(1, 3, 20)),
        ignored(1, 3, 20, label="main", node_group_name="general"),
    ),
    fails(
        "rename-with-prefix",
        ["capacity-drop", "cluster-outage"],
        grown_to_12(prefixed(1, 3, 20)),
        prefixed(1, 3, 20, label="main"),
    ),
]

OWNED_AT_12 = grown_to_12(owned(1, 3, 20))

DESIRED_OWNED = [
    fails("revert-12-to-3", ["desired-reset"], OWNED_AT_12, owned(1, 3, 20)),
    passes("revert-acknowledged", ["desired-reset"], OWNED_AT_12, configs.ACKNOWLEDGED),
    fails("moved-and-revert", ["desired-reset"], OWNED_AT_12, configs.MOVED),
    fails(
        "import-shrinks",
        ["desired-reset"],
        [*OWNED_AT_12, command("state", "rm", configs.ADDRESS)],
        configs.IMPORTED,
    ),
    fails("deliberate-12-to-3", ["capacity-drop"], [deploy(owned(1, 12, 20))], owned(1, 3, 20)),
    passes("owned-desired-from-data-source", [], AT_6, configs.DESIRED_FROM_DATA_SOURCE),
]

SYSTEM = group(2, 2, 4, label="system")

REMOVALS = [
    fails("destroy-last-group", ["no-nodes-left"], AT_6, on_aws()),
    passes("destroy-mode", ["teardown"], AT_6, ignored(3, 6, 9), flags=["-destroy"]),
    passes("removed-forget", [], AT_6, configs.FORGOTTEN),
    fails(
        "target-destroy-one-of-two",
        ["capacity-drop"],
        [deploy(on_aws(group(3, 6, 9), SYSTEM))],
        on_aws(SYSTEM),
        flags=[f"-target={configs.ADDRESS}"],
    ),
]

INDIRECT_SIZES = [
    passes(
        "noop-bounds-variable",
        ["bounds-ignored"],
        AT_6,
        from_variables(5, 6, 20, ignore=configs.SIZES),
    ),
    passes(
        "noop-desired-nested-variable-map",
        ["desired-ignored"],
        [deploy(configs.through_two_modules(3, 6, 9))],
        configs.through_two_modules(3, 8, 9),
    ),
    passes("no-change-arithmetic-on-variable", [], AT_6, TRIPLED),
    passes("unknown-min", ["size-unknown"], AT_6, configs.UNKNOWN_MIN),
    fails("sensitive-min", ["min-above-desired"], AT_6, configs.SENSITIVE_MIN),
    fails(
        "errored-resource-precondition",
        ["plan-errored"],
        AT_6,
        from_variables(7, 12, 18, precondition=configs.FLOOR_AT_MOST_6),
    ),
    passes(
        "platform-stack",
        ["desired-resent"],
        [deploy(configs.platform_stack(3, 6, 9))],
        configs.platform_stack(3, 6, 12),
    ),
]

AT_12 = [deploy(ignored(1, 12, 20))]
PREFIXED_AT_12 = [deploy(prefixed(1, 12, 20))]
SERVING = group(3, 14, 20)

CAPACITY = [
    fails("only-group-destroy-first", ["cluster-outage"], AT_12, ignored(1, 12, 20, **NEWER_TYPE)),
    passes("only-group-create-first", [], PREFIXED_AT_12, prefixed(1, 12, 20, **NEWER_TYPE)),
    # Terraform starts the delete and the create together.
    fails(
        "only-group-swapped",
        ["cluster-outage"],
        AT_12,
        ignored(1, 12, 20, label="next", **NEWER_TYPE),
    ),
    passes(
        "small-group-destroy-first",
        ["capacity-gap"],
        [deploy(on_aws(SERVING, SYSTEM))],
        on_aws(SERVING, group(2, 2, 4, label="system", **NEWER_TYPE)),
    ),
    fails(
        "same-count-of-tiny-instances",
        ["replacement-shrinks"],
        PREFIXED_AT_12,
        prefixed(1, 12, 20, instance_types=["t3.micro"]),
    ),
    passes(
        "fewer-larger-instances",
        [],
        PREFIXED_AT_12,
        prefixed(1, 3, 20, instance_types=["m7i.2xlarge"]),
    ),
    fails(
        "handover-to-three-zones",
        ["min-above-desired"],
        [deploy(configs.handover(serving=3, zonal=0))],
        configs.handover(serving=0, zonal=1),
    ),
]

SCENARIOS = BOUNDS + CREATES + REPLACEMENTS + DESIRED_OWNED + REMOVALS + INDIRECT_SIZES + CAPACITY
