"""The Prometheus rules fire when the manual says, and are quiet otherwise."""

import re

import pytest

from support.alerts import RULES, assert_firing
from support.binary import ROOT

pytestmark = pytest.mark.unsanitized

UP = "nodebounds_build_info"
LOST = "nodebounds_callback_failures_total"
RELOAD = 'nodebounds_reload_failing{subject="policy"}'
EXPIRY = "nodebounds_certificate_expiry_timestamp_seconds"
DROPPED = "nodebounds_log_dropped_lines_total"
DAY = 86400
HEALTHY = {UP: "1x60", LOST: "0x60", RELOAD: "0x60", EXPIRY: f"{8 * DAY}x60", DROPPED: "0x60"}
CASES = {
    "a healthy server": ({}, []),
    "no server": ({UP: "1x20 stale"}, ["NodeboundsDown"]),
    "a restart": ({UP: "1x56 stale"}, []),
    "one of two servers gone": ({UP + '{pod="b"}': "1x20 stale"}, []),
    "one lost verdict": ({LOST: "0x58 1 1"}, ["NodeboundsVerdictLost"]),
    "a verdict lost long ago": ({LOST: "0x10 1x50"}, []),
    "a counter that starts again": ({LOST: "3x55 0x5"}, []),
    "a bad file": ({RELOAD: "0x50 1x10"}, ["NodeboundsReloadFailing"]),
    "a file that is being replaced": ({RELOAD: "0x58 1 1"}, []),
    "a certificate with six days left": (
        {EXPIRY: f"{6 * DAY}x60"},
        ["NodeboundsCertificateExpiring"],
    ),
    "an expired certificate": ({EXPIRY: "0x60"}, ["NodeboundsCertificateExpiring"]),
    "dropped lines": ({DROPPED: "0x55 40x5"}, ["NodeboundsLogIncomplete"]),
}
[GROUP] = RULES["groups"]


@pytest.mark.parametrize("series, alerts", CASES.values(), ids=CASES)
def test_fires(series, alerts, tmp_path):
    assert_firing(RULES, HEALTHY | series, 60, alerts, tmp_path)


def test_each_is_tested_and_in_the_manual():
    names = {rule["alert"] for rule in GROUP["rules"]}
    assert {name for _, alerts in CASES.values() for name in alerts} == names
    assert set(re.findall(r"`(Nodebounds\w+)`", (ROOT / "docs/monitoring.md").read_text())) == names


@pytest.mark.server
def test_each_watches_a_metric_that_a_new_server_has(server):
    served = {name.partition("{")[0] for name in server.metrics()}
    for rule in GROUP["rules"]:
        assert re.search(r"nodebounds_\w+", rule["expr"])[0] in served
