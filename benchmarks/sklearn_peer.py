"""scikit-learn's side of the benchmark: sklearn_peer.py DATA_FOLDER. See Side.java."""

import sys
import time
from pathlib import Path

import inputs
import numpy as np
import sklearn
from inputs import Reply
from sklearn.neural_network import BernoulliRBM
from threadpoolctl import threadpool_limits

BATCH = 100


class Peer:
    """Runs the step that `fit` repeats. It has no momentum or decay, and gets its bits drawn."""

    def __init__(self, folder: Path) -> None:
        pixels = inputs.digits(folder)
        noise = np.random.default_rng(1).integers(0, 255, pixels.shape, np.uint8)
        self.batches = (noise < pixels).astype(np.float32).reshape(-1, BATCH, 784)
        self.rbm = BernoulliRBM(500, learning_rate=0.001, batch_size=BATCH, random_state=1)
        self.rbm.partial_fit(self.batches[0])
        model = inputs.rbm(folder)
        self.rbm.components_ = model["weights.0"].T.copy(order="F")
        self.rbm.intercept_visible_ = model["biases.0"].copy()
        self.rbm.intercept_hidden_ = model["biases.1"].copy()
        self.rbm.h_samples_ = self.rbm.h_samples_.astype(np.float32)  # As `fit` has it.

    def time(self, argument: str) -> Reply:
        steps, threads = map(int, argument.split())
        with threadpool_limits(threads):
            start = time.perf_counter()
            for step in range(steps):
                self.rbm._fit(self.batches[step % len(self.batches)], self.rbm.random_state_)
            return {"seconds": time.perf_counter() - start}


if __name__ == "__main__":
    verbs = {"start": lambda _: {}, "time": Peer(Path(sys.argv[1])).time}
    inputs.serve(f"scikit-learn {sklearn.__version__}", verbs)
