"""The suites of training cases, and the speed-up that each case aims at."""

from collections.abc import Callable
from typing import Any

SHAPES = [(2, 1), (4, 2), (4, 8), (8, 2), (8, 8), (16, 2), (32, 2), (64, 2), (128, 2), (256, 2)]
SIGMOID_SGD = "activation=sigmoid/optimizer=sgd"
RELU_ADAM = "activation=relu/optimizer=adam"
CROSSED = ["activation=sigmoid/optimizer=adam", "activation=relu/optimizer=sgd"]


def product(device: str, shapes: list[tuple[int, int]], methods: list[str]) -> list[str]:
    return [
        f"width={width}/depth={depth}/{method}/seeds={seeds}"
        for width, depth in shapes
        for seeds in ([32, 1024] if device == "cuda" else [64])
        for method in methods
    ]


def cliffs(device: str) -> list[str]:
    many = f"seeds={32 if device == 'cuda' else 64}"
    rests = [f"batch=1/{many}", f"batch=32/{many}", "batch=full/dx=0.00448/seeds=4", "seeds=1"]
    return [
        *(f"width={width}/{SIGMOID_SGD}/{many}" for width in (3, 7, 20, 48, 100)),
        *(f"width={width}/{SIGMOID_SGD}/{rest}" for width in (4, 64) for rest in rests),
    ]


SUITES: dict[str, Callable[[str], list[str]]] = {
    "quick": lambda device: product(device, [(4, 2), (16, 2), (64, 2)], [SIGMOID_SGD]),
    "fp32": lambda device: product(device, SHAPES, [SIGMOID_SGD, RELU_ADAM]),
    "crossed": lambda device: product(device, SHAPES, CROSSED),
    "fp64": lambda device: product(
        device, SHAPES, [f"{method}/precision=fp64" for method in (SIGMOID_SGD, RELU_ADAM)]
    ),
    "cliffs": cliffs,
}


def goal_of(case: str, settings: dict[str, Any], device: str) -> float:
    if "batch=" in case or case.endswith("seeds=1"):
        return 1
    limits = [(8, 20), (64, 5)] if device == "cuda" else [(16, 10)]
    beyond = 2 if device == "cuda" else 3
    goal = next((ratio for width, ratio in limits if settings["width"] <= width), beyond)
    return goal if settings["precision"] == "fp32" else max(goal / 2, 1.5)
