package org.deepboltzmann.internal.predict;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.infer.Spacing;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;

/** Some rows, and then copies of them with cells hidden at random, which teach a predictor gaps. */
public final class Gapped implements Rows {
  /** A copy loses a share of its cells that is drawn evenly from 0 to this. */
  private static final double MOST_HIDDEN = 0.4;

  private final Rows rows;
  private final List<FeatureMap.Input> inputs;
  private final int[] firstUnits;
  private final int[] originals;
  private final BitSet[] hidden;

  public Gapped(Rows rows, List<FeatureMap.Input> inputs, int copies, long seed) {
    this.rows = rows;
    this.inputs = inputs;
    this.firstUnits = inputs.stream().mapToInt(FeatureMap.Input::unit).toArray();
    this.originals = Spacing.of(rows.count(), copies);
    this.hidden = new BitSet[copies];
    int site = Site.of(Site.Purpose.PREDICTION, 0).code();
    for (int copy = 0; copy < copies; copy++) {
      hidden[copy] = new BitSet();
      double share = MOST_HIDDEN * Philox.uniform(seed, inputs.size(), copy, 0, site);
      for (int column = 0; column < inputs.size(); column++) {
        hidden[copy].set(column, Philox.uniform(seed, column, copy, 0, site) < share);
      }
    }
  }

  /** The given row that this one is, or is a copy of. */
  public int original(int row) {
    return isCopy(row) ? originals[row - rows.count()] : row;
  }

  public boolean isCopy(int row) {
    return row >= rows.count();
  }

  @Override
  public void read(int row, float[] into, int offset) {
    rows.read(original(row), into, offset);
    if (isCopy(row)) {
      BitSet gaps = hidden[row - rows.count()];
      for (int column = gaps.nextSetBit(0); column >= 0; column = gaps.nextSetBit(column + 1)) {
        int start = offset + firstUnits[column];
        Arrays.fill(into, start, start + inputs.get(column).column().unitCount(), Float.NaN);
      }
    }
  }

  @Override
  public double number(int row, int firstUnit) {
    boolean gap =
        isCopy(row) && hidden[row - rows.count()].get(Arrays.binarySearch(firstUnits, firstUnit));
    return gap ? Double.NaN : rows.number(original(row), firstUnit);
  }

  @Override
  public int count() {
    return rows.count() + originals.length;
  }

  @Override
  public Units units() {
    return rows.units();
  }

  @Override
  public Precision precision() {
    return originals.length > 0 ? Precision.FLOAT : rows.precision();
  }

  @Override
  public boolean hasMissing() {
    return originals.length > 0 || rows.hasMissing();
  }
}
