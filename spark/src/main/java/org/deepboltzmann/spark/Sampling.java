package org.deepboltzmann.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.deepboltzmann.infer.SampleRounds;
import org.deepboltzmann.infer.Sampler;
import org.deepboltzmann.internal.columns.Codec;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Gaps;
import org.deepboltzmann.model.Listener;
import scala.Tuple2;

/** Draws the command's rows, in its order, with the chains split over tasks. */
record Sampling(
    Broadcast<StoredModel> stored,
    Sampler.Start start,
    int burnIn,
    int thin,
    long seed,
    int count,
    boolean gaps)
    implements Serializable {

  static Sampling of(Broadcast<StoredModel> stored, Sampler sampler, int count, boolean gaps) {
    Refusal.unless(
        sampler.data() == null, "On Spark the chains start from the model's own, or from noise.");
    return new Sampling(
        stored, sampler.start(), sampler.burnIn(), sampler.thin(), sampler.seed(), count, gaps);
  }

  Dataset<Row> draw(SparkSession session, int tasks) {
    Dbm model = stored.value().dbm();
    List<Column> columns = model.encoding().modelled();
    int chains = new Sampler(start, null, burnIn, thin, seed, Listener.SILENT).chains(model, count);
    int parts = Math.min(tasks, chains);
    // Numbers within their bins, and gaps, come from one sequence that runs through all the rows.
    boolean inTurn =
        !pattern(model).rules().isEmpty() || columns.stream().anyMatch(c -> c.bins() != null);
    JavaRDD<Row> spelled =
        JavaSparkContext.fromSparkContext(session.sparkContext())
            .parallelize(IntStream.range(0, parts).boxed().toList(), parts)
            .flatMapToPair(part -> run(edge(part, parts, chains), edge(part + 1, parts, chains)))
            .repartitionAndSortWithinPartitions(new Stretches(inTurn ? 1 : parts, count))
            .values()
            .mapPartitions(this::spell);
    StructType texts = new StructType();
    var cast = new org.apache.spark.sql.Column[columns.size()];
    for (int c = 0; c < cast.length; c++) {
      texts = texts.add("c" + c, DataTypes.StringType);
      cast[c] = Inputs.column("c" + c).cast(Casts.type(columns.get(c))).as(columns.get(c).name());
    }
    return session.createDataFrame(spelled, texts).select(cast);
  }

  private static int edge(int part, int parts, int chains) {
    return (int) ((long) chains * part / parts);
  }

  private Gaps pattern(Dbm model) {
    return gaps ? model.gaps() : Gaps.NONE;
  }

  /** Some chains' units, each row under its number, drawn a round at a time. */
  private Iterator<Tuple2<Integer, float[]>> run(int from, int to) {
    Dbm model = stored.value().dbm();
    Slot slot = Slot.ofTask();
    Sampler sampler = new Sampler(start, null, burnIn, thin, seed, slot);
    int chains = sampler.chains(model, count);
    int units = model.size(0);
    SampleRounds rounds = sampler.rounds(model, count, from, to, Slot.closedWithTask(slot.open()));
    return LongStream.iterate(from, first -> rounds.hasNext(), first -> first + chains)
        .boxed()
        .flatMap(
            first -> {
              Sampler.Block block = rounds.next();
              return IntStream.range(0, block.rows())
                  .mapToObj(
                      row ->
                          new Tuple2<>(
                              first.intValue() + row,
                              Arrays.copyOfRange(block.values(), row * units, (row + 1) * units)));
            })
        .iterator();
  }

  private Iterator<Row> spell(Iterator<float[]> drawn) {
    Dbm model = stored.value().dbm();
    List<Column> columns = model.encoding().modelled();
    Codec[] codecs = Codecs.of(columns, new int[columns.size()], false);
    List<UnaryOperator<String>> respellings =
        columns.stream().map(column -> Casts.respelling(column, Casts.type(column))).toList();
    Random withinBins = new Random(seed);
    SplittableRandom emptying = new SplittableRandom(seed);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return drawn.hasNext();
      }

      @Override
      public Row next() {
        float[] units = pattern(model).punch(drawn.next(), model.size(0), emptying::nextDouble);
        Object[] cells = new Object[codecs.length];
        for (int c = 0; c < cells.length; c++) {
          if (!codecs[c].isMissing(units, 0)) {
            String cell = codecs[c].drawnSpelling(units, 0, withinBins::nextDouble);
            cells[c] = respellings.get(c).apply(cell);
          }
        }
        return RowFactory.create(cells);
      }
    };
  }

  /** Equal stretches of the row numbers. Spark's own would draw the rows twice to find them. */
  private static final class Stretches extends Partitioner {
    private static final long serialVersionUID = 1L;

    private final int parts;
    private final int rows;

    Stretches(int parts, int rows) {
      this.parts = parts;
      this.rows = rows;
    }

    @Override
    public int numPartitions() {
      return parts;
    }

    @Override
    public int getPartition(Object row) {
      return (int) ((long) (Integer) row * parts / rows);
    }
  }
}
