package org.deepboltzmann.internal.columns;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import org.deepboltzmann.internal.io.Limits;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.jspecify.annotations.Nullable;

/** Rows in which each run of units takes no more bits than its values need. */
public final class PackedRows implements Rows {
  private static final VarHandle FLOATS =
      MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);

  /** Small enough that no collector treats a block as a huge object. */
  private static final int BLOCK_BYTES = 1 << 18;

  /** The 8 bits, the 4 bits-or-gaps and the grey level that each value of a byte stands for. */
  private static final float[] BITS = new float[256 * 8];

  private static final float[] GAPPED_BITS = new float[256 * 4];
  private static final float[] LEVELS = new float[256];

  static {
    for (int value = 0; value < 256; value++) {
      for (int i = 0; i < 8; i++) {
        BITS[value * 8 + i] = value >> i & 1;
      }
      for (int i = 0; i < 4; i++) {
        int code = (value >> (2 * i)) & 3;
        GAPPED_BITS[value * 4 + i] = code < 2 ? code : Float.NaN;
      }
      LEVELS[value] = value / 255f;
    }
  }

  /** How one unit is stored. */
  public enum Width {
    BIT(1),
    BIT_OR_GAP(2),
    BYTE(8),
    FLOAT(32);

    private final int bits;

    Width(int bits) {
      this.bits = bits;
    }

    static Width bits(boolean gaps) {
      return gaps ? BIT_OR_GAP : BIT;
    }
  }

  /** The {@code count} units from {@code unit} on, stored from byte {@code at} of their row. */
  private record Run(Width width, int unit, int count, int at) {}

  private final Units units;
  private final int count;
  private final Run[] runs;
  private final int rowBytes;
  private final int blockRows;
  private final byte[][] blocks;
  private final Precision precision;
  private double @Nullable [] densities;
  private @Nullable BinnedNumbers numbers;
  private boolean missing;
  private Function<Encoding, Rows> conversion = encoding -> this;

  /** Room for {@code count} rows, with one width for each unit. */
  public PackedRows(String name, Units units, List<Width> widths, int count) {
    List<Run> layout = new ArrayList<>();
    int at = 0;
    int start = 0;
    for (int end = 1; end <= widths.size(); end++) {
      if (end == widths.size() || widths.get(end) != widths.get(start)) {
        layout.add(new Run(widths.get(start), start, end - start, at));
        at += ((end - start) * widths.get(start).bits + 7) / 8;
        start = end;
      }
    }
    this.units = units;
    this.count = count;
    runs = layout.toArray(Run[]::new);
    rowBytes = at;
    boolean floats = widths.contains(Width.FLOAT) || widths.contains(Width.BIT_OR_GAP);
    precision =
        floats ? Precision.FLOAT : widths.contains(Width.BYTE) ? Precision.BYTE : Precision.BIT;
    Limits.requireHeap(name, (long) rowBytes * count);
    blockRows = Math.max(1, BLOCK_BYTES / rowBytes);
    blocks = new byte[(count - 1) / blockRows + 1][];
    for (int block = 0; block < blocks.length; block++) {
      blocks[block] = new byte[Math.min(blockRows, count - block * blockRows) * rowBytes];
    }
  }

  /** Stores a row, once, before the rows are shared. */
  public void put(int row, float[] values) {
    byte[] block = blocks[row / blockRows];
    for (Run run : runs) {
      int at = row % blockRows * rowBytes + run.at;
      switch (run.width) {
        case BIT -> {
          for (int i = 0; i < run.count; i++) {
            block[at + (i >> 3)] |= (byte) ((int) values[run.unit + i] << (i & 7));
          }
        }
        case BIT_OR_GAP -> {
          for (int i = 0; i < run.count; i++) {
            boolean gap = Float.isNaN(values[run.unit + i]);
            missing |= gap;
            block[at + (i >> 2)] |=
                (byte) ((gap ? 2 : (int) values[run.unit + i]) << (2 * (i & 3)));
          }
        }
        case BYTE -> {
          for (int i = 0; i < run.count; i++) {
            block[at + i] = (byte) (int) (values[run.unit + i] * 255 + 0.5f);
          }
        }
        case FLOAT -> {
          for (int i = 0; i < run.count; i++) {
            missing |= Float.isNaN(values[run.unit + i]);
            FLOATS.set(block, at + 4 * i, values[run.unit + i]);
          }
        }
      }
    }
  }

  /** Stores a row's {@link #logDensityInBins}, before the rows are shared. */
  void putDensity(int row, double logDensity) {
    if (densities == null) {
      densities = new double[count];
    }
    densities[row] = logDensity;
  }

  @Override
  public double logDensityInBins(int row) {
    return densities == null ? 0 : densities[row];
  }

  /** Says, before the rows are shared, where their {@link #number numbers} are. */
  void numberBy(BinnedNumbers source) {
    numbers = source;
  }

  @Override
  public double number(int row, int firstUnit) {
    return numbers == null ? Double.NaN : numbers.at(row, firstUnit);
  }

  /** Says, before the rows are shared, how they are put into another encoding. */
  public void convertBy(Function<Encoding, Rows> reading) {
    conversion = reading;
  }

  @Override
  public Rows in(Encoding encoding) {
    return conversion.apply(encoding);
  }

  @Override
  public void read(int row, float[] into, int offset) {
    byte[] block = blocks[Objects.checkIndex(row, count) / blockRows];
    for (Run run : runs) {
      int at = row % blockRows * rowBytes + run.at;
      int to = offset + run.unit;
      switch (run.width) {
        case BIT -> unpack(BITS, 8, block, at, into, to, run.count);
        case BIT_OR_GAP -> unpack(GAPPED_BITS, 4, block, at, into, to, run.count);
        case BYTE -> {
          for (int i = 0; i < run.count; i++) {
            into[to + i] = LEVELS[block[at + i] & 255];
          }
        }
        case FLOAT -> {
          for (int i = 0; i < run.count; i++) {
            into[to + i] = (float) FLOATS.get(block, at + 4 * i);
          }
        }
      }
    }
  }

  private static void unpack(
      float[] table, int perByte, byte[] block, int at, float[] into, int to, int count) {
    int whole = count / perByte;
    for (int i = 0; i < whole; i++) {
      System.arraycopy(table, (block[at + i] & 255) * perByte, into, to + i * perByte, perByte);
    }
    int rest = count - whole * perByte;
    if (rest > 0) {
      System.arraycopy(table, (block[at + whole] & 255) * perByte, into, to + count - rest, rest);
    }
  }

  /** SHA-256 of the layout and the packed values. */
  public String digest() {
    MessageDigest digest = DigestUtils.getSha256Digest();
    for (Run run : runs) {
      DigestUtils.updateDigest(digest, run.count + "x" + run.width.bits + " ");
    }
    Arrays.stream(blocks).forEach(digest::update);
    return HexFormat.of().formatHex(digest.digest());
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public Units units() {
    return units;
  }

  @Override
  public Precision precision() {
    return precision;
  }

  @Override
  public boolean hasMissing() {
    return missing;
  }
}
