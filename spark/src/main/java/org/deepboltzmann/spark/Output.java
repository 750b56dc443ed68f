package org.deepboltzmann.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;

/** A column that {@code transform} adds. A row's value depends on no other row. */
interface Output extends Serializable {
  DataType type();

  /** The encoding with which the rows are to be read. */
  default Encoding terms(Dbm model) {
    return model.encoding();
  }

  /** What a task computes, if Spark has still to {@link #finish} it. */
  default DataType computedType() {
    return type();
  }

  /** A value for each row of a block. */
  List<?> compute(Dbm model, Dataset block, Engine engine, Listener listener);

  default Column finish(Column computed) {
    return computed;
  }
}
