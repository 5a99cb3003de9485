"""Plays series to Prometheus rules with `promtool test rules`."""

import subprocess

import yaml

from support.binary import ROOT

RULES = yaml.safe_load((ROOT / "deploy/helm/nodebounds/alerts.yaml").read_text())


def assert_firing(rules, series, minute, alerts, directory):
    """`series` have a value a minute from 1970 on. Exactly `alerts` must fire at `minute`."""
    firing = [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in alerts]
    query = 'count by (alertname) (ALERTS{alertstate="firing"})'
    test = {
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [{"expr": query, "eval_time": f"{minute}m", "exp_samples": firing}],
    }
    (directory / "rules").write_text(yaml.safe_dump(rules))
    (directory / "test").write_text(yaml.safe_dump({"rule_files": ["rules"], "tests": [test]}))
    done = subprocess.run(
        ["promtool", "test", "rules", directory / "test"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
