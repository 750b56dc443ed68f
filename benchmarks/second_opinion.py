#!/usr/bin/env python3
"""Pretrains and bounds a 784-500-1000 model of MNIST in PyTorch, with none of the product's code.

It saves the model, so that `dbm eval` can score the same one.
"""

import argparse
import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
import torch
from inputs import digits
from safetensors.torch import save_file
from torch import Tensor, sigmoid
from torch.nn.functional import softplus

BATCH = 100
CHAINS = 100
MEAN_FIELD_SWEEPS = 60
STEPS_PER_EPOCH = 600


def draw(probabilities: Tensor) -> Tensor:
    return torch.rand_like(probabilities).lt_(probabilities)


@dataclass
class Recipe:
    """One RBM's training. The rate is before its division by up·down."""

    epochs: int
    rate: Callable[[float], float]
    decay: float
    sweeps: Callable[[float], int]
    persistent: bool = False
    gentle_steps: int = STEPS_PER_EPOCH
    deviation: float = 0.01
    biases_from_data: bool = True


def recipes(name: str) -> tuple[Recipe, Recipe]:
    """The default recipe without its centring, or the MATLAB code's for 30 epochs a layer.

    Rates and sweeps are functions of the share of the steps that is done.
    """
    if name == "uncentred":
        return (
            Recipe(10, lambda done: 0.1 * min(1, 2 - 2 * done), 0.001, lambda _: 1),
            Recipe(10, lambda done: 0.005 * min(1, 2 - 2 * done), 0.0001, lambda _: 3, True),
        )
    gentle = 5 * STEPS_PER_EPOCH
    return (
        Recipe(30, lambda _: 0.1, 0.001, lambda _: 1, False, gentle, 0.001, False),
        Recipe(
            30, lambda _: 0.1, 0.001, lambda done: 1 + int(10 * done), False, gentle, 0.01, False
        ),
    )


class Rbm:
    """An RBM whose upward and downward inputs are scaled."""

    def __init__(self, lower: int, upper: int, up: float, down: float) -> None:
        self.up, self.down = up, down
        self.weights = torch.zeros(lower, upper)
        self.lower = torch.zeros(lower)
        self.upper = torch.zeros(upper)

    def above(self, lower: Tensor) -> Tensor:
        return sigmoid(self.up * (lower @ self.weights + self.upper))

    def below(self, upper: Tensor) -> Tensor:
        return sigmoid(self.down * (upper @ self.weights.T + self.lower))

    def train(self, rows: Callable[[int], Tensor], recipe: Recipe) -> None:
        self.weights.normal_(0, recipe.deviation)
        if recipe.biases_from_data:
            self.lower += torch.logit(0.98 * rows(5000).mean(0) + 0.01) / self.down
        parameters = [self.weights, self.lower, self.upper]
        velocities = [torch.zeros_like(values) for values in parameters]
        steps = recipe.epochs * STEPS_PER_EPOCH
        for step in range(steps):
            data = rows(BATCH)
            posterior = self.above(data)
            if step == 0 or not recipe.persistent:
                means = posterior
            for _ in range(recipe.sweeps(step / steps)):
                fantasy = draw(self.below(draw(means)))
                means = self.above(fantasy)
            products = torch.cat([data, -fantasy]).T @ torch.cat([posterior, means]) / BATCH
            gradients = [
                products.add_(self.weights, alpha=-recipe.decay),
                (data - fantasy).mean(0),
                (posterior - means).mean(0),
            ]
            rate = recipe.rate(step / steps) / (self.up * self.down)
            momentum = 0.5 if step < recipe.gentle_steps else 0.9
            for values, velocity, gradient in zip(parameters, velocities, gradients, strict=True):
                values += velocity.mul_(momentum).add_(gradient, alpha=rate)


