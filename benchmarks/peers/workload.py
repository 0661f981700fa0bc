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

# Past this width, a product written as broadcast-and-sum is never the faster form.
WIDEST_BROADCAST = 16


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

    def forms(self) -> list[str]:
        narrow = self.settings["width"] <= WIDEST_BROADCAST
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


def time_variant(work: Workload, variant: Variant) -> dict[str, Any]:
    def timed() -> tuple[float, Array]:
        start = time.perf_counter()
        losses = variant.run()
        return time.perf_counter() - start, losses

    cold, losses = timed()
    times = [timed()[0]]
    while len(times) < 5 and sum(times) < 1:
        times.append(timed()[0])
    return {
        "variant": variant.name,
        "is_tf32": variant.is_tf32,
        "step_seconds": min(times) / work.steps,
        "compile_seconds": max(0.0, cold - min(times)),
        "loss_gap": work.loss_gap(losses),
    }


def announce_start() -> None:
    print("[]", flush=True)


def serve(variants: Callable[[Workload, str], Iterable[Variant]]) -> None:
    """Answers each request on standard input with one line of JSON: a result for each variant.

    A request with "once" runs that variant once, for the caller to time.
    """
    announce_start()
    for line in sys.stdin:
        request = json.loads(line)
        work = Workload(Path(request["path"]), request["steps"])
        every = variants(work, request["device"])
        if "once" in request:
            next(each for each in every if each.name == request["once"]).run()
            results = []
        else:
            results = [time_variant(work, each) for each in every]
        print(json.dumps(results), flush=True)
