package org.deepboltzmann.model;

/** Some of another set's rows. */
final class SelectedRows implements Rows {
  private final Rows all;
  private final int[] chosen;

  SelectedRows(Rows all, int[] chosen) {
    this.all = all;
    this.chosen = chosen;
  }

  @Override
  public int count() {
    return chosen.length;
  }

  @Override
  public Units units() {
    return all.units();
  }

  @Override
  public Precision precision() {
    return all.precision();
  }

  @Override
  public boolean hasMissing() {
    return all.hasMissing();
  }

  @Override
  public void read(int row, float[] into, int offset) {
    all.read(chosen[row], into, offset);
  }
}
