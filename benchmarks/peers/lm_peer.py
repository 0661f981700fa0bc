"""Our Levenberg-Marquardt in JAX, and the time that each takes to reach a given error."""

import json
import math
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.linalg import cho_factor, cho_solve
from programs import run_benchmark
from workload import Array

GOALS = ["1e-3", "1e-6", "1e-9"]
MOST_STEPS = 3000

# The constants of kernels/math/lm_step.hpp.
FIRST_DAMPING, MOST_DAMPING, FALL, FIRST_RISE, LARGEST_BEND = 1e-4, 1e3, 2.0, 3.0, 0.75

State = tuple[jax.Array, jax.Array]  # the parameters and the damping


def output(layers: list[int], parameters: jax.Array, x: jax.Array) -> jax.Array:
    units, start = x[..., None], 0
    for index, width in enumerate([*layers, 1]):
        size = width * (units.shape[-1] + 1)
        layer = parameters[start : start + size].reshape(width, -1)
        units = (jnp.tanh(units) if index else units) @ layer[:, :-1].T + layer[:, -1]
        start += size
    return units[..., 0]


def make_step(layers: list[int], xs: Array, values: Array) -> Callable[[State], State]:
    def residuals(parameters: jax.Array) -> jax.Array:
        return output(layers, parameters, jnp.asarray(xs)) - values

    def step(state: State) -> State:
        parameters, damping = state
        residual = residuals(parameters)
        jacobian = jax.vmap(jax.grad(lambda p, x: output(layers, p, x)), (None, 0))(parameters, xs)
        gram, gradient = jacobian.T @ jacobian, residual @ jacobian
        trace = jnp.trace(gram)

        def attempt(search: tuple[jax.Array, ...]) -> tuple[jax.Array, ...]:
            _, _, shift, rise = search
            factors = cho_factor(gram + shift * jnp.eye(len(gram)), lower=True)
            velocity = cho_solve(factors, gradient)

            def rate(p: jax.Array) -> Any:  # noqa: ANN401
                return jax.jvp(residuals, (p,), (velocity,))[1]

            bend = cho_solve(factors, jax.jvp(rate, (parameters,), (velocity,))[1] @ jacobian)
            trial = parameters - velocity - bend / 2
            gentle = 2 * jnp.linalg.norm(bend) <= LARGEST_BEND * jnp.linalg.norm(velocity)
            good = gentle & (jnp.sum(residuals(trial) ** 2) < residual @ residual)
            return good, trial, jnp.where(good, shift / FALL, shift * rise), 2 * rise

        first = jnp.where(damping == 0, FIRST_DAMPING * trace, damping)
        start: tuple[jax.Array, ...] = (jnp.array(False), parameters, first, jnp.array(FIRST_RISE))
        good, trial, damping, _ = jax.lax.while_loop(
            lambda search: ~search[0] & (search[2] < MOST_DAMPING * trace), attempt, start
        )
        return jnp.where(good, trial, parameters), damping

    return step


class Population:
    """The models side by side under vmap, or one after the other; shared among the devices."""

    def __init__(self, case: dict[str, Any], batched: bool, devices: list[Any]) -> None:
        self.name = f"{'vmap' if batched else 'map'} on {len(devices)}"
        step = make_step(case["settings"]["layers"], *np.array(case["nodes"]))

        def advance(state: State, steps: jax.Array) -> Any:  # noqa: ANN401
            def one(own: State) -> Any:  # noqa: ANN401
                return jax.lax.fori_loop(0, steps, lambda _, s: step(s), own)

            return jax.vmap(one)(state) if batched else jax.lax.map(one, state)

        self.advance = jax.jit(advance)
        shares = np.array_split(np.array(case["parameters"]), len(devices))
        self.first = [
            jax.device_put((s, np.zeros(len(s))), d) for s, d in zip(shares, devices, strict=True)
        ]
        self.states = self.first
        self.compile_seconds = self.seconds_for(0)

    def seconds_for(self, steps: int) -> float:
        start = time.perf_counter()
        # LAPACK calls make JAX dispatch synchronously, so each device gets a thread.
        with ThreadPoolExecutor(len(self.states)) as pool:
            self.states = list(
                pool.map(lambda s: jax.block_until_ready(self.advance(s, steps)), self.states)
            )
        return time.perf_counter() - start

    def parameters(self) -> Array:
        return np.vstack([state[0] for state in self.states])


def median_error(case: dict[str, Any], parameters: Array) -> float:
    xs, weights = np.polynomial.legendre.leggauss(300)
    exact = np.sin(2 * np.pi * xs) * np.exp(xs)
    found = jax.vmap(lambda p: output(case["settings"]["layers"], p, jnp.asarray(xs)))(parameters)
    residuals = case["value_centre"] + case["value_scale"] * np.asarray(found) - exact
    errors = np.sort(np.sqrt(residuals**2 @ weights / (exact**2 @ weights)))
    return float(errors[len(errors) // 2])


def fastest_population(case: dict[str, Any], device: str) -> Population:
    """Each form takes some steps, and must reach our losses on the way."""
    devices = jax.devices(device)
    ours = np.array(case["losses"])
    xs, values = np.array(case["nodes"])
    timed = []
    for count in {1, len(devices) if device == "cpu" else 1}:
        for batched in (True, False):
            population = Population(case, batched, devices[:count])
            seconds = population.seconds_for(ours.shape[1] - 1)
            found = output(case["settings"]["layers"], population.parameters()[0], xs)
            if not abs(np.mean((found - values) ** 2) / ours[0, -1] - 1) <= 1e-6:
                raise SystemExit(f"{population.name}: the peer's loss differs from ours")
            timed.append((seconds + population.seconds_for(30), population))
            population.states = population.first
    return min(timed, key=lambda each: each[0])[1]


def compare_lm(device: str) -> None:
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_num_cpu_devices", len(os.sched_getaffinity(0)))
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        ours = run_benchmark("bench_convergence", device, f"--for-peers={file.name}")
        case = json.loads(Path(file.name).read_text())
    peer = fastest_population(case, device)
    print(f"{case['seeds']} seeds. JAX: {peer.name}, compiled in {peer.compile_seconds:.1f} s.\n")
    print("| error | our steps | ours (s) | JAX's steps | JAX (s) | ratio |\n" + "|---" * 6 + "|")
    seconds, steps = 0.0, 0
    for goal in GOALS:
        while not median_error(case, peer.parameters()) <= float(goal) and math.isfinite(seconds):
            more = 1 + steps // 10
            seconds += peer.seconds_for(more) if steps <= MOST_STEPS else math.inf
            steps += more
        own = ours[f"seconds_to_{goal}"]
        cells = [goal, f"{ours[f'steps_to_{goal}']:.0f}", f"{own:.2f}", steps, f"{seconds:.2f}"]
        print("|", " | ".join(map(str, cells)), f"| {seconds / own:.1f}x |", flush=True)
