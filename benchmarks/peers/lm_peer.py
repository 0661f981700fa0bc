"""Our Levenberg-Marquardt in JAX, on a share of the models of `bench_convergence --for-peers`."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.linalg import cho_factor, cho_solve
from workload import Array, announce_start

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
    """The models side by side under vmap, or one after the other under map."""

    def __init__(self, path: str, device: str, form: str, share: int, shares: int) -> None:
        self.case = json.loads(Path(path).read_text())
        layers = self.case["settings"]["layers"]
        step = make_step(layers, *np.array(self.case["nodes"]))

        def advance(state: State, steps: jax.Array) -> Any:  # noqa: ANN401
            def one(own: State) -> Any:  # noqa: ANN401
                return jax.lax.fori_loop(0, steps, lambda _, s: step(s), own)

            return jax.vmap(one)(state) if form == "vmap" else jax.lax.map(one, state)

        self.compiled = jax.jit(advance)
        self.outputs = jax.jit(jax.vmap(lambda p, xs: output(layers, p, xs), (0, None)))
        own = np.array_split(np.array(self.case["parameters"]), shares)[share]
        self.first = self.state = jax.device_put((own, np.zeros(len(own))), jax.devices(device)[0])

    def advance(self, steps: int) -> list[float]:
        self.state = jax.block_until_ready(self.compiled(self.state, steps))
        return []

    def restart(self) -> list[float]:
        self.state = self.first
        return []

    def losses(self) -> list[float]:
        xs, values = np.array(self.case["nodes"])
        return list(np.mean((np.asarray(self.outputs(self.state[0], xs)) - values) ** 2, axis=1))

    def errors(self) -> list[float]:
        """Relative L2 errors, by Gauss-Legendre quadrature."""
        xs, weights = np.polynomial.legendre.leggauss(300)
        exact = np.sin(2 * np.pi * xs) * np.exp(xs)
        found = np.asarray(self.outputs(self.state[0], xs))
        residuals = self.case["value_centre"] + self.case["value_scale"] * found - exact
        return list(np.sqrt(residuals**2 @ weights / (exact**2 @ weights)))


def serve() -> None:
    """The first line of input makes the population, and each later one calls a method of it."""
    announce_start()
    population = Population(**json.loads(sys.stdin.readline()))
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(getattr(population, request.pop("call"))(**request)), flush=True)


if __name__ == "__main__":
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax.config.update("jax_enable_x64", True)
    serve()
