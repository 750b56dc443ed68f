package org.deepboltzmann.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;

/** MNIST's training images. */
final class Pixels implements Rows {
  private static final int HEADER = 16;
  private static final int SIZE = 784;
  private static final float[] LEVELS = new float[256];
  private final byte[] bytes;

  static {
    for (int level = 0; level < LEVELS.length; level++) {
      LEVELS[level] = level / 255f;
    }
  }

  Pixels(Path file) {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file), 1 << 16)) {
      bytes = in.readAllBytes();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public int count() {
    return (bytes.length - HEADER) / SIZE;
  }

  @Override
  public Units units() {
    return Units.binary(SIZE);
  }

  @Override
  public Precision precision() {
    return Precision.BYTE;
  }

  @Override
  public boolean hasMissing() {
    return false;
  }

  @Override
  public void read(int row, float[] into, int offset) {
    for (int i = 0; i < SIZE; i++) {
      into[offset + i] = LEVELS[bytes[HEADER + row * SIZE + i] & 0xFF];
    }
  }
}
