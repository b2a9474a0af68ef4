"""Measures Pinna beside OpenAL Soft and FAudio, prints tables, and draws a chart."""
import argparse
import re
import sys
import tempfile
from pathlib import Path

import budgets
import calls
import chart
import drop_in
import effects
import mixing
import quality
import report
from programs import INSTRUCTION_SETS, ROOT, BenchError, Programs

PARTS = [*mixing.CASES, "quality", "budgets", "calls", "effects", "drop-in"]
PAGE = ROOT / "docs/performance.md"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} [all]")
    parser.add_argument("--openal", type=Path, metavar="DIR",
                        help="the folder that holds libopenal.so.1 [the system's]")
    parser.add_argument("--voices", type=int, nargs="+", metavar="N",
                        help="[64 to 16384; to 4096 for room and level; 16 to 256 for building]")
    parser.add_argument("--simd", nargs="+", choices=INSTRUCTION_SETS,
                        help="[all the CPU has; scalar only at a case's headline count]")
    parser.add_argument("--seconds", type=float, default=1.5,
                        help="of turns for each engine at a count that has a target; the other "
                             "counts get a fifth [%(default)s]")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="[performance.png in the build]")
    parser.add_argument("--publish", action="store_true",
                        help="put the results of a whole run in docs/performance.md")
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {part!r}; there are {', '.join(PARTS)}")
    if arguments.openal and not (arguments.openal / "libopenal.so.1").exists():
        parser.error(f"there is no libopenal.so.1 in {arguments.openal}")
    if not arguments.seconds > 0:
        parser.error("--seconds must be above 0")
    if arguments.publish and (arguments.parts or arguments.voices or arguments.simd):
        parser.error("--publish needs a whole run")
    return arguments


def measure_cases(programs: Programs, arguments: argparse.Namespace,
                  instruction_sets: list[str]) -> report.Results:
    results = {}
    for name, case in mixing.CASES.items():
        if name not in (arguments.parts or PARTS):
            continue
        for voices in arguments.voices or case.counts:
            print(f"{case.title}, {voices:,} voices", file=sys.stderr)
            seconds = arguments.seconds / (1 if case.is_featured(voices) else 5)
            timed = instruction_sets
            if voices != case.headline and not arguments.simd:
                timed = [simd for simd in timed if simd != "scalar"] or timed  # it takes minutes
            results[name, voices] = mixing.measure(programs, case, voices, timed, seconds)
    return results


def publish(text: str) -> None:
    """Replaces what lies between the page's two marks."""
    marked = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)
    PAGE.write_text(marked.sub(lambda _: f"\n{text}\n\n", PAGE.read_text()))


def benchmark(programs: Programs, arguments: argparse.Namespace) -> None:
    programs.compile()
    instruction_sets = arguments.simd or programs.instruction_sets()
    simd, parts = instruction_sets[0], arguments.parts or PARTS
    results = measure_cases(programs, arguments, instruction_sets)
    qualities = quality.measure(programs, simd) if "quality" in parts else {}
    figures = budgets.measure(programs, simd) if "budgets" in parts else {}
    costs = calls.measure(programs) if "calls" in parts else {}
    vector_sets = [name for name in instruction_sets if name != "scalar"] or instruction_sets
    effect_costs = effects.measure(programs, vector_sets) if "effects" in parts else {}
    drop_in_costs = drop_in.measure(programs, arguments.seconds) if "drop-in" in parts else {}
    text = "\n\n".join(filter(None, [
        report.setting(results), report.headlines(results, instruction_sets),
        report.drop_in_costs(drop_in_costs),
        report.qualities(qualities), report.budgets(figures | budgets.derive(results, simd)),
        report.effect_costs(effect_costs, vector_sets),
        report.call_costs(costs), report.every_case(results, instruction_sets)]))
    print(text)
    if arguments.publish:
        publish(text)
    if results:
        folder = PAGE.parent if arguments.publish else programs.build
        path = arguments.chart or folder / "performance.png"
        chart.draw(results, path)
        print(f"The chart is in {path}", file=sys.stderr)


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="pinna-bench-") as folder:
        programs = Programs(arguments.build.resolve(), arguments.openal, Path(folder))
        try:
            benchmark(programs, arguments)
        except BenchError as error:
            sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
