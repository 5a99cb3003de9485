"""The manual's commands run, and its examples and links are true."""

import json
import os
import re
import signal
import subprocess

import jsonschema
import pytest
from support.archives import saved_plan
from support.binary import BINARY, ENVIRONMENT, ROOT, check, fixture
from support.server import TOKEN, Server, wait_for

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```$", (ROOT / page).read_text())


def shell(command, cwd=ROOT, **variables):
    command = command.replace("build/nodebounds", str(BINARY))
    env = ENVIRONMENT | variables
    return subprocess.run(["sh", "-c", command], cwd=cwd, env=env, capture_output=True, text=True)


def test_the_readme_shows_a_real_refusal():
    [session] = blocks("README.md", "console")
    command, shown = session.split("\n", 1)
    done = shell(command.removeprefix("$ "))
    assert (done.returncode, done.stdout) == (1, shown)


def test_the_readme_checks_a_plan_of_ones_own(tmp_path):
    examples = ROOT / "examples"
    (tmp_path / "tfplan").write_bytes(saved_plan({"main.tf": (examples / "main.tf").read_text()}))
    terraform = f'terraform() {{ [ "$1" = plan ] || cat {examples}/min-above-desired.json; }}\n'
    path = f"{BINARY.parent}:/usr/bin:/bin"
    done = shell(terraform + blocks("README.md", "sh")[1], tmp_path, PATH=path)
    assert (done.returncode, done.stdout) == (
        1,
        blocks("README.md", "console")[0].split("\n", 1)[1],
    )


def test_the_readme_names_real_targets():
    targets = re.findall(r"\bmake ([a-z-]+)", blocks("README.md", "sh")[0])
    listed = [line.split()[0] for line in shell("make help").stdout.splitlines()]
    assert targets == ["run", "quick", "test"] and set(targets) <= set(listed)


@pytest.mark.unsanitized
def test_make_run_prints_a_curl_line_that_gives_that_refusal(tmp_path):
    output = tmp_path / "output"
    env = ENVIRONMENT | {"XDG_STATE_HOME": str(tmp_path), "NODEBOUNDS_LISTEN": "127.0.0.1:0"}
    with output.open("w") as stdout, subprocess.Popen(
        ["make", "run"], cwd=ROOT, env=env, stdout=stdout, start_new_session=True
    ) as make:
        try:
            line = wait_for(lambda: re.search(r"curl .*\n", output.read_text()), "the curl line")
            answer = shell(line[0]).stdout
        finally:
            os.killpg(make.pid, signal.SIGTERM)
    with_source = blocks("README.md", "console")[0].split("\n", 1)[1]
    assert answer == re.sub(r"  \(main\.tf:\d+\)", "", with_source)


COMMANDS = [
    line
    for page in PAGES
    for block in blocks(page, "sh")
    for line in block.splitlines()
    if line.startswith("build/nodebounds")
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_on_the_examples_passes(command):
    assert shell(command).returncode == 0


@pytest.mark.server
@pytest.mark.parametrize("name, status", [("ignored-no-change", 0), ("ignored-min-above-live", 22)])
def test_the_curl_recipe(name, status, tmp_path):
    [recipe] = [block for block in blocks("docs/checking.md", "sh") if "curl" in block]
    (tmp_path / "plan.json").write_bytes(fixture(name))
    with Server(tmp_path) as server:
        variables = {"NODEBOUNDS_URL": server.url, "NODEBOUNDS_TOKEN": TOKEN}
        done = shell(recipe, tmp_path, CURL_CA_BUNDLE=str(server.ca_file), **variables)
    assert (done.returncode, done.stdout[:4]) == (status, "FAIL" if status else "PASS")


@pytest.mark.parametrize(
    "text", blocks("docs/policy.md", "json") + blocks("docs/rollout.md", "json")
)
def test_a_policy_in_the_manual_loads(text, tmp_path):
    jsonschema.validate(
        json.loads(text), json.loads((ROOT / "docs/policy.schema.json").read_text())
    )
    (tmp_path / "policy").write_text(text)
    assert check(fixture("ignored-no-change"), "--policy", tmp_path / "policy")["verdict"] == "pass"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
