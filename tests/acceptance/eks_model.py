"""A model of the EKS node group API, which moto serves without checking any size.

The refusals and their wording follow public reports of real ones. Nothing here is shared with
nodebounds, so the two can disagree.
"""

import copy
import json
import re
import threading
import time
import uuid
from urllib.parse import unquote, urlsplit

ROUTE = re.compile(
    r"/clusters/(?P<cluster>[^/]+)/node-groups(?:/(?P<name>[^/]+))?(?:/(?P<verb>.+))?"
)
UPDATE = re.compile(r"updates/(?P<id>.+)")
GRAVITON = re.compile(r"[a-z]+\d+g")
ARN_PREFIX = "arn:aws:eks:us-east-1:123456789012:nodegroup"
# A group keeps its name while it drains, which is what a racing create runs into.
DELETION_SECONDS = 2

NEW_GROUP = {
    "status": "CREATING",
    "version": "1.33",
    "releaseVersion": "1.33.0-20250620",
    "amiType": "AL2023_x86_64_STANDARD",
    "capacityType": "ON_DEMAND",
    "updateConfig": {"maxUnavailable": 1},
    "health": {"issues": []},
}


class Refusal(Exception):
    def __init__(self, message, status=400, kind="InvalidParameterException"):
        self.answer = status, {"message": message}, {"x-amzn-ErrorType": kind}


def name_in_use(message):
    return Refusal(message, 409, "ResourceInUseException")


def validate_image(group):
    image, types = group["amiType"], group.get("instanceTypes", [])
    if misfits := [each for each in types if bool(GRAVITON.match(each)) != ("ARM_64" in image)]:
        raise Refusal(f"{misfits} is not a valid instance type for requested amiType {image}")
    if image.startswith("AL2_") and int(group["version"].removeprefix("1.")) > 32:
        raise Refusal(f"AMI Type {image} is only supported for kubernetes versions 1.32 or earlier")


def validate(group):
    sizes = group["scalingConfig"]
    low, desired, high = sizes["minSize"], sizes["desiredSize"], sizes["maxSize"]
    if low > desired:
        raise Refusal(f"Minimum capacity {low} can't be greater than desired size {desired}")
    if desired > high:
        raise Refusal(f"desired capacity {desired} can't be greater than max size {high}")
    if group["updateConfig"].get("maxUnavailable", 1) > high:
        raise Refusal("max-unavailable must be within the range 1 and max size of the node group")
    if "launchTemplate" in group and "diskSize" in group:
        raise Refusal("Disk size must be specified within the launch template")
    validate_image(group)


class Eks:
    """The node groups of one cluster, by name. Only creates and deletes take time."""

    def __init__(self, gauge):
        self._gauge = gauge
        self._lock = threading.Lock()
        self.restore({})

    def snapshot(self):
        return copy.deepcopy(self.groups)

    def restore(self, snapshot):
        self.groups = copy.deepcopy(snapshot)
        self.refuses_deletes = False
        self.writes = []  # The path of every request for a change, refused ones too.
        self._active_at = {}
        self._gone_at = {}
        self._answered = {}

    def instance_types(self):
        """One for each node that serves. A group is drained from the start of its deletion."""
        return [
            group["instanceTypes"][0]
            for group in list(self.groups.values())
            if group["status"] == "ACTIVE"
            for _ in range(group["scalingConfig"]["desiredSize"])
        ]

    def answer(self, method, target, body):
        request = json.loads(body or b"{}")
        token = request.pop("clientRequestToken", None)
        with self._lock:
            self._catch_up()
            if method != "GET":
                self.writes.append(target)
            # An SDK's retry must not count as a second create.
            if token in self._answered:
                return self._answered[token]
            try:
                result = self._route(method, unquote(urlsplit(target).path), request)
            except Refusal as refusal:
                return refusal.answer
            if method != "GET":
                self._gauge.note()
            answer = 200, copy.deepcopy(result), {}
            if token:
                self._answered[token] = answer
            return answer

    def _catch_up(self):
        for name in [name for name, due in self._active_at.items() if due <= time.monotonic()]:
            self.groups[name]["status"] = "ACTIVE"
            del self._active_at[name]
        for name in [name for name, due in self._gone_at.items() if due <= time.monotonic()]:
            del self.groups[name], self._gone_at[name]

    def _route(self, method, path, request):
        if update := UPDATE.search(path):
            return {"update": {"id": update["id"], "status": "Successful"}}
        if route := ROUTE.fullmatch(path):
            match method, route["name"], route["verb"]:
                case "POST", None, None:
                    return self._create(route["cluster"], request)
                case "GET", str(name), None:
                    return {"nodegroup": self._find(name)}
                case "DELETE", str(name), None:
                    return self._delete(name)
                case "POST", str(name), "update-config" | "update-version":
                    return self._update(name, request)
        raise Refusal(f"{method} {path} is not modelled", 400, "UnknownOperationException")

    def _find(self, name):
        if name not in self.groups:
            raise Refusal(
                f"No node group found for name: {name}.", 404, "ResourceNotFoundException"
            )
        return self.groups[name]

    def _create(self, cluster, request):
        name = request["nodegroupName"]
        if name in self.groups:
            raise name_in_use(f"NodeGroup already exists with name {name}")
        suffix = uuid.uuid4()
        group = NEW_GROUP | request
        group |= {
            "clusterName": cluster,
            "nodegroupArn": f"{ARN_PREFIX}/{cluster}/{name}/{suffix}",
            "resources": {"autoScalingGroups": [{"name": f"eks-{name}-{suffix}"}]},
        }
        if "launchTemplate" in group:
            group["launchTemplate"].setdefault("name", name)
        else:
            group.setdefault("diskSize", 20)
        validate(group)
        self.groups[name] = group
        self._active_at[name] = self._gauge.joined_at()
        return {"nodegroup": group}

    def _update(self, name, request):
        group = self._find(name)
        sizes = group["scalingConfig"] | request.get("scalingConfig", {})
        updated = group | request | {"scalingConfig": sizes}
        validate(updated)
        self.groups[name] = updated
        return {"update": {"id": str(uuid.uuid4()), "status": "InProgress"}}

    def _delete(self, name):
        group = self._find(name)
        if self.refuses_deletes:
            raise name_in_use(f"NodeGroup {name} cannot be deleted now")
        group["status"] = "DELETING"
        self._gone_at.setdefault(name, time.monotonic() + DELETION_SECONDS)
        return {"nodegroup": group}
