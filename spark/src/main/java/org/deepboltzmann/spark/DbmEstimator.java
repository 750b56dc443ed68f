package org.deepboltzmann.spark;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntArrayParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.StringArrayParam;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.train.Trainer;

/**
 * Trains a {@link DbmModel}, <b>on one machine</b>: all the rows go to a single task. What is not
 * set comes from the data's shape, as in the command.
 */
public final class DbmEstimator extends Estimator<DbmModel>
    implements DbmParams<DbmEstimator>, DefaultParamsWritable {
  private static final long serialVersionUID = 1L;

  private final String uid;

  public DbmEstimator() {
    this(Identifiable.randomUID("dbm"));
  }

  public DbmEstimator(String uid) {
    this.uid = uid;
    Outputs.setDefaults(this);
  }

  public static MLReader<DbmEstimator> read() {
    return new DefaultParamsReader<>();
  }

  public static DbmEstimator load(String path) {
    return read().load(path);
  }

  @Override
  public String uid() {
    return uid;
  }

  public IntArrayParam layers() {
    return new IntArrayParam(this, "layers", "the hidden layers' sizes, from the lowest up");
  }

  public DbmEstimator setLayers(int... value) {
    return with(layers(), value.clone());
  }

  public Param<String> shares() {
    return new Param<>(this, "shares", "each layer's share of the work in pretraining: 1/3,2/3");
  }

  public DbmEstimator setShares(String value) {
    return with(shares(), value);
  }

  public IntParam pretrainEpochs() {
    return new IntParam(this, "pretrainEpochs", "epochs for each layer's RBM");
  }

  public DbmEstimator setPretrainEpochs(int value) {
    return with(pretrainEpochs(), value);
  }

  public IntParam epochs() {
    return new IntParam(this, "epochs", "epochs of fine-tuning; by default held-out rows decide");
  }

  public DbmEstimator setEpochs(int value) {
    return with(epochs(), value);
  }

  public IntParam batchSize() {
    return new IntParam(this, "batchSize", "rows in a step");
  }

  public DbmEstimator setBatchSize(int value) {
    return with(batchSize(), value);
  }

  public IntParam chains() {
    return new IntParam(this, "chains", "persistent chains");
  }

  public DbmEstimator setChains(int value) {
    return with(chains(), value);
  }

  public DoubleParam learningRate() {
    return new DoubleParam(this, "learningRate", "fine-tuning's rate");
  }

  public DbmEstimator setLearningRate(double value) {
    return with(learningRate(), value);
  }

  public DoubleParam weightDecay() {
    return new DoubleParam(this, "weightDecay", "fine-tuning's decay");
  }

  public DbmEstimator setWeightDecay(double value) {
    return with(weightDecay(), value);
  }

  public Param<String> weightCol() {
    return new Param<>(this, "weightCol", "a column of the rows' weights");
  }

  public DbmEstimator setWeightCol(String value) {
    return with(weightCol(), value);
  }

  public Param<String> labelCol() {
    return new Param<>(
        this, "labelCol", "a label or a number to predict; modelled if it is an input");
  }

  public DbmEstimator setLabelCol(String value) {
    return with(labelCol(), value);
  }

  public IntParam predictorEpochs() {
    return new IntParam(this, "predictorEpochs", "the most for each of the predictor's networks");
  }

  public DbmEstimator setPredictorEpochs(int value) {
    return with(predictorEpochs(), value);
  }

  public StringArrayParam binaryCols() {
    return new StringArrayParam(this, "binaryCols", "columns to read as binary");
  }

  public DbmEstimator setBinaryCols(String... value) {
    return with(binaryCols(), value.clone());
  }

  public StringArrayParam categoricalCols() {
    return new StringArrayParam(this, "categoricalCols", "columns to read as categories");
  }

  public DbmEstimator setCategoricalCols(String... value) {
    return with(categoricalCols(), value.clone());
  }

  public StringArrayParam numericCols() {
    return new StringArrayParam(this, "numericCols", "columns to read as numbers in bins");
  }

  public DbmEstimator setNumericCols(String... value) {
    return with(numericCols(), value.clone());
  }

  public StringArrayParam gaussianCols() {
    return new StringArrayParam(this, "gaussianCols", "columns to read as Gaussian numbers");
  }

  public DbmEstimator setGaussianCols(String... value) {
    return with(gaussianCols(), value.clone());
  }

  /** Rows that would not fit on that machine are refused, with the size of a sample that would. */
  @Override
  public DbmModel fit(Dataset<?> rows) {
    transformSchema(rows.schema());
    StoredModel model = ParamNames.spelling(() -> Fitting.fit(this, rows));
    DbmModel fitted = copyValues(new DbmModel(uid, model).setParent(this), ParamMap.empty());
    List<String> names = inputNames(rows.schema());
    // The model's own names are those of the list's cells, by which it could not find the list.
    return Inputs.of(rows.schema(), names).isList() ? fitted.setInputCols(names.get(0)) : fitted;
  }

  /** Also refuses whatever setting can be refused without the rows. */
  @Override
  public StructType transformSchema(StructType schema) {
    trainer();
    ParamNames.spelling(() -> readOptions(name -> true));
    for (String name : weightNames()) {
      Refusal.unless(
          Inputs.of(schema, List.of(name)).fields().get(0).dataType() instanceof NumericType,
          "Column %s holds no numbers, so it cannot be the weightCol.",
          Refusal.quote(name));
    }
    for (String name : labelNames()) {
      Refusal.unless(
          !Inputs.of(schema, List.of(name)).isList(),
          "Column %s holds lists, so it cannot be the labelCol.",
          Refusal.quote(name));
    }
    Inputs inputs = Inputs.of(schema, inputNames(schema));
    return Outputs.schemaBeforeFitting(this, schema, inputs, getOrDefault(layers()).length);
  }

  @Override
  public DbmEstimator copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  List<String> inputNames(StructType schema) {
    String[] names = isSet(inputCols()) ? getOrDefault(inputCols()) : schema.fieldNames();
    return Arrays.stream(names).filter(name -> !weightNames().contains(name)).toList();
  }

  /** The one column of weights, or none. */
  List<String> weightNames() {
    return isSet(weightCol()) ? List.of(getOrDefault(weightCol())) : List.of();
  }

  /** The one column to predict, or none. */
  List<String> labelNames() {
    return isSet(labelCol()) ? List.of(getOrDefault(labelCol())) : List.of();
  }

  /** For a table that has only some of the columns whose kinds may be declared. */
  ReadOptions readOptions(Predicate<String> has) {
    return Reading.options(List.of(getOrDefault(missing())))
        .withBinary(names(binaryCols(), has))
        .withCategorical(names(categoricalCols(), has))
        .withNumeric(names(numericCols(), has))
        .withGaussian(names(gaussianCols(), has));
  }

  private String[] names(StringArrayParam param, Predicate<String> has) {
    String[] all = isSet(param) ? getOrDefault(param) : new String[0];
    return Arrays.stream(all).filter(has).toArray(String[]::new);
  }

  Trainer trainer() {
    Refusal.unless(isSet(layers()), "Give the hidden layers' sizes in the param layers.");
    Trainer trainer = Trainer.layers(getOrDefault(layers())).seed((Long) getOrDefault(seed()));
    ifSet(shares(), trainer::shares);
    ifSet(pretrainEpochs(), count -> trainer.pretrainEpochs((Integer) count));
    ifSet(epochs(), count -> trainer.epochs((Integer) count));
    ifSet(predictorEpochs(), count -> trainer.predictorEpochs((Integer) count));
    ifSet(batchSize(), rows -> trainer.batchSize((Integer) rows));
    ifSet(chains(), count -> trainer.chains((Integer) count));
    ifSet(learningRate(), rate -> trainer.learningRate((Double) rate));
    ifSet(weightDecay(), decay -> trainer.weightDecay((Double) decay));
    return trainer;
  }

  private <V> void ifSet(Param<V> param, Consumer<V> setter) {
    if (isSet(param)) {
      setter.accept(getOrDefault(param));
    }
  }
}
