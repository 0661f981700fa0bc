"""The JAX peer: vmap over models, and the whole loop in one jitted scan."""

import os
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from workload import Array, Variant, Workload, serve

ACTIVATIONS = {"sigmoid": jax.nn.sigmoid, "relu": jax.nn.relu, "tanh": jnp.tanh}

Tree = list[jax.Array]


def make_loss(work: Workload, form: str, precision: str) -> Callable[..., Any]:
    activate = ACTIVATIONS[work.settings["activation"]]

    def loss(parameters: Tree, batch: jax.Array) -> jax.Array:
        units = batch[:-1].T if form == "usual" else batch[:-1]
        for index in range(0, len(parameters), 2):
            weight, bias = parameters[index : index + 2]
            if index > 0:
                units = activate(units)
            if form == "usual":
                units = jnp.matmul(units, weight.T, precision=precision) + bias
            elif form == "matmul":
                units = jnp.matmul(weight, units, precision=precision) + bias[:, None]
            else:
                units = jnp.sum(weight[:, :, None] * units[None], axis=1) + bias[:, None]
        return jnp.mean((units.ravel() - batch[-1]) ** 2)

    return loss


def update(settings: dict[str, Any], state: list[Tree], gradient: Tree, t: jax.Array) -> list[Tree]:
    rate = settings["learning_rate"]
    if settings["optimizer"] == "sgd":
        return [[p - rate * g for p, g in zip(state[0], gradient, strict=True)]]
    beta1, beta2, eps = settings["beta1"], settings["beta2"], settings["eps"]
    first = [beta1 * m + (1 - beta1) * g for m, g in zip(state[1], gradient, strict=True)]
    second = [beta2 * v + (1 - beta2) * g * g for v, g in zip(state[2], gradient, strict=True)]
    step, gain = rate / (1 - beta1**t), (1 - beta2**t) ** -0.5
    moved = [
        p - step * m / (jnp.sqrt(v) * gain + eps)
        for p, m, v in zip(state[0], first, second, strict=True)
    ]
    return [moved, first, second]


def make_training(work: Workload, form: str, precision: str, unroll: int = 1) -> Callable[..., Any]:
    loss = make_loss(work, form, precision)

    def train(parameters: Tree, nodes: jax.Array, first_nodes: jax.Array) -> Any:  # noqa: ANN401
        def model_gradient(own: Tree, first: jax.Array) -> Any:  # noqa: ANN401
            if work.is_full_batch:
                return jax.value_and_grad(loss)(own, nodes)
            if form == "usual":
                batch = nodes[:, first + jnp.arange(work.batch)]
            else:
                batch = jax.lax.dynamic_slice_in_dim(nodes, first, work.batch, axis=1)
            return jax.value_and_grad(loss)(own, batch)

        def step(state: list[Tree], inputs: Tree) -> tuple[list[Tree], jax.Array]:
            losses, gradient = jax.vmap(model_gradient)(state[0], inputs[0])
            return update(work.settings, state, gradient, inputs[1]), losses

        zeros = [jnp.zeros_like(p) for p in parameters]
        start = [parameters] if work.settings["optimizer"] == "sgd" else [parameters, zeros, zeros]
        counts = jnp.arange(1, work.steps + 1, dtype=nodes.dtype)
        return jax.lax.scan(step, start, [first_nodes, counts], unroll=unroll)

    return train


def make_run(work: Workload, train: Callable[..., Any], devices: list[Any]) -> Callable[[], Array]:
    """Each device takes a contiguous share of the models; dispatch is asynchronous."""
    compiled = jax.jit(train)
    shares = [
        jax.device_put(
            ([p[seeds] for p in work.parameters], work.nodes, work.first_nodes[:, seeds]), device
        )
        for seeds, device in zip(
            np.array_split(np.arange(work.seeds), len(devices)), devices, strict=True
        )
    ]

    def run() -> Array:
        results = jax.block_until_ready([compiled(*share) for share in shares])
        return np.hstack([losses[: len(work.our_losses)] for _, losses in results])

    return run


def variants(work: Workload, device: str) -> Iterator[Variant]:
    jax.config.update("jax_enable_x64", work.dtype == np.float64)
    devices = jax.devices(device)
    # As most scripts are: a row for each sample, batches by index, and one device.
    yield Variant("usual", make_run(work, make_training(work, "usual", "highest"), devices[:1]))
    for form in work.forms(device):
        train = make_training(work, form, "highest")
        yield Variant(form, make_run(work, train, devices[:1]))
        # On a GPU, several steps then make one CUDA graph.
        if device == "cuda":
            unrolled = make_training(work, form, "highest", unroll=4)
            yield Variant(f"{form}, unrolled", make_run(work, unrolled, devices[:1]))
        # XLA spreads small operations over cores poorly; one device for each core does better.
        if device == "cpu" and 1 < len(devices) <= work.seeds:
            yield Variant(f"{form}, sharded", make_run(work, train, devices))
    if device == "cuda" and work.dtype == np.float32:
        train = make_training(work, "matmul", "tensorfloat32")
        yield Variant("matmul, TF32", make_run(work, train, devices[:1]), is_tf32=True)


if __name__ == "__main__":
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax.config.update("jax_num_cpu_devices", len(os.sched_getaffinity(0)))
    serve(variants)
