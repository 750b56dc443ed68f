package org.deepboltzmann.spark;

import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Likelihood;
import org.deepboltzmann.infer.Sampler;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.jspecify.annotations.Nullable;

/** A trained model over DataFrames. It is broadcast once, when a job first needs it. */
public final class DbmModel extends Model<DbmModel> implements DbmParams<DbmModel>, MLWritable {
  private static final long serialVersionUID = 1L;

  private final String uid;
  private final @Nullable StoredModel stored;

  /** For Spark's reader of params: it holds no model. */
  public DbmModel(String uid) {
    this(uid, null);
  }

  DbmModel(String uid, @Nullable StoredModel stored) {
    this.uid = uid;
    this.stored = stored;
    Outputs.setDefaults(this);
  }

  public static DbmModel of(Dbm model) {
    return new DbmModel(Identifiable.randomUID("dbm"), StoredModel.of(model));
  }

  /** From the command's model file or training folder, wherever Spark can read. */
  public static DbmModel fromFile(String path) {
    var hadoop = SparkSession.active().sparkContext().hadoopConfiguration();
    return new DbmModel(Identifiable.randomUID("dbm"), StoredModel.read(path, hadoop));
  }

  /** From what {@link #save} wrote. */
  public static DbmModel load(String path) {
    return read().load(path);
  }

  public static MLReader<DbmModel> read() {
    return new MLReader<>() {
      @Override
      public DbmModel load(String path) {
        DbmModel params = new DefaultParamsReader<DbmModel>().session(sparkSession()).load(path);
        DbmModel model =
            new DbmModel(params.uid, StoredModel.read(path, sc().hadoopConfiguration()));
        return params.copyValues(model, ParamMap.empty());
      }
    };
  }

  /** Writes a folder with the params and the model's file, which the command reads too. */
  @Override
  public MLWriter write() {
    StoredModel model = stored();
    return new DefaultParamsWriter(this) {
      @Override
      public void saveImpl(String path) {
        super.saveImpl(path);
        model.write(path, sc().hadoopConfiguration());
      }
    };
  }

  @Override
  public String uid() {
    return uid;
  }

  public Dbm dbm() {
    return stored().dbm();
  }

  /** The target's labels, in the order of the output "probability"; none if it is a number. */
  public List<String> labels() {
    return PredictionOutput.target(dbm()).column().labels();
  }

  private StoredModel stored() {
    return Objects.requireNonNull(stored, "Get a model from fit, load, fromFile or of.");
  }

  public DoubleParam logZ() {
    return new DoubleParam(
        this, "logZ", "taken from each score; without it, scores only rank the rows");
  }

  public DbmModel setLogZ(double value) {
    return with(logZ(), value);
  }

  @Override
  public DbmModel copy(ParamMap extra) {
    return copyValues(new DbmModel(uid, stored), extra).setParent(parent());
  }

  @Override
  public StructType transformSchema(StructType schema) {
    Output output = Outputs.of(this, schema);
    inputs(schema, output.terms(dbm())); // Refuses a schema that lacks them.
    return Outputs.schema(this, schema, output.type());
  }

  /** Adds the {@link #output}'s column, a partition at a time, with no shuffle. */
  @Override
  public Dataset<Row> transform(Dataset<?> rows) {
    StructType schema = rows.schema();
    Output output = Outputs.of(this, schema);
    Reading reading = reading(rows, inputs(schema, output.terms(dbm())));
    Broadcast<StoredModel> model = stored().broadcast(context(rows.sparkSession()));
    MapPartitionsFunction<Row, Row> add =
        partition -> new Blocks(partition, model.value().dbm(), reading, output);
    String name = Outputs.name(this);
    return rows.toDF()
        .mapPartitions(add, Encoders.row(Outputs.schema(this, schema, output.computedType())))
        .withColumn(name, output.finish(Inputs.column(name)));
  }

  /** {@link #evaluate(Dataset, Evaluator, int)} as the command does, on all of Spark's slots. */
  public Likelihood evaluate(Dataset<?> rows) {
    Evaluator evaluator = Evaluator.defaults().seed((Long) getOrDefault(seed()));
    return evaluate(rows, evaluator, context(rows.sparkSession()).defaultParallelism());
  }

  /**
   * Finds log Z, with the chains split over so many tasks, and scores the rows on the driver. For
   * more rows than it holds, evaluate a sample, and give its log Z to {@link #setLogZ}.
   */
  public Likelihood evaluate(Dataset<?> rows, Evaluator evaluator, int tasks) {
    Column[] columns =
        inputs(rows.schema(), dbm().encoding()).fields().stream()
            .map(field -> Inputs.column(field.name()))
            .toArray(Column[]::new);
    Dataset<Row> cells = rows.select(columns);
    SplitAnnealing annealing =
        new SplitAnnealing(context(rows.sparkSession()), stored(), checked(tasks));
    return ParamNames.spelling(
        () ->
            annealing.evaluate(
                evaluator,
                cells,
                reading(cells, Inputs.of(cells.schema(), List.of(cells.columns())))));
  }

  /** {@link #sample(int, Sampler, boolean, int)} as the command does, on all of Spark's slots. */
  public Dataset<Row> sample(int count) {
    Sampler sampler = Sampler.defaults().seed((Long) getOrDefault(seed()));
    return sample(count, sampler, false, context(SparkSession.active()).defaultParallelism());
  }

  /**
   * New rows in the model's own columns, with the chains split over so many tasks.
   *
   * @param gaps whether to leave cells null as the training rows do
   */
  public Dataset<Row> sample(int count, Sampler sampler, boolean gaps, int tasks) {
    SparkSession session = SparkSession.active();
    return Sampling.of(stored().broadcast(context(session)), sampler, count, gaps)
        .draw(session, checked(tasks));
  }

  private static int checked(int tasks) {
    return Refusal.within("Tasks", tasks, 1, Integer.MAX_VALUE);
  }

  Inputs inputs(StructType schema, Encoding terms) {
    List<String> named = isSet(inputCols()) ? List.of(getOrDefault(inputCols())) : List.of();
    return Inputs.forModel(schema, named, terms);
  }

  private Reading reading(Dataset<?> rows, Inputs inputs) {
    String zone = rows.sparkSession().conf().get("spark.sql.session.timeZone");
    return new Reading(inputs, List.of(getOrDefault(missing())), ZoneId.of(zone, ZoneId.SHORT_IDS));
  }

  private static JavaSparkContext context(SparkSession session) {
    return JavaSparkContext.fromSparkContext(session.sparkContext());
  }
}
