"""The paper's whole sweep, cold, from the start of the command to its results.

We solve the equation, train, measure and report. A peer only starts, compiles and trains, in its
fastest form, on as many nodes; so the comparison leans its way.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from programs import ROOT, find_program, run_ours, start_peers

STEPS = 20000
SHAPES = sorted({(2**k, 2) for k in range(1, 9)} | {(4, depth) for depth in range(1, 9)})


def time_ours(device: str, folder: Path) -> float:
    study = ROOT / "data/studies/paper_sweep.toml"
    command = [find_program("approxgap"), "run", str(study), "--device", device]
    start = time.perf_counter()
    subprocess.run(
        [*command, "--out", str(folder / "results")],
        env={**os.environ, "XDG_CACHE_HOME": str(folder)},
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return time.perf_counter() - start


def time_peer(name: str, device: str, workloads: list[Path]) -> float:
    # On the CPU these forms win at every shape. On a GPU, JAX's broadcasts need no autotuning.
    cpu_form = "matmul, sharded" if name == "jax" and len(os.sched_getaffinity(0)) > 1 else "matmul"
    start = time.perf_counter()
    [peer] = start_peers([(name, None)])
    for path, (width, _) in zip(workloads, SHAPES, strict=True):
        gpu_form = "broadcast" if width <= (32 if name == "jax" else 4) else "matmul"
        form = cpu_form if device == "cpu" else gpu_form
        peer.ask({"path": str(path), "device": device, "steps": STEPS, "only": form})
    return time.perf_counter() - start


def compare_paper_sweep(device: str, peers: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(folder / "inductor")
        workloads = [folder / f"{width}x{depth}.json" for width, depth in SHAPES]
        for path, (width, depth) in zip(workloads, SHAPES, strict=True):
            case = f"width={width}/depth={depth}/optimizer=sgd/dx=0.00448/seeds=32"
            run_ours(case, device, f"--for-peers={path}")
        ours = time_ours(device, folder)
        print(f"ours: {ours:.1f} s", flush=True)
        for peer in peers:
            theirs = time_peer(peer, device, workloads)
            print(f"{peer}: {theirs:.1f} s, {theirs / ours:.1f}x", flush=True)
