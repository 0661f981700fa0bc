"""Times our training beside JAX and PyTorch, one after the other, and prints a Markdown table."""

import argparse
import json
import tempfile
from itertools import chain
from pathlib import Path
from typing import Any

from cases import SUITES, goal_of
from paper_sweep import compare_paper_sweep
from programs import Peer, run_ours, start_peers
from time_to_error import compare_lm
from workload import STEPS_PER_GRAPH

# A peer must reach our losses this closely, from the same weights and batches.
LOSS_TOLERANCE = {"fp32": 2e-3, "fp64": 1e-9}

# For each variant. A GPU's times vary far less.
TIMING_SECONDS = {"cpu": 1.0, "cuda": 0.1}


def time_ours(case: str, device: str, path: Path) -> dict[str, Any]:
    ours = run_ours(case, device, f"--for-peers={path}")
    settings = json.loads(path.read_text())["settings"]
    return {
        "case": case,
        "kernel": ours["label"],
        "step_seconds": ours["fastest_step"],
        "gflops": ours["GFLOPS"],
        "precision": settings["precision"],
        "goal": goal_of(case, settings, device),
    }


def compare(cases: list[str], device: str, teams: list[list[Peer]]) -> list[dict[str, Any]]:
    """The teams compile side by side, each for one case. Whatever is timed runs alone."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{index}.json" for index in range(len(cases))]
        rows = [time_ours(case, device, path) for case, path in zip(cases, paths, strict=True)]
        for row, path, team in zip(rows, paths, teams, strict=False):
            # Enough for a peer ten times slower than us to take 0.2 s, and whole CUDA graphs.
            steps = min(2000, int(0.02 / row["step_seconds"])) // STEPS_PER_GRAPH * STEPS_PER_GRAPH
            for peer in team:
                peer.send({"path": str(path), "device": device, "steps": steps})
        for peer in chain(*teams[: len(cases)]):
            peer.receive()
    for row, team in zip(rows, teams, strict=False):
        row["peers"] = [r for peer in team for r in peer.ask({"seconds": TIMING_SECONDS[device]})]
        for result in row["peers"]:
            if not (result["is_tf32"] or result["loss_gap"] <= LOSS_TOLERANCE[row["precision"]]):
                raise SystemExit(f"{row['case']}: a peer's loss differs from ours: {result}")
    return rows


def fastest(results: list[dict[str, Any]], **wanted: object) -> dict[str, Any] | None:
    matching = [r for r in results if all(r[key] == value for key, value in wanted.items())]
    return min(matching, key=lambda r: r["step_seconds"], default=None)


def describe(result: dict[str, Any] | None) -> str:
    if result is None:
        return ""
    microseconds = result["step_seconds"] * 1e6
    return f"{microseconds:.1f} ({result['variant']}; {result['compile_seconds']:.1f} s)"


def table_row(row: dict[str, Any], peers: list[str], peak: float) -> list[str]:
    best = fastest(row["peers"], is_tf32=False)
    assert best is not None
    usual = fastest(row["peers"], variant="usual")
    ratio = best["step_seconds"] / row["step_seconds"]
    return [
        row["case"],
        f"{row['step_seconds'] * 1e6:.1f}",
        f"{row['gflops'] / peak:.0%}",
        *(describe(fastest(row["peers"], peer=peer, is_tf32=False)) for peer in peers),
        f"{ratio:.1f}x",
        f"{row['goal']:g}x {'met' if ratio >= row['goal'] else 'MISSED'}",
        f"{usual['step_seconds'] / row['step_seconds']:.1f}x" if usual else "",
        describe(fastest(row["peers"], is_tf32=True)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help='sweep keys, as "width=4/seeds=64", or a suite')
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--peers", nargs="+", choices=["jax", "torch"], default=["jax", "torch"])
    parser.add_argument("--json", type=Path, help="also write every measurement here")
    parser.add_argument("--jobs", type=int, default=1, help="cases that the peers compile at once")
    parser.epilog = f"Suites: {', '.join(SUITES)}, paper, solver, lm. The default is quick."
    arguments = parser.parse_args()
    device = arguments.device
    if arguments.cases == ["paper"]:
        compare_paper_sweep(device, arguments.peers)
        return
    if arguments.cases == ["solver"]:
        from solver_peers import compare_solvers  # it loads JAX into this process

        compare_solvers()
        return
    if arguments.cases == ["lm"]:
        compare_lm(device)
        return
    cases = [
        case
        for name in arguments.cases or ["quick"]
        for case in (SUITES[name](device) if name in SUITES else [name])
    ]

    peaks = {name: run_ours(f"peak={name}", device)["GFLOPS"] for name in LOSS_TOLERANCE}
    print(f"Measured peak: {peaks['fp32']:.0f} GFLOP/s in fp32, {peaks['fp64']:.0f} in fp64.")
    print(
        "Microseconds for a step of all models; in brackets the best form and its compile time.\n"
    )
    names, jobs = arguments.peers, arguments.jobs
    peers = start_peers((name, None) for name in names * jobs)
    teams = [peers[first : first + len(names)] for first in range(0, len(peers), len(names))]
    headings = ["case", "ours", "of peak", *names, "ratio", "goal", "usual JAX", "TF32"]
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    rows = []
    for first in range(0, len(cases), jobs):
        for row in compare(cases[first : first + jobs], device, teams):
            rows.append(row)
            print("|", " | ".join(table_row(row, names, peaks[row["precision"]])), "|", flush=True)
        if arguments.json:
            arguments.json.write_text(json.dumps({"peak_gflops": peaks, "cases": rows}, indent=1))


if __name__ == "__main__":
    main()
