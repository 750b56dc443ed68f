package org.deepboltzmann.spark;

import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/**
 * The params of both the estimator and its model. Two params with one owner and one name are equal,
 * so each is made when it is asked for.
 *
 * @param <T> the class itself, which setters return
 */
public interface DbmParams<T extends DbmParams<T>> extends Params {
  default StringArrayParam inputCols() {
    return new StringArrayParam(
        this,
        "inputCols",
        "the columns to read, or one vector or array; by default all, or a model's own");
  }

  default T setInputCols(String... value) {
    return with(inputCols(), value.clone());
  }

  default StringArrayParam missing() {
    return new StringArrayParam(
        this,
        "missing",
        "texts or numbers that mark a missing cell, as null, NaN and an empty text do");
  }

  default T setMissing(String... value) {
    return with(missing(), value.clone());
  }

  default LongParam seed() {
    return new LongParam(this, "seed", "of every random draw");
  }

  default T setSeed(long value) {
    return with(seed(), value);
  }

  default Param<String> output() {
    return new Param<>(
        this,
        "output",
        "what transform adds: features, score, filled, prediction or probability",
        ParamValidators.inArray(Outputs.NAMES));
  }

  default T setOutput(String value) {
    return with(output(), value);
  }

  default Param<String> outputCol() {
    return new Param<>(this, "outputCol", "the added column's name; by default the output's");
  }

  default T setOutputCol(String value) {
    return with(outputCol(), value);
  }

  default IntParam layer() {
    return new IntParam(
        this, "layer", "the hidden layer whose features are given, from 1; by default the top one");
  }

  default T setLayer(int value) {
    return with(layer(), value);
  }

  @SuppressWarnings("unchecked")
  default <V> T with(Param<V> param, V value) {
    return (T) set(param, value);
  }
}
