package org.deepboltzmann.engine.cpu;

import static org.deepboltzmann.engine.cpu.Lanes.PANEL;
import static org.deepboltzmann.engine.cpu.Lanes.TILE;
import static org.deepboltzmann.engine.cpu.Lanes.TILE_ROWS;

/** One thread's working space. Nothing in it outlives a task. */
final class Scratch {
  /** The most rows whose products one task takes. */
  static final int BLOCK_ROWS = 5 * TILE_ROWS;

  final float[] sums = new float[BLOCK_ROWS * PANEL];
  final float[] otherSums = new float[BLOCK_ROWS * PANEL];
  final float[] inputs = new float[TILE];
  final float[] slopes = new float[TILE];
  final float[] means = new float[TILE];
  final float[] sample = new float[TILE];
  final float[] normals = new float[TILE];
  final int[] words = new int[TILE];
  final int[] angles = new int[TILE];
  final int[][] planes = new int[4][TILE / 4];
  final int[] bits = new int[Lanes.STRIP * Lanes.DEPTH / Integer.SIZE];
  private float[] row = new float[0];
  private double[] odds = new double[0];

  /** Room for a whole row of a matrix. */
  float[] row(int columns) {
    if (row.length < columns) {
      row = new float[columns];
    }
    return row;
  }

  /** Room for a whole row, in double precision. */
  double[] odds(int columns) {
    if (odds.length < columns) {
      odds = new double[columns];
    }
    return odds;
  }
}
