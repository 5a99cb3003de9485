"""Large plans, made of many copies of a real one, each in a module and a cluster of its own."""

import json

from support.binary import fixture

COPY = "@COPY@"
MODULE = f"module.stack_{COPY}"

# The resources of the seed that each copy keeps. The seed has 25, and one is a node group.
MIXES = {
    "typical": lambda address: True,
    "dense": lambda address: address.split(".")[0]
    in ("aws_eks_node_group", "aws_iam_role", "aws_launch_template"),
    "groups": lambda address: address.startswith("aws_eks_node_group."),
}


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def sections(seed, keeps):
    """The text that one copy adds to each of the plan's lists."""

    def moved(entries, **more):
        kept = [entry for entry in entries if keeps(entry["address"])]
        return [entry | {"address": f"{MODULE}.{entry['address']}"} | more for entry in kept]

    def values(root):
        return compact({"resources": moved(root["resources"]), "address": MODULE})

    def changes(entries):
        return compact(moved(entries, module_address=MODULE))[1:-1]

    code = seed["configuration"]["root_module"]
    code = code | {"resources": [each for each in code["resources"] if keeps(each["address"])]}
    inputs = {name: {"references": [f"var.{name}"]} for name in seed.get("variables", {})}
    call = {"source": "./stack", "expressions": inputs, "module": code}
    texts = {
        "planned": values(seed["planned_values"]["root_module"]),
        "drift": changes(seed["resource_drift"]),
        "changes": changes(seed["resource_changes"]),
        "state": values(seed["prior_state"]["values"]["root_module"]),
        "code": compact({f"stack_{COPY}": call})[1:-1],
    }
    cluster = '"cluster_name":"prod'
    return {name: text.replace(cluster, f"{cluster}-{COPY}") for name, text in texts.items()}


def frame(seed):
    """The plan around those lists, with "@NAME" where each goes."""
    code = {"module_calls": "@code", "variables": seed["configuration"]["root_module"]["variables"]}
    text = compact(
        seed
        | {
            "planned_values": {"root_module": {"child_modules": ["@planned"]}},
            "resource_drift": ["@drift"],
            "resource_changes": ["@changes"],
            "prior_state": {"values": {"root_module": {"child_modules": ["@state"]}}},
            "configuration": seed["configuration"] | {"root_module": code},
        }
    )
    return text.replace('"@code"', '{"@code"}')


def with_drift(seed):
    """The seed, after an autoscaler has added a node to its group."""
    [group] = [each for each in seed["resource_changes"] if MIXES["groups"](each["address"])]
    live = group["change"]["before"]
    [sizes] = live["scaling_config"]
    stored = live | {"scaling_config": [sizes | {"desired_size": sizes["desired_size"] - 1}]}
    others = [each for each in seed["resource_drift"] if each["address"] != group["address"]]
    drift = group | {"change": group["change"] | {"before": stored, "after": live}}
    return seed | {"resource_drift": others + [drift]}


def write_plan(path, mix, megabytes=None, copies=None, lean=False):
    """Writes about so many megabytes, or exactly so many copies, and returns the copies.

    `lean` leaves out the planned values, so that the most groups fit in the largest plan.
    """
    seed = with_drift(json.loads(fixture("platform-stack")))
    texts = sections(seed, MIXES[mix])
    if lean:
        texts["planned"] = "{}"
    copies = copies or max(1, round(megabytes * 1e6 / sum(map(len, texts.values()))))
    rest = frame(seed)
    with path.open("w") as out:
        for name, text in texts.items():
            before, rest = rest.split(f'"@{name}"')
            out.write(before)
            for number in range(copies):
                out.write("," * (number > 0) + text.replace(COPY, f"{number:06}"))
        out.write(rest)
    return copies
