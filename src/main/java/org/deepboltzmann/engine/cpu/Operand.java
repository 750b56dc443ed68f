package org.deepboltzmann.engine.cpu;

import static org.deepboltzmann.engine.cpu.Lanes.DEPTH;
import static org.deepboltzmann.engine.cpu.Lanes.PANEL;
import static org.deepboltzmann.engine.cpu.Lanes.STRIP;

/**
 * The left side of a product, cut into pieces of {@link Lanes#STRIP} rows by {@link Lanes#DEPTH}
 * columns. A piece that is mostly zeros is kept as lists of the other cells, and any other whole.
 */
final class Operand {
  private static final int PIECE = STRIP * DEPTH;

  /** The density up to which adding listed rows beats the dense kernel. */
  private static final float SPARSE = 0.45f;

  private final Panels source;
  private final int strips;
  private final int passes;
  private final float[] values;
  private final int[] columns;

  /** For each piece, where each of its rows' lists ends; the first is −1 if the piece is dense. */
  private final int[] ends;

  /** The cutoff of the present contents; NaN if they are out of date. */
  private float cutoff = Float.NaN;

  Operand(Panels source) {
    this.source = source;
    strips = Lanes.parts(source.rows(), STRIP);
    passes = Lanes.parts(source.columns(), DEPTH);
    int length = Panels.checkedLength((long) strips * passes * PIECE, Float.BYTES + Integer.BYTES);
    values = new float[length];
    columns = new int[length];
    ends = new int[strips * passes * STRIP];
  }

  void expire() {
    cutoff = Float.NaN;
  }

  void refresh(float newCutoff, Workers workers) {
    if (cutoff != newCutoff) {
      cutoff = newCutoff;
      long work = (long) Panels.COPY_COST * source.rows() * source.columns();
      workers.run(strips, work, (strip, scratch) -> packStrip(strip));
    }
  }

  /** Adds a block of this·right to the sums, whose first row is the block's. It starts a strip. */
  void multiply(Panels right, Tile block, float[] sums) {
    int width = right.width(block.panel());
    for (int pass = 0; pass < passes; pass++) {
      int top = right.at(block.panel(), pass * DEPTH);
      for (int row = 0; row < block.rows(); row += STRIP) {
        int piece = pass * strips + (block.firstRow() + row) / STRIP;
        if (ends[piece * STRIP] < 0) {
          Kernels.BEST.addDense(
              values, piece * PIECE, depth(pass), right.cells, top, width, sums, row * PANEL);
        } else {
          addLists(piece, right.cells, top, sums, row * PANEL);
        }
      }
    }
  }

  private void addLists(int piece, float[] panel, int top, float[] sums, int at) {
    int from = piece * PIECE;
    for (int row = 0; row < STRIP; row++) {
      int to = ends[piece * STRIP + row];
      if (from < to) {
        Kernels.BEST.addSparse(values, columns, from, to, panel, top, sums, at + row * PANEL);
      }
      from = to;
    }
  }

  private int depth(int pass) {
    return Math.min(DEPTH, source.columns() - pass * DEPTH);
  }

  private void packStrip(int strip) {
    int rows = Math.min(STRIP, source.rows() - strip * STRIP);
    for (int pass = 0; pass < passes; pass++) {
      int piece = pass * strips + strip;
      int kept = 0;
      for (int column = 0; column < depth(pass); column += PANEL) {
        int from = source.cell(strip * STRIP, pass * DEPTH + column);
        kept += Kernels.BEST.pack(source.cells, from, rows, cutoff, values, piece * PIECE + column);
      }
      if (cutoff == 0 || kept > SPARSE * STRIP * depth(pass)) {
        ends[piece * STRIP] = -1;
      } else {
        list(piece, rows, depth(pass));
      }
    }
  }

  /** Squeezes the zeros out of a piece, in place and without a branch to mispredict. */
  private void list(int piece, int rows, int depth) {
    int end = piece * PIECE;
    for (int row = 0; row < STRIP; row++) {
      int from = piece * PIECE + row * DEPTH;
      for (int column = 0; row < rows && column < depth; column++) {
        float value = values[from + column];
        values[end] = value;
        columns[end] = column;
        int bits = Float.floatToRawIntBits(value);
        end += (bits | -bits) >>> 31;
      }
      ends[piece * STRIP + row] = end;
    }
  }
}
