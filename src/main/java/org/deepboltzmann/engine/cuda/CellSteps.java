package org.deepboltzmann.engine.cuda;

import static org.deepboltzmann.engine.cuda.DeviceMatrix.address;

import java.util.List;
import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Sum;

/** Records the operations that have no product: those of {@code kernels/cells.cuh}. */
record CellSteps(Recording recording) {
  private static final int WARP = 32;

  void activate(Activation step) {
    Matrix into = step.into();
    int count = into.rows() * DeviceMatrix.quads(into.columns());
    recording.launchOver(
        Kernel.ACTIVATE,
        count,
        List.of(address(step.inputs()), address(step.mask()), address(step.errors())),
        List.of(step.curve() == Activation.Curve.RECTIFIER ? 1 : 0, step.scale(), count),
        address(into));
  }

  void add(Sum sum) {
    Matrix into = sum.into();
    recording.launchOver(
        Kernel.ADD,
        Math.multiplyExact(into.rows(), WARP),
        List.of(address(sum.start()), address(sum.direction()), sum.scale()),
        List.of(sum.normalised() ? 1 : 0, Sum.SHORTEST, into.rows(), into.columns()),
        address(into));
  }
}