class Dbm:
    """Two RBMs, composed."""

    def __init__(self, first: Rbm, second: Rbm) -> None:
        self.up = first.up
        self.weights = [first.weights, second.weights]
        self.biases = [first.lower, first.upper + second.lower, second.upper]

    def save(self, path: Path) -> None:
        tensors = {f"weights.{layer}": values for layer, values in enumerate(self.weights)}
        tensors |= {f"biases.{layer}": values for layer, values in enumerate(self.biases)}
        save_file(tensors, path, {"dbm.up_factors": json.dumps([self.up, 1])})

    def outer_inputs(self, middle: Tensor) -> list[Tensor]:
        lower, upper = self.weights
        return [middle @ lower.T + self.biases[0], middle @ upper + self.biases[2]]

    def middle_input(self, visible: Tensor, top: Tensor) -> Tensor:
        return visible @ self.weights[0] + top @ self.weights[1].T + self.biases[1]

    def posterior(self, visible: Tensor) -> list[Tensor]:
        driven = visible @ self.weights[0]
        middle = sigmoid(self.up * driven + self.biases[1])
        for _ in range(MEAN_FIELD_SWEEPS):
            top = sigmoid(middle @ self.weights[1] + self.biases[2])
            middle = sigmoid(driven + top @ self.weights[1].T + self.biases[1])
        return [visible, middle, top]

    def unnormalised_bound(self, layers: list[Tensor]) -> float:
        visible, middle, top = layers
        total = (middle * self.middle_input(visible, top)).sum(1)
        total += visible @ self.biases[0] + top @ self.biases[2]
        for means in (middle, top):
            total += (torch.special.entr(means) + torch.special.entr(1 - means)).sum(1)
        return float(total.mean())

    def log_weights(self, layers: list[Tensor], temperatures: int) -> Tensor:
        """Forward AIS from the layers' base rates, with the outer layers summed out."""
        low, base, high = (torch.logit(0.9 * means.mean(0) + 0.02) for means in layers)
        start = sum(float(softplus(inputs).sum()) for inputs in (low, base, high))
        log_weights = torch.full((CHAINS,), start, dtype=torch.float64)
        middle = draw(sigmoid(base.expand(CHAINS, -1)))
        for step in range(temperatures):
            before, beta = step / temperatures, (step + 1) / temperatures
            log_weights += middle @ (self.biases[1] - base) / temperatures
            outer = []
            for rest, full in zip((low, high), self.outer_inputs(middle), strict=True):
                tempered = rest.lerp(full, beta)
                log_weights += (softplus(tempered) - softplus(rest.lerp(full, before))).sum(1)
                outer.append(draw(sigmoid(tempered)))
            middle = draw(sigmoid(base.lerp(self.middle_input(*outer), beta)))
        return log_weights


def pretrain(images: Tensor, share: Fraction, recipe: str) -> Dbm:
    first = Rbm(784, 500, float(1 / share), 1)
    second = Rbm(500, 1000, 1, float(1 / (1 - share)))

    def pixels(count: int) -> Tensor:
        return draw(images[torch.randint(len(images), (count,))] / 255)

    lower, upper = recipes(recipe)
    first.train(pixels, lower)
    second.train(lambda count: draw(first.above(pixels(count))), upper)
    return Dbm(first, second)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="as for compare.py")
    parser.add_argument("--test", type=Path, required=True, help="the binarised test set, as text")
    parser.add_argument("--out", type=Path, required=True, help="the model's .safetensors file")
    parser.add_argument("--share", choices=["1/2", "1/3"], required=True, help="the first layer's")
    parser.add_argument("--recipe", choices=["uncentred", "matlab"], required=True)
    parser.add_argument("--temperatures", type=int, default=5000)
    options = parser.parse_args()
    torch.manual_seed(1)
    test = torch.tensor(np.loadtxt(options.test, dtype=np.float32))
    images = torch.tensor(digits(options.data))
    model = pretrain(images, Fraction(options.share), options.recipe)
    model.save(options.out)
    layers = model.posterior(test)
    log_weights = model.log_weights(layers, options.temperatures)
    log_z = float(log_weights.logsumexp(0)) - math.log(CHAINS)
    result = {
        "log_prob": model.unnormalised_bound(layers) - log_z,
        "log_z": log_z,
        "effective_chains": 1 / float(log_weights.softmax(0).square().sum()),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
