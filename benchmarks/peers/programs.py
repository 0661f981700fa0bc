"""Runs our programs and the peers', in a checkout or in the package."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def find_program(name: str) -> str:
    for folder in (ROOT / "build", ROOT.parent.parent / "bin"):
        if (folder / name).is_file():
            return str(folder / name)
    raise SystemExit(f"{name} is not built; run make")


class Peer:
    """A framework in a process of its own, which idles while the others are timed."""

    def __init__(self, name: str, core: int | None) -> None:
        self.name = name
        script = Path(__file__).with_name(f"{name}_peer.py")
        # These would hold the peers' BLAS to kernels older than the processor.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
        pinning = [] if core is None else ["taskset", "--cpu-list", str(core)]
        self.process = subprocess.Popen(
            [*pinning, sys.executable, script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
        )

    def send(self, request: dict[str, Any]) -> None:
        print(json.dumps(request), file=self.process.stdin, flush=True)

    def receive(self) -> list[Any]:
        assert self.process.stdout
        if not (answer := self.process.stdout.readline()):
            raise SystemExit(f"the {self.name} peer failed")
        return list(json.loads(answer))

    def ask(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        self.send(request)
        return [{**result, "peer": self.name} for result in self.receive()]


def start_peers(names_and_cores: Iterable[tuple[str, int | None]]) -> list[Peer]:
    """Waits for their imports, which must not compete with whatever is timed next."""
    peers = [Peer(name, core) for name, core in names_and_cores]
    for peer in peers:
        peer.receive()
    return peers


def run_benchmark(program: str, device: str, *arguments: str) -> dict[str, Any]:
    command = [find_program(program), *arguments, f"--benchmark_filter=/{device}/"]
    output = subprocess.check_output([*command, "--benchmark_format=json"], text=True)
    result: dict[str, Any] = json.loads(output)["benchmarks"][0]
    if result.get("error_occurred"):
        raise SystemExit(f"{result['name']}: {result['error_message']}")
    return result


def run_ours(case: str, device: str, *options: str) -> dict[str, Any]:
    return run_benchmark("bench_training", device, case, *options)
