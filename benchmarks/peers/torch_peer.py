"""The PyTorch peer: stacked models, a compiled step, and on a GPU a CUDA graph of many steps."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from workload import STEPS_PER_GRAPH, Array, Variant, Workload, serve

ACTIVATIONS = {"sigmoid": torch.sigmoid, "relu": torch.relu, "tanh": torch.tanh}


class Population:
    """All state lives in tensors that a step changes in place, so that a graph can replay it."""

    def __init__(self, work: Workload, form: str, device: str) -> None:
        self.work, self.form = work, form
        self.initial = [torch.tensor(p, device=device) for p in work.parameters]
        self.parameters = [p.clone() for p in self.initial]
        self.first = [torch.zeros_like(p) for p in self.initial]
        self.second = [torch.zeros_like(p) for p in self.initial]
        self.nodes = torch.tensor(work.nodes, device=device)
        self.first_nodes = torch.tensor(work.first_nodes, device=device).long()
        self.window = torch.arange(work.batch, device=device)
        self.losses = torch.zeros(work.steps, work.seeds, dtype=self.nodes.dtype, device=device)
        self.count = torch.zeros(1, dtype=torch.long, device=device)

    def reset(self) -> None:
        for parameter, initial in zip(self.parameters, self.initial, strict=True):
            parameter.copy_(initial)
        for tensor in [*self.first, *self.second, self.count]:
            tensor.zero_()

    def loss(
        self, parameters: list[torch.Tensor], batch: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        units = batch[:, :-1]
        for index in range(0, len(parameters), 2):
            weight, bias = parameters[index : index + 2]
            if index > 0:
                units = ACTIVATIONS[self.work.settings["activation"]](units)
            if self.form == "matmul":
                units = torch.bmm(weight, units) + bias[:, :, None]
            else:
                units = (weight[..., None] * units[:, None]).sum(2) + bias[:, :, None]
        losses = ((units[:, 0] - batch[:, -1]) ** 2).mean(1)
        return losses.sum(), losses

    def step(self) -> None:
        settings = self.work.settings
        if self.work.is_full_batch:
            batch = self.nodes.expand(self.work.seeds, -1, -1)
        else:
            indices = self.first_nodes[self.count][0][:, None] + self.window
            batch = self.nodes[:, indices].transpose(0, 1)
        gradient, losses = torch.func.grad(self.loss, has_aux=True)(self.parameters, batch)
        self.losses.index_put_((self.count,), losses[None])
        self.count.add_(1)
        t = self.count[0].to(self.nodes.dtype)
        for p, m, v, g in zip(self.parameters, self.first, self.second, gradient, strict=True):
            if settings["optimizer"] == "sgd":
                p.sub_(settings["learning_rate"] * g)
                continue
            beta1, beta2 = settings["beta1"], settings["beta2"]
            m.mul_(beta1).add_((1 - beta1) * g)
            v.mul_(beta2).add_((1 - beta2) * g * g)
            rate = settings["learning_rate"] / (1 - beta1**t)
            p.sub_(rate * m / (v.sqrt() * (1 - beta2**t) ** -0.5 + settings["eps"]))


def make_run(work: Workload, form: str, device: str, precision: str) -> Callable[[], Array]:
    population = Population(work, form, device)
    step = torch.compile(population.step, fullgraph=True, dynamic=False)
    graphs: list[torch.cuda.CUDAGraph] = []

    def capture() -> None:
        step()
        graphs.append(torch.cuda.CUDAGraph())
        with torch.cuda.graph(graphs[0]):
            for _ in range(STEPS_PER_GRAPH):
                step()

    def run() -> Array:
        torch.set_float32_matmul_precision(precision)
        if device == "cuda" and not graphs:
            capture()
        population.reset()
        replays = work.steps // STEPS_PER_GRAPH if graphs else 0
        for _ in range(replays):
            graphs[0].replay()
        for _ in range(work.steps - replays * STEPS_PER_GRAPH):
            step()
        return np.array(population.losses[: len(work.our_losses)].cpu().numpy())

    return run


def variants(work: Workload, device: str) -> Iterator[Variant]:
    torch.compiler.reset()
    for form in work.forms(device):
        yield Variant(form, make_run(work, form, device, "highest"))
    if device == "cuda" and work.dtype == np.float32:
        yield Variant("matmul, TF32", make_run(work, "matmul", device, "high"), is_tf32=True)


if __name__ == "__main__":
    serve(variants)
