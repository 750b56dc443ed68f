package org.deepboltzmann.internal.predict;

import java.util.Arrays;
import java.util.List;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;

/**
 * The outputs wanted for each example: one-hot labels, or a standardised number.
 *
 * @param values each one's label, by its index, or its number
 * @param weights how much each counts
 */
@SuppressWarnings("ArrayRecordComponent")
public record Answers(Units units, double[] values, double[] weights) implements Rows {
  /** For so many labels; or, if there are none, for a number. */
  public static Units units(int labels) {
    Units.Kind kind = labels == 0 ? Units.Kind.GAUSSIAN : Units.Kind.SOFTMAX;
    return new Units(List.of(new Units.Segment(kind, 0, Math.max(1, labels))));
  }

  boolean areLabels() {
    return units.has(Units.Kind.SOFTMAX);
  }

  /** −ln p(label), or half the squared error. */
  public double loss(int row, double[] outputs) {
    return areLabels()
        ? units.logSum(outputs) - outputs[(int) values[row]]
        : Math.pow(outputs[0] - values[row], 2) / 2;
  }

  @Override
  public void read(int row, float[] into, int offset) {
    Arrays.fill(into, offset, offset + units.count(), 0);
    into[offset + (areLabels() ? (int) values[row] : 0)] = areLabels() ? 1 : (float) values[row];
  }

  @Override
  public int count() {
    return values.length;
  }

  @Override
  public Precision precision() {
    return areLabels() ? Precision.BIT : Precision.FLOAT;
  }

  @Override
  public boolean hasMissing() {
    return false;
  }
}
