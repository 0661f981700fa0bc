"""Times our training beside JAX and PyTorch, one after the other, and prints a Markdown table."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from cases import SUITES, goal_of
from paper_sweep import compare_paper_sweep
from programs import Peer, run_ours
from time_to_error import compare_lm

# A peer must reach our losses this closely, from the same weights and batches.
LOSS_TOLERANCE = {"fp32": 2e-3, "fp64": 1e-9}


def compare(case: str, device: str, peers: list[Peer]) -> dict[str, Any]:
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        ours = run_ours(case, device, f"--for-peers={file.name}")
        settings = json.loads(Path(file.name).read_text())["settings"]
        seconds = ours["fastest_step"]
        # Enough steps for a peer ten times slower than us to take 0.2 s.
        request = {"path": file.name, "device": device, "steps": min(2000, int(0.02 / seconds))}
        results = [result for peer in peers for result in peer.time(request)]
    for result in results:
        if not (result["is_tf32"] or result["loss_gap"] <= LOSS_TOLERANCE[settings["precision"]]):
            raise SystemExit(f"{case}: a peer's loss differs from ours: {result}")
    return {
        "case": case,
        "step_seconds": seconds,
        "gflops": ours["GFLOPS"],
        "precision": settings["precision"],
        "goal": goal_of(case, settings, device),
        "peers": results,
    }


def fastest(results: list[dict[str, Any]], **wanted: object) -> dict[str, Any] | None:
    matching = [r for r in results if all(r[key] == value for key, value in wanted.items())]
    return min(matching, key=lambda r: r["step_seconds"], default=None)


def describe(result: dict[str, Any] | None) -> str:
    if result is None:
        return ""
    microseconds = result["step_seconds"] * 1e6
    return f"{microseconds:.1f} ({result['variant']}; {result['compile_seconds']:.1f} s)"


def table_row(row: dict[str, Any], peers: list[Peer], peak: float) -> list[str]:
    best = fastest(row["peers"], is_tf32=False)
    assert best is not None
    usual = fastest(row["peers"], variant="usual")
    ratio = best["step_seconds"] / row["step_seconds"]
    return [
        row["case"],
        f"{row['step_seconds'] * 1e6:.1f}",
        f"{row['gflops'] / peak:.0%}",
        *(describe(fastest(row["peers"], peer=peer.name, is_tf32=False)) for peer in peers),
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
    peers = [Peer(name) for name in arguments.peers]
    headings = ["case", "ours", "of peak", *arguments.peers, "ratio", "goal", "usual JAX", "TF32"]
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    rows = []
    for case in cases:
        rows.append(row := compare(case, device, peers))
        print("|", " | ".join(table_row(row, peers, peaks[row["precision"]])), "|", flush=True)
        if arguments.json:
            arguments.json.write_text(json.dumps({"peak_gflops": peaks, "cases": rows}, indent=1))


if __name__ == "__main__":
    main()
