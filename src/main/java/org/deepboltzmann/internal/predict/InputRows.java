package org.deepboltzmann.internal.predict;

import java.util.Arrays;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Target;
import org.deepboltzmann.model.Units;

/** Rows in a model's visible units, with the target's missing whether or not they had them. */
public final class InputRows implements Rows {
  private final Rows rows;
  private final Units units;
  private final int first;
  private final int width;

  /** How many units the given rows lack. */
  private final int absent;

  public InputRows(Encoding model, Target target, Rows rows) {
    boolean apart = target.place() == Target.APART;
    this.rows = rows;
    this.units = model.units();
    this.first = apart ? 0 : model.firstUnit(target.place());
    this.width = apart ? 0 : target.column().unitCount();
    this.absent = units.count() - rows.units().count();
    Refusal.unless(rows.count() > 0, "The data has no rows.");
    Refusal.unless(
        rows.units().equals(units) || rows.units().equals(target.inputs(model).units()),
        "The data's columns are not of the number and kinds that the model has: read the data with"
            + " the model's encoding.");
  }

  @Override
  public void read(int row, float[] into, int offset) {
    rows.read(row, into, offset);
    int start = offset + first;
    if (absent > 0) {
      System.arraycopy(into, start, into, start + width, units.count() - first - width);
    }
    Arrays.fill(into, start, start + width, Float.NaN);
  }

  @Override
  public double number(int row, int firstUnit) {
    return rows.number(row, firstUnit > first ? firstUnit - absent : firstUnit);
  }

  @Override
  public int count() {
    return rows.count();
  }

  @Override
  public Units units() {
    return units;
  }

  @Override
  public Precision precision() {
    return width > 0 ? Precision.FLOAT : rows.precision();
  }

  @Override
  public boolean hasMissing() {
    return width > 0 || rows.hasMissing();
  }
}
