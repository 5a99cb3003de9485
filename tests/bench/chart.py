"""Draws CPU time and peak memory for the largest plans."""

import matplotlib
from matplotlib.figure import Figure

OURS, THEIRS = "#1a7f64", "#9aa4ad"


def draw(results, path):
    """`results` maps a plan's label to each tool's Usage."""
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 11})
    rows = [(plan, tool, used) for plan, tools in results.items() for tool, used in tools.items()]
    labels = [f"{tool}, {plan}" for plan, tool, _ in rows]
    colours = [OURS if tool == "nodebounds" else THEIRS for _, tool, _ in rows]
    figure = Figure(figsize=(9, 2.8), layout="tight")
    panels = [("cpu", "CPU seconds", "%.2f"), ("megabytes", "Peak memory, MB", "%.0f")]
    for axes, (field, title, form) in zip(figure.subplots(1, 2, sharey=True), panels):
        bars = axes.barh(labels, [getattr(used, field) for _, _, used in rows], color=colours)
        axes.bar_label(bars, fmt=form, padding=4)
        axes.set_title(title, loc="left")
        axes.set(xticks=[], xmargin=0.2, ylim=(len(rows) - 0.5, -0.5))
        axes.tick_params(left=False)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
