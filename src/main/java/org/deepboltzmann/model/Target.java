package org.deepboltzmann.model;

import java.util.ArrayList;
import java.util.List;

/**
 * What is predicted.
 *
 * @param column labels if it has any, and otherwise numbers
 * @param place its index among the model's {@link Encoding#columns}, or {@link #APART}
 */
public record Target(Column column, int place) {
  /** The place of a target that the model has no units for. */
  public static final int APART = -1;

  public Target {
    if (place < APART || column.unitCount() == 0) {
      throw new IllegalArgumentException("Column " + column.name() + " cannot be a target.");
    }
  }

  public boolean isLabel() {
    return !column.labels().isEmpty();
  }

  /** How many values a prediction has: a probability for each label, or one number. */
  public int outputs() {
    return Math.max(1, column.labels().size());
  }

  /** The model's encoding without this column: the one with which to read rows to predict for. */
  public Encoding inputs(Encoding model) {
    if (place == APART) {
      return model;
    }
    List<Column> columns = new ArrayList<>(model.columns());
    columns.set(place, Column.leftOut(column.name()));
    return Encoding.of(columns, model.header(), model.shape(), model.thresholded())
        .withMissing(model.missing());
  }
}
