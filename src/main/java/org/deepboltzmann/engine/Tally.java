package org.deepboltzmann.engine;

/** One running sum for each chain, in double precision. */
public interface Tally extends Resource {
  int rows();

  double[] read();
}
