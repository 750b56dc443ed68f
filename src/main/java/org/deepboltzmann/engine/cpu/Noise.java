package org.deepboltzmann.engine.cpu;

/**
 * What all the draws of one operation share: Philox's key, its last two counter words, and the
 * schedule's streams.
 */
@SuppressWarnings("ArrayRecordComponent")
record Noise(long seed, int step, int site, int[] streams) {
  /** A row's word of the counter. */
  int stream(int row) {
    return row < streams.length ? streams[row] : row;
  }
}
