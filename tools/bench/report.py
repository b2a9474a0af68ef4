"""The benchmark's results as Markdown."""
import platform
import re
from pathlib import Path

import calls
import drop_in
import effects
from budgets import BUDGETS
from mixing import CASES, FAUDIO, OPENAL, Result
from quality import Quality

Results = dict[tuple[str, int], Result]
LABELS = {"avx512": "AVX-512", "avx2": "AVX2", "sse2": "SSE2", "neon": "NEON", "scalar": "scalar",
          OPENAL: "OpenAL Soft", FAUDIO: "FAudio"}


def table(title: str, heads: list[str], rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in [heads, ["---"] * len(heads), *rows]]
    return "\n".join([f"### {title}", "", *lines]) if rows else ""


def setting(results: Results) -> str:
    cpu = Path("/proc/cpuinfo").read_text()
    facts = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)$", cpu, re.MULTILINE))
    name = facts.get("model name", platform.machine())
    if "cpu family" in facts:
        name += f" (family {facts['cpu family']}, model {facts['model']})"
    peers = sorted({name for result in results.values() for key, name in result.names.items()
                    if key in (OPENAL, FAUDIO)}, reverse=True)
    return f"CPU: {name}." + (f" Peers: {', '.join(peers)}." if peers else "")


def cost(result: Result, key: str) -> str:
    if key not in result.best:
        return ""
    beside = key not in (OPENAL, FAUDIO) and OPENAL in result.best
    ratio = f" ({result.best[OPENAL] / result.best[key]:.1f}×)" if beside else ""
    return f"{result.best[key]:#.3g}".rstrip(".") + ratio


def headlines(results: Results, instruction_sets: list[str]) -> str:
    rows = []
    for (name, voices), result in results.items():
        case = CASES[name]
        if not case.is_featured(voices) or OPENAL not in result.best:
            continue
        targets = {instruction_sets[0]: case.targets.get(voices)}
        if "avx2" in result.best and voices == case.headline and case.avx2_target:
            targets.setdefault("avx2", case.avx2_target)
        for simd, target in targets.items():
            ratio = result.best[OPENAL] / result.best[simd]
            verdict = f"{target:g}×, {'met' if ratio >= target else 'missed'}" if target else ""
            rows.append([case.title, f"{voices:,}", LABELS[simd], f"{result.best[simd]:.2f}",
                         f"{result.best[OPENAL]:.2f}", f"**{ratio:.1f}×**", verdict])
    return table("Beside OpenAL Soft", ["case", "voices", "kernels", "Pinna, ns", "OpenAL Soft, ns",
                                        "as fast", "target"], rows)


def drop_in_costs(costs: drop_in.Costs) -> str:
    rows = []
    for name, (library, daemon, peer) in costs.items():
        ratio = peer / (library + daemon)
        rows.append([CASES[name].title, f"{library:.2f}", f"{daemon:.2f}", f"{peer:.2f}",
                     f"**{ratio:.1f}×**",
                     f"{drop_in.TARGET}×, {'met' if ratio >= drop_in.TARGET else 'missed'}"])
    return table(f"The OpenAL program on Pinna's OpenAL library, with {drop_in.VOICES:,} voices", [
        "case", "library, ns", "daemon, ns", "OpenAL Soft, ns", "as fast", "target"], rows)


def every_case(results: Results, instruction_sets: list[str]) -> str:
    keys = [*instruction_sets, OPENAL, FAUDIO]
    rows = [[CASES[name].title, f"{voices:,}", *(cost(result, key) for key in keys)]
            for (name, voices), result in results.items()]
    return table("Every case, in ns per voice per frame",
                 ["case", "voices", *(LABELS[key] for key in keys)], rows)


def qualities(measured: dict[str, Quality]) -> str:
    rows = [[name, f"{quality.noise_1k:.0f} dB", f"{quality.noise_10k:.0f} dB",
             f"{round(quality.aliases)} dB", f"{quality.flatness:.2f} dB"]
            for name, quality in measured.items()]
    return table("Resampling quality, worst of each", [
        "resampler", "THD+N, 1 kHz", "THD+N, 10 kHz", "aliases", "flat to 15 kHz within"], rows)


def budgets(figures: dict[str, float]) -> str:
    def amount(value: float) -> str:
        return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"

    rows = [[title, amount(figures[name]) + unit,
             f"{round(limit, 3):,g}{unit}, {'met' if figures[name] <= limit else 'missed'}"]
            for name, (title, limit, unit) in BUDGETS.items() if name in figures]
    return table("Other figures", ["what", "measured", "limit"], rows)


def call_costs(costs: calls.Costs) -> str:
    rows = [[title, f"{few:.1f}", f"{many:.1f}",
             f"{many / few:.1f}×, {'met' if many <= calls.LIMIT * few else 'missed'}"]
            for title, (few, many) in costs.items()]
    return table("The cost of a call, in µs", [
        "call", f"among {calls.FEW:,}", f"among {calls.MANY:,}", f"at most {calls.LIMIT}×"], rows)


def effect_costs(costs: effects.Costs, instruction_sets: list[str]) -> str:
    rows = []
    for case in effects.CASES if costs else []:
        measured = costs[case.title]
        own, peer = measured[instruction_sets[0]], measured.get(effects.FFMPEG)
        rows.append([
            case.title, *(f"{measured[simd]:.1f}" for simd in instruction_sets),
            f"`{case.peer.partition('=')[0]}` {peer:.1f}" if peer else "",
            f"**{peer / own:.1f}×**" if peer else "",
            f"{case.limit:.0f}, {'met' if own <= case.limit else 'missed'}" if case.limit else ""])
    return table("Effects on a stereo bus, in ns per frame",
                 ["effect", *(LABELS[simd] for simd in instruction_sets), "ffmpeg", "as fast",
                  "limit"], rows)
