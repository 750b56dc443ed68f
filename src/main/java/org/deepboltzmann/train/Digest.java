package org.deepboltzmann.train;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Rows;

/** 64 bits that tell whether a run's input has changed by accident: two different CRCs. */
final class Digest {
  private final CRC32 high = new CRC32();
  private final CRC32C low = new CRC32C();
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  private Digest() {}

  static String of(Rows rows) {
    Digest digest = new Digest();
    float[] values = new float[rows.units().count()];
    for (int row = 0; row < rows.count(); row++) {
      rows.read(row, values, 0);
      digest.add(values);
    }
    return rows.count() + "x" + values.length + ":" + digest.hex();
  }

  static String of(Dbm model) {
    Digest digest = new Digest();
    digest.add(model.biases(0));
    for (int l = 0; l < model.depth(); l++) {
      digest.add(model.weights(l));
      digest.add(model.biases(l + 1));
    }
    return digest.hex();
  }

  private void add(float[] values) {
    if (bytes.capacity() != Float.BYTES * values.length) {
      bytes = ByteBuffer.allocate(Float.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
    }
    bytes.asFloatBuffer().put(values);
    high.update(bytes.array());
    low.update(bytes.array());
  }

  private String hex() {
    return String.format(Locale.ROOT, "%08x%08x", high.getValue(), low.getValue());
  }
}
