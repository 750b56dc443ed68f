package org.deepboltzmann.engine.cuda;

/** A place in device memory, which need not be known until a recorded step is run. */
@FunctionalInterface
interface Address {
  /** The null pointer: an absent argument of a kernel. */
  Address NONE = () -> 0;

  long value();
}
