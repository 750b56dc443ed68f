package org.deepboltzmann.spark;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.get;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.zip_with;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.ml.functions;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.infer.Imputer;
import org.deepboltzmann.internal.columns.Codec;
import org.deepboltzmann.internal.columns.Codecs;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;

/**
 * The input columns with their gaps filled: a struct of them, or the one vector or array. A task
 * spells only the gaps, so the other cells stay as they were.
 *
 * @param amongAll the modelled columns' places in a list that also has the left-out ones
 * @param all the length of such a list
 */
record FilledOutput(Inputs inputs, List<Integer> amongAll, int all, long seed) implements Output {
  @Override
  public DataType type() {
    List<StructField> fields =
        IntStream.range(0, inputs.fields().size())
            .mapToObj(
                i -> DataTypes.createStructField(inputs.fields().get(i).name(), cellType(i), true))
            .toList();
    return inputs.isList() ? inputs.fields().get(0).dataType() : DataTypes.createStructType(fields);
  }

  @Override
  public DataType computedType() {
    return DataTypes.createArrayType(DataTypes.StringType);
  }

  /** A column of nothing but nulls has no type of its own. */
  private DataType cellType(int column) {
    DataType type = inputs.fields().get(inputs.isList() ? 0 : column).dataType();
    if (inputs.isList()) {
      return type instanceof ArrayType array ? array.elementType() : DataTypes.DoubleType;
    }
    return type.equals(DataTypes.NullType) ? DataTypes.StringType : type;
  }

  @Override
  public List<String[]> compute(Dbm model, Dataset block, Engine engine, Listener listener) {
    var columns = model.encoding().modelled();
    Codec[] codecs = Codecs.of(columns, new int[columns.size()], false);
    List<UnaryOperator<String>> respellings =
        IntStream.range(0, codecs.length)
            .mapToObj(c -> Casts.respelling(columns.get(c), cellType(c)))
            .toList();
    List<BitSet> gaps = block.gaps();
    int[] gapped = IntStream.range(0, gaps.size()).filter(r -> !gaps.get(r).isEmpty()).toArray();
    String[][] filled = new String[gaps.size()][codecs.length];
    if (gapped.length > 0) {
      new Imputer(0, seed, listener, true)
          .stream(
              model,
              block.rows().select(gapped),
              engine,
              done -> {
                for (int i = 0; i < done.rows(); i++) {
                  int row = gapped[done.firstRow() + i];
                  for (int c : gaps.get(row).stream().toArray()) {
                    String cell = codecs[c].spelling(done.means(), i * model.size(0));
                    filled[row][c] = respellings.get(c).apply(cell);
                  }
                }
              });
    }
    return Arrays.asList(filled);
  }

  @Override
  public Column finish(Column spelled) {
    List<StructField> fields = inputs.fields();
    if (inputs.isList()) {
      return finishList(fields.get(0), spelled);
    }
    return struct(
        IntStream.range(0, fields.size())
            .mapToObj(
                i -> {
                  String name = fields.get(i).name();
                  return coalesce(get(spelled, lit(i)).cast(cellType(i)), Inputs.column(name))
                      .as(name);
                })
            .toArray(Column[]::new));
  }

  private Column finishList(StructField field, Column spelled) {
    Column given = Inputs.column(field.name());
    boolean vector = !(field.dataType() instanceof ArrayType);
    Column cells =
        vector ? when(given.isNotNull(), functions.vector_to_array(given, "float64")) : given;
    Column filled =
        zip_with(
            inPlace(spelled, cells),
            coalesce(cells, array()),
            (gap, cell) -> coalesce(gap.cast(cellType(0)), cell));
    return vector ? functions.array_to_vector(filled) : filled;
  }

  /** The modelled cells' spellings, spread out if the list also has the left-out columns. */
  private Column inPlace(Column spelled, Column cells) {
    if (amongAll.size() == all) {
      return spelled;
    }
    Column[] spread =
        IntStream.range(0, all)
            .mapToObj(cell -> get(spelled, lit(amongAll.indexOf(cell))))
            .toArray(Column[]::new);
    return when(size(cells).equalTo(all), array(spread)).otherwise(spelled);
  }
}
