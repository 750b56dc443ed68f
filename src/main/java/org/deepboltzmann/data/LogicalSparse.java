package org.deepboltzmann.data;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.InflaterInputStream;

/**
 * MATLAB stores the entries of a sparse logical matrix as bytes but tags them as doubles, which the
 * MAT File Library rejects. This copies such a variable with its tag put right.
 */
final class LogicalSparse {
  private static final int FILE_HEADER = 128;
  private static final int TAG = 8;
  private static final int UINT8 = 2;
  private static final int DOUBLE = 9;
  private static final int COMPRESSED = 15;

  private LogicalSparse() {}

  /** A file that holds only the variable at this position, uncompressed. */
  static ByteBuffer mended(Path file, int position) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] header = in.readNBytes(FILE_HEADER);
      ByteOrder order = header[126] == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
      for (int i = 0; i < position; i++) {
        in.skipNBytes(ByteBuffer.wrap(in.readNBytes(TAG)).order(order).getInt(4));
      }
      ByteBuffer variable = element(in, order);
      if (variable.getInt(0) == COMPRESSED) {
        InputStream packed = new ByteArrayInputStream(variable.array(), TAG, variable.limit());
        try (InputStream unpacked = new InflaterInputStream(packed)) {
          variable = element(unpacked, order);
        }
      }
      retag(variable);
      return ByteBuffer.allocate(FILE_HEADER + variable.limit()).put(header).put(variable).flip();
    }
  }

  private static ByteBuffer element(InputStream in, ByteOrder order) throws IOException {
    byte[] tag = in.readNBytes(TAG);
    byte[] content = in.readNBytes(ByteBuffer.wrap(tag).order(order).getInt(4));
    return ByteBuffer.allocate(TAG + content.length).order(order).put(tag).put(content).flip();
  }

  /** The parts are the flags, dimensions, name, row indices, column starts and entries. */
  private static void retag(ByteBuffer variable) {
    int at = TAG;
    int entries = 0;
    for (int part = 0; part < 5; part++) {
      boolean small = variable.getInt(at) >>> 16 != 0; // Up to 4 bytes share the tag's 8.
      int bytes = small ? 0 : variable.getInt(at + 4);
      entries = variable.getInt(at + TAG + bytes - 4);
      at += TAG + (bytes + 7) / 8 * 8;
    }
    int tag = variable.getInt(at);
    long bytes = tag >>> 16 != 0 ? tag >>> 16 : variable.getInt(at + 4);
    if ((tag & 0xffff) == DOUBLE && bytes < (long) Double.BYTES * entries) {
      variable.putInt(at, tag - DOUBLE + UINT8);
    }
  }
}
