"""Holds the evaluator against `terraform console`: equal, or not understood."""

import base64
import json
import math
import os
import subprocess
from pathlib import Path

import pytest

from acceptance.expressions import DECLARATIONS, generate

COUNT = 5000
ERROR, NOT_UNDERSTOOD, LOOSE = "<error>", "<not understood>", "<loose>"
SEEDS = os.environ.get("EXPRESSION_SEEDS", "1 2").split()


def console(program, folder, expressions):
    every = "".join(
        f"try(jsonencode({each}), jsonencode({json.dumps(ERROR)})),\n" for each in expressions
    )
    (folder / "all.tf").write_text(f"locals {{\nall = [\n{every}]\n}}\n")
    path = Path(os.environ["NODEBOUNDS_TOOLS"], "acceptance/bin", program)
    question = 'base64encode(join("\\n", local.all))'
    done = subprocess.run(
        [path, "console"], cwd=folder, input=question, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[:2000]
    return [json.loads(line) for line in base64.b64decode(done.stdout.split()[-1]).splitlines()]


def ours(folder, expressions):
    program = Path(os.environ["NODEBOUNDS_BINARY"]).with_name("evaluate_hcl")
    lines = "".join(f"{each}\n" for each in expressions)
    done = subprocess.run(
        [program, folder / "main.tf"], input=lines, capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def agrees(mine, theirs):
    if mine == NOT_UNDERSTOOD:
        return True
    if isinstance(mine, str) and mine.startswith(LOOSE):
        theirs = json.loads(theirs) if isinstance(theirs, str) and theirs != ERROR else theirs
        return agrees(json.loads(mine.removeprefix(LOOSE)), theirs)
    if {type(mine), type(theirs)} <= {int, float}:
        return math.isclose(mine, theirs, abs_tol=1e-9)
    if type(mine) is not type(theirs):
        return False
    if isinstance(mine, list):
        return len(mine) == len(theirs) and all(map(agrees, mine, theirs))
    if isinstance(mine, dict):
        return mine.keys() == theirs.keys() and all(agrees(mine[key], theirs[key]) for key in mine)
    return mine == theirs


@pytest.mark.parametrize("program", ["terraform", "tofu"])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_expressions(tmp_path, program, seed):
    (tmp_path / "main.tf").write_text(DECLARATIONS)
    expressions = generate(f"{program} {seed}", COUNT)
    answers = list(zip(expressions, console(program, tmp_path, expressions), strict=True))

    # Outside try(), only code that can be planned is ever evaluated.
    valid = [(text, value) for text, value in answers if value != ERROR]
    tried = [(f'try({text}, "{ERROR}")', value) for text, value in answers]
    for cases, most_unclear in ((valid, 1 / 6), (tried, 1 / 3)):
        results = ours(tmp_path, [text for text, _ in cases])
        wrong = [
            f"{text} is {value!r}, not {mine!r}"
            for (text, value), mine in zip(cases, results, strict=True)
            if not agrees(mine, value)
        ]
        assert not wrong, "\n".join(sorted(wrong, key=len)[:12])
        assert results.count(NOT_UNDERSTOOD) < len(cases) * most_unclear
    assert len(valid) > COUNT / 2


def test_whole_numbers_times_decimals(tmp_path):
    """Whether ceil(n * 1.1) is one too many turns on the last of Terraform's 512 bits."""
    (tmp_path / "main.tf").write_text(DECLARATIONS)
    products = [f"{n} * {percent / 100}" for n in range(5, 205, 5) for percent in range(1, 250, 3)]
    cases = [f"[ceil({product}), floor({product})]" for product in products]
    mine, theirs = ours(tmp_path, cases), console("terraform", tmp_path, cases)
    assert [case for case, *both in zip(cases, mine, theirs) if not agrees(*both)] == []
    assert sum(NOT_UNDERSTOOD in each for each in mine) < len(cases) / 20
