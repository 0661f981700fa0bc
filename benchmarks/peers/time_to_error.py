"""The time that our Levenberg-Marquardt and the same in JAX take to reach a given error."""

import json
import math
import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from programs import run_benchmark, start_peers

GOALS = ["1e-3", "1e-6", "1e-9"]
MOST_STEPS = 3000
TRIAL_STEPS = 10
LOSS_TOLERANCE = 1e-6


class Team:
    """Processes that share the models: one on all cores, or one pinned to each."""

    def __init__(self, path: str, device: str, form: str, cores: Sequence[int | None]) -> None:
        self.name = f"{form} in {len(cores)} process(es)"
        self.peers = start_peers(("lm", core) for core in cores)
        for share, peer in enumerate(self.peers):
            peer.send(
                {"path": path, "device": device, "form": form, "share": share, "shares": len(cores)}
            )
        self.call("restart")  # waits until the populations are made
        self.compile_seconds = self.seconds_for(0)

    def call(self, method: str, **arguments: int) -> list[float]:
        for peer in self.peers:
            peer.send({"call": method, **arguments})
        return [value for peer in self.peers for value in peer.receive()]

    def seconds_for(self, steps: int) -> float:
        start = time.perf_counter()
        self.call("advance", steps=steps)
        return time.perf_counter() - start

    def median_error(self) -> float:
        errors = sorted(self.call("errors"))
        return errors[len(errors) // 2]


def fastest_team(path: str, device: str) -> Team:
    """Each form takes some steps, and must reach our loss on the way."""
    our_losses = json.loads(Path(path).read_text())["losses"][0]
    layouts: list[Sequence[int | None]] = [[None]]
    if device == "cpu":
        layouts.append(sorted(os.sched_getaffinity(0)))
    seconds = {}
    for cores in layouts:
        for form in ("vmap", "map"):
            team = Team(path, device, form, cores)
            team.seconds_for(len(our_losses) - 1)
            if not abs(team.call("losses")[0] / our_losses[-1] - 1) <= LOSS_TOLERANCE:
                raise SystemExit(f"{team.name}: the peer's loss differs from ours")
            seconds[team] = team.seconds_for(TRIAL_STEPS)
            print(f"{team.name}: {seconds[team] / TRIAL_STEPS * 1e3:.1f} ms a step", flush=True)
            team.call("restart")
    return min(seconds, key=lambda team: seconds[team])


def compare_lm(device: str) -> None:
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        ours = run_benchmark("bench_convergence", device, f"--for-peers={file.name}")
        team = fastest_team(file.name, device)
    print(f"\n{ours['name']}. JAX: {team.name}, compiled in {team.compile_seconds:.1f} s.\n")
    print("| error | our steps | ours (s) | JAX's steps | JAX (s) | ratio |\n" + "|---" * 6 + "|")
    seconds, steps = 0.0, 0
    for goal in GOALS:
        while not team.median_error() <= float(goal) and math.isfinite(seconds):
            more = 1 + steps // 10
            seconds += team.seconds_for(more) if steps <= MOST_STEPS else math.inf
            steps += more
        own = ours[f"seconds_to_{goal}"]
        cells = [goal, f"{ours[f'steps_to_{goal}']:.0f}", f"{own:.2f}", steps, f"{seconds:.2f}"]
        print("|", " | ".join(map(str, cells)), f"| {seconds / own:.1f}x |", flush=True)
