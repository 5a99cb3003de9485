"""Real plans, as they are and as people save them."""

import csv
import gzip
import json

import pytest
from support.binary import FIXTURES, check, fixture
from support.plans import encode

with (FIXTURES / "expected.tsv").open() as table:
    EXPECTED = {row["plan"]: row for row in csv.DictReader(table, delimiter="\t")}


def reverse_keys(value):
    if isinstance(value, dict):
        return {key: reverse_keys(value[key]) for key in reversed(value)}
    return [reverse_keys(item) for item in value] if isinstance(value, list) else value


def gist(report):
    """All but the wording, which tells the plan's age."""
    found = [(each["rule"], each["address"], each["command"]) for each in report["findings"]]
    return report["verdict"], report["groups"], found


def test_every_fixture_has_an_expectation():
    assert {path.stem for path in FIXTURES.glob("*.json")} == set(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_verdict_and_rules(name):
    report = check(fixture(name))
    wanted = set(EXPECTED[name]["rules"].split(",")) - {"-"}
    assert report["verdict"] == EXPECTED[name]["verdict"]
    assert wanted <= {each["rule"] for each in report["findings"]}
    alarms = {each["rule"] for each in report["findings"] if each["severity"] != "note"}
    assert alarms <= wanted | {"stale-plan"}
    assert all(each["message"] and each["fix"] for each in report["findings"])


@pytest.mark.parametrize("name", EXPECTED)
def test_key_order_does_not_matter(name):
    reversed_plan = encode(reverse_keys(json.loads(fixture(name))))
    assert gist(check(reversed_plan)) == gist(check(fixture(name)))


PLAN = fixture("ignored-min-above-live")
PRETTY = json.dumps(json.loads(PLAN), indent=2).replace("\n", "\r\n") + "\r\n"
SPELLINGS = {
    "CRLF": PRETTY.encode(),
    "byte order mark": b"\xef\xbb\xbf" + PLAN,
    "UTF-16": PRETTY.encode("utf-16"),
    "UTF-16 big-endian": b"\xfe\xff" + PRETTY.encode("utf-16-be"),
    "gzip": gzip.compress(PLAN),
    "gzip in two members": gzip.compress(PLAN[:100]) + gzip.compress(PLAN[100:]),
    "gzipped UTF-16": gzip.compress(PRETTY.encode("utf-16")),
    "Actions wrapper": b"[command]/bin/terraform-bin show -json tfplan\r\n"
    + PLAN
    + b"\n::debug::Terraform exited with code 0.\n::set-output name=stdout::{}\n",
    "escaped keys": PLAN.replace(b'"min_size"', b'"min\\u005fsize"'),
    "odd values": b'{"x":["\\u0000","\\ud800",1e400,-0.0e-7],' + PLAN[1:],
    "sizes as 7.0": PLAN.replace(b'"min_size":7', b'"min_size":7.0'),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_file_as_people_save_it_gives_the_clean_result(name):
    assert SPELLINGS[name] != PLAN
    assert gist(check(SPELLINGS[name])) == gist(check(PLAN))
