"""Figures as a Markdown table or a chart."""

import math
import statistics
from pathlib import Path

from matplotlib.figure import Figure

# By engine and then by row. A query that failed or gave a wrong answer is NaN, and one that an engine
# lacks is left out.
Figures = dict[str, dict[str, float]]


def with_totals(seconds: Figures) -> Figures:
    """Adds a last row, which is NaN for an engine that failed a query."""
    return {engine: {**times, "total": sum(times.values())} for engine, times in seconds.items()}


def table(title: str, figures: Figures) -> str:
    """Every figure, and each engine's as a multiple of the first engine's."""
    first, *others = figures
    lines = [[title, *figures, *(f"{other} / {first}" for other in others)]]
    for row, base in figures[first].items():
        values = [f"{column[row]:.3f}" if row in column else "" for column in figures.values()]
        ratios = [f"{figures[other][row] / base:.2f}" if row in figures[other] else "" for other in others]
        lines.append([row, *("failed" if cell == "nan" else cell for cell in values + ratios)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.rjust, line, widths))} |" for line in lines)


def draw_chart(title: str, seconds: Figures, file: Path) -> None:
    """Bars of each engine's total, above bars for each query."""
    figure = Figure(figsize=(11, 6), layout="constrained")
    totals, queries = figure.subplots(2, 1, height_ratios=(1, 3))
    width = 0.8 / len(seconds)
    for index, (engine, times) in enumerate(seconds.items()):
        if not math.isnan(total := sum(times.values())):
            totals.bar_label(totals.barh(engine, total, color=f"C{index}"), fmt=" %.2f s")
        places = [place - 0.4 + (index + 0.5) * width for place in range(len(times))]
        queries.bar(places, list(times.values()), width, label=engine, color=f"C{index}")
        queries.set_xticks(range(len(times)), list(times))
    totals.set_title(f"{title} (shorter is better)")
    totals.invert_yaxis()
    queries.set_ylabel("seconds")
    queries.legend(frameon=False)
    for axes in (totals, queries):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file)


def beside_best(title: str, seconds: Figures) -> str:
    """The first engine against the best other on each row, and the totals of the rows that all ran."""
    first, *others = seconds.values()

    def best(row: str) -> float:
        return min((other[row] for other in others if other.get(row, 0) > 0), default=math.nan)

    ratios = {row: best(row) / own for row, own in first.items() if best(row) / own > 0}
    common = [row for row in first if all(column.get(row, 0) > 0 for column in seconds.values())]
    totals = {engine: sum(column[row] for row in common) for engine, column in seconds.items()}
    worst = ", ".join(f"{row} {ratios[row]:.2f}" for row in sorted(ratios, key=ratios.__getitem__)[:12])
    mean = statistics.geometric_mean(ratios.values())
    return (
        f"{title}: the best other engine takes {mean:.2f} times as long,"
        f" by the geometric mean. Lowest: {worst}.\nOn the {len(common)} that all ran: "
        + ", ".join(f"{engine} {total:.2f} s" for engine, total in totals.items())
    )
