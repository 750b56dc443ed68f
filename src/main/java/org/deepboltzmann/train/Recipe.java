package org.deepboltzmann.train;

/** A set of training settings. docs/algorithms.md lists each one's values. */
public enum Recipe {
  /** Ours, chosen by the data's shape. */
  DEFAULT,
  /** The 2012 paper's schedule, with what it omits taken from its authors' 2009 code. */
  PAPER,
  /** That, with the 2009 code's sampled reconstructions, longer upper RBMs and sparsity penalty. */
  MATLAB,
  /** Ours for many sparse rows, with preconditioned steps that keep a narrow top layer at work. */
  DAMPED
}
