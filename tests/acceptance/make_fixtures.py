"""Writes tests/fixtures: the plan of each scenario, and expected.tsv.

usage: make fixtures [ONLY='PATTERN...']
"""

import fnmatch
import sys
import tempfile
from pathlib import Path

from acceptance import stage
from acceptance.scenarios import ALL
from support.binary import FIXTURES, ROOT


def write_plans(open_stage, scenarios, home):
    with open_stage(home) as opened:
        for scenario in scenarios:
            plan = opened.play(scenario)
            if any(bytes(path) in plan for path in (home, ROOT)):
                sys.exit(f"{scenario.name}: the plan holds a local path")
            (FIXTURES / f"{scenario.name}.json").write_bytes(plan)
            print(scenario.name, flush=True)


def write_expectations():
    rows = [("plan", "verdict", "rules")]
    rows += sorted((each.name, each.verdict, ",".join(each.rules) or "-") for each in ALL.values())
    (FIXTURES / "expected.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))


def main(patterns):
    wanted = set()
    for pattern in patterns:
        wanted.update(fnmatch.filter(ALL, pattern) or sys.exit(f"no scenario matches {pattern}"))
    with tempfile.TemporaryDirectory() as home:
        for open_stage, scenarios in stage.STAGES.items():
            if chosen := [scenario for scenario in scenarios if scenario.name in wanted]:
                write_plans(open_stage, chosen, Path(home))
    write_expectations()


if __name__ == "__main__":
    main(sys.argv[1:] or ["*"])
