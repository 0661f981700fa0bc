"""A training case as `bench_training --for-peers` writes it, and the timing of a peer on it."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Past these widths, a product written as broadcast-and-sum is not the faster form.
WIDEST_BROADCAST = {"cpu": 16, "cuda": 32}

# Of PyTorch's CUDA graph.
STEPS_PER_GRAPH = 8


class Workload:
    """The peers' models are copies of our first two, with our batches for the first steps."""

    def __init__(self, path: Path, steps: int) -> None:
        case = json.loads(path.read_text())
        self.settings: dict[str, Any] = case["settings"]
        self.seeds: int = case["seeds"]
        self.batch: int = case["batch"]
        self.dtype = np.float32 if self.settings["precision"] == "fp32" else np.float64
        self.our_losses: Array = np.array(case["losses"]).T
        self.steps = max(steps, len(self.our_losses))
        copies = np.arange(self.seeds) % 2

        # Columns of inputs and values, continued cyclically so that a batch is one slice.
        nodes = np.array(case["nodes"], self.dtype)
        self.is_full_batch: bool = self.batch == nodes.shape[1]
        self.nodes = nodes if self.is_full_batch else np.hstack([nodes, nodes[:, : self.batch]])
        generator = np.random.default_rng(0)
        self.first_nodes = generator.integers(0, nodes.shape[1], (self.steps, self.seeds), np.int32)
        self.first_nodes[: len(self.our_losses)] = np.array(case["first_nodes"]).T[:, copies]

        # For each layer, weights as (seed, output, input) and biases as (seed, output).
        self.parameters: list[Array] = []
        rest = np.array(case["parameters"], self.dtype)[copies]
        inputs = len(nodes) - 1
        for outputs in [*self.settings["layers"], 1]:
            layer, rest = np.split(rest, [outputs * (inputs + 1)], axis=1)
            layer = layer.reshape(self.seeds, outputs, inputs + 1)
            self.parameters += [layer[:, :, :-1].copy(), layer[:, :, -1].copy()]
            inputs = outputs

    def forms(self, device: str) -> list[str]:
        narrow = self.settings["width"] <= WIDEST_BROADCAST[device]
        return ["matmul", "broadcast"] if narrow else ["matmul"]

    def loss_gap(self, losses: Array) -> float:
        """The largest relative difference from our losses, given as (step, seed)."""
        ours = self.our_losses[:, : self.seeds]
        gap = float(np.max(np.abs(losses[: len(ours), :2] / ours - 1)))
        return gap if math.isfinite(gap) else math.inf


@dataclass
class Variant:
    """One way to write a peer. `run` takes all steps from the first weights and gives losses."""

    name: str
    run: Callable[[], Array]
    is_tf32: bool = False


class CompiledVariant:
    """A variant after its first run."""

    def __init__(self, work: Workload, variant: Variant) -> None:
        self.work, self.variant = work, variant
        self.cold_seconds = self.run()

    def run(self) -> float:
        start = time.perf_counter()
        self.losses = self.variant.run()
        return time.perf_counter() - start

    def time(self, seconds: float) -> dict[str, Any]:
        times = [self.run()]
        while len(times) < 5 and sum(times) < seconds:
            times.append(self.run())
        return {
            "variant": self.variant.name,
            "is_tf32": self.variant.is_tf32,
            "step_seconds": min(times) / self.work.steps,
            "compile_seconds": max(0.0, self.cold_seconds - min(times)),
            "loss_gap": self.work.loss_gap(self.losses),
        }


def announce_start() -> None:
    print("[]", flush=True)


def serve(variants: Callable[[Workload, str], Iterable[Variant]]) -> None:
    """Answers each request on standard input with one line of JSON.

    A request with a "path" compiles and runs every variant, or the one that "only" names. One with
    "seconds" times each of those for about so long, and gives their results.
    """
    announce_start()
    compiled: list[CompiledVariant] = []
    for line in sys.stdin:
        request = json.loads(line)
        results = []
        if "path" in request:
            work = Workload(Path(request["path"]), request["steps"])
            compiled = [
                CompiledVariant(work, each)
                for each in variants(work, request["device"])
                if request.get("only", each.name) == each.name
            ]
            assert compiled, request
        else:
            results = [each.time(request["seconds"]) for each in compiled]
            compiled = []
        print(json.dumps(results), flush=True)
