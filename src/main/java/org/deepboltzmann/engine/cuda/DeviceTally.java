package org.deepboltzmann.engine.cuda;

import org.deepboltzmann.engine.Tally;

/** One double for each chain. */
record DeviceTally(Device device, Staging staging, int rows, Buffer buffer) implements Tally {
  @Override
  public double[] read() {
    double[] sums = new double[rows];
    Staging.Codec reader = (row, bytes) -> sums[row] = bytes.getDouble();
    device.run(() -> staging.download(buffer.value(), rows, Double.BYTES, reader));
    return sums;
  }

  @Override
  public void close() {
    buffer.free();
  }
}
