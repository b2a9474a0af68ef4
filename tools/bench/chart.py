"""The cost per voice against the number of voices, one panel a case."""
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from mixing import CASES, FAUDIO, OPENAL
from report import LABELS, Results, setting

STYLES = {"avx512": "o-#08306b", "avx2": "o-#1565c0", "neon": "o-#1565c0", "sse2": "^-#64a9dd",
          "scalar": "v-#9e9e9e", OPENAL: "s:#d95f02", FAUDIO: "D:#1b9e77"}
COLUMNS = 4


def draw(results: Results, path: Path) -> None:
    names = [name for name in dict.fromkeys(name for name, _ in results)
             if CASES[name].peer_scenario] or [next(iter(results))[0]]
    columns, rows = min(COLUMNS, len(names)), -(-len(names) // COLUMNS)
    figure = Figure(figsize=(max(8, 3 * columns), 3 * rows + 1), layout="constrained")
    legend = {}
    for index, name in enumerate(names):
        axes = figure.add_subplot(rows, columns, index + 1, title=CASES[name].title)
        for key, style in STYLES.items():
            points = [(voices, result.best[key]) for (case, voices), result in results.items()
                      if case == name and key in result.best]
            if points:
                legend[LABELS[key] if key in (OPENAL, FAUDIO) else f"Pinna, {LABELS[key]}"], = (
                    axes.loglog(*zip(*sorted(points)), style[:2], color=style[2:]))
        counts = CASES[name].counts
        axes.set_xticks(counts, [f"{count:,}" for count in counts])
        axes.set_xticks([], minor=True)
        axes.set_xlabel("voices")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.3)
    figure.supylabel("CPU ns per voice per frame (lower is better)", fontsize="medium")
    figure.suptitle(setting(results), fontsize="medium")
    figure.legend(list(legend.values()), list(legend), loc="upper center", ncol=len(legend),
                  bbox_to_anchor=(0.5, 0), frameon=False)
    figure.savefig(path, dpi=90, bbox_inches="tight")
