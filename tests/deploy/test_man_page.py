"""docs/nodebounds.1 is well formed, and keeps up with the program."""

import re

from support.binary import ROOT, run
from containers import output_of

PAGE = ROOT / "docs" / "nodebounds.1"


def test_passes_lint():
    assert output_of("mandoc", "-T", "lint", "-W", "warning", PAGE) == ""


def help_of(*command):
    done = run(*command, "--help")
    assert done.returncode == 0
    return done.stdout.decode()


def test_names_the_same_commands_and_flags_as_the_help():
    source = PAGE.read_text()
    commands = re.findall(r"(?m)^  ([a-z]+) ", help_of())
    assert set(commands) == set(re.findall(r"(?m)^\.Nm\n\.Cm (\w+)", source))

    helps = help_of() + "".join(map(help_of, commands))
    documented = re.findall(r"(?:Fl|\|) -([a-z][a-z-]+)", source)
    listed = re.findall(r"(?m)^ +--([a-z-]+)", helps)
    assert set(documented) == set(listed) | {"help", "version"}
