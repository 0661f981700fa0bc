"""Our Burgers solver beside ETDRK4 in NumPy and in exponax, all to 1e-10 on a reference table.

The peers get every advantage: the smallest grid and longest step that pass, found beforehand; no
dealiasing; no error estimate; and for the paper's problem our solution at t = 0.01 to start from.
"""

import io
import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass

import exponax
import jax
import numpy as np
import scipy.fft
from programs import ROOT, find_program
from workload import Array

INTERVAL = 0.01  # every time in the tables is a multiple of this


@dataclass
class Problem:
    name: str
    mu: float
    nu: float
    initial: str
    start: float
    points: int
    steps_per_interval: int

    @property
    def dt(self) -> float:
        return INTERVAL / self.steps_per_interval

    @property
    def intervals(self) -> int:
        return round((1 - self.start) / INTERVAL)


PROBLEMS = [
    Problem("basdevant", 1, 0.01 / np.pi, "-sin(pi*x)", 0, 1536, 72),
    Problem("paper", -1, 1e-3, "sin(pi*x/2)", INTERVAL, 5120, 142),
]

# From the first modes, a solver gives the modes after each interval.
Solver = Callable[[Array], Array]


def first_modes(problem: Problem) -> Array:
    xs = np.linspace(-1, 1, problem.points, endpoint=False)
    options = [f"--mu={problem.mu}", f"--nu={problem.nu}", f"--initial={problem.initial}"]
    table = subprocess.check_output(
        [find_program("approxgap"), "burgers", *options, "--tolerance=1e-11", "--at=/dev/stdin"],
        input="".join(f"{x},{problem.start}\n" for x in xs),
        stderr=subprocess.DEVNULL,
        text=True,
    )
    return np.fft.rfft(np.loadtxt(io.StringIO(table), delimiter=",", skiprows=1)[:, 2])


def numpy_solver(problem: Problem) -> Solver:
    wavenumbers = np.pi * np.arange(problem.points // 2 + 1)
    z = -problem.nu * wavenumbers**2 * problem.dt
    decay, half_decay = np.exp(z), np.exp(z / 2)
    # The weights are means over a circle around z, where the formulas do not cancel.
    w = z[:, None] + np.exp(1j * np.pi * (np.arange(32) + 0.5) / 32)
    derivative = -0.5j * problem.mu * wavenumbers * problem.dt
    half, first, middle, last = (
        derivative * values.mean(axis=1).real
        for values in (
            (np.exp(w / 2) - 1) / w,
            (np.exp(w) * (4 - 3 * w + w**2) - 4 - w) / w**3,
            2 * (np.exp(w) * (w - 2) + 2 + w) / w**3,
            (np.exp(w) * (4 - w) - 4 - 3 * w - w**2) / w**3,
        )
    )

    def square(modes: Array) -> Array:
        return np.asarray(scipy.fft.rfft(scipy.fft.irfft(modes) ** 2))

    def solve(u: Array) -> Array:
        history = []
        for _ in range(problem.intervals):
            for _ in range(problem.steps_per_interval):
                at_start, decayed = square(u), half_decay * u
                a = decayed + half * at_start
                at_a = square(a)
                at_b = square(decayed + half * at_a)
                at_c = square(half_decay * a + half * (2 * at_b - at_start))
                u = decay * u + first * at_start + middle * (at_a + at_b) + last * at_c
            history.append(u)
        return np.array(history)

    return solve


def exponax_solver(problem: Problem) -> Solver:
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_enable_x64", True)
    stepper = exponax.stepper.Burgers(
        1,
        2.0,
        problem.points,
        problem.dt,
        diffusivity=problem.nu,
        convection_scale=problem.mu,
        single_channel=True,
        conservative=True,
        order=4,
        dealiasing_fraction=1,
        num_circle_points=32,
    )
    interval = exponax.repeat(stepper.step_fourier, problem.steps_per_interval)
    rollout = jax.jit(exponax.rollout(interval, problem.intervals))
    return lambda modes: np.asarray(rollout(modes[None]))[:, 0]


def largest_error(problem: Problem, history: Array) -> float:
    table = ROOT / f"data/reference/burgers_{problem.name}.csv"
    x, t, u = np.loadtxt(table, delimiter=",", skiprows=1).T
    modes = history[np.rint((t - problem.start) / INTERVAL).astype(int)]
    phases = np.exp(1j * np.pi * np.outer(x + 1, np.arange(modes.shape[1])))
    values = (2 * (modes * phases).sum(axis=1) - modes[:, 0]).real / problem.points
    return float(np.max(np.abs(values - u)))


def time_peer(problem: Problem, solve: Solver) -> tuple[float, float]:
    """The fastest of three warm solves, and the error."""
    modes = first_modes(problem)
    error = largest_error(problem, np.vstack([modes, solve(modes)]))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        solve(modes)
        times.append(time.perf_counter() - start)
    return min(times), error


def time_ours(problem: Problem) -> float:
    options = [f"--benchmark_filter={problem.name}", "--benchmark_repetitions=3"]
    output = subprocess.check_output(
        [find_program("bench_solver"), *options, "--benchmark_format=json"]
    )
    runs = [run for run in json.loads(output)["benchmarks"] if run["run_type"] == "iteration"]
    return float(min(run["real_time"] for run in runs)) / 1000


def compare_solvers() -> None:
    print("| problem | ours | NumPy | exponax | ratio |\n|---|---|---|---|---|")
    for problem in PROBLEMS:
        ours = time_ours(problem)
        peers = [time_peer(problem, make(problem)) for make in (numpy_solver, exponax_solver)]
        if not all(error <= 1e-10 for _, error in peers):
            raise SystemExit(f"{problem.name}: a peer missed 1e-10: {peers}")
        cells = " | ".join(f"{seconds:.2f} s ({error:.0e})" for seconds, error in peers)
        print(f"| {problem.name} | {ours:.2f} s | {cells} | {min(peers)[0] / ours:.1f}x |")
