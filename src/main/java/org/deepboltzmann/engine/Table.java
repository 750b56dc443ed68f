package org.deepboltzmann.engine;

import org.deepboltzmann.model.Rows;

/** A data set that an engine can gather batches from. */
public interface Table extends Resource {
  Rows source();
}
