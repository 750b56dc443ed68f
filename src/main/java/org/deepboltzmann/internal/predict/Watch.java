package org.deepboltzmann.internal.predict;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.internal.predict.ForwardPass.Dropout;

/** A network's loss on some of the examples, as it stands. */
public final class Watch {
  /** The factors on the log-odds that are tried: 2^(k/4). */
  private static final int[] QUARTERS = IntStream.rangeClosed(-4, 6).toArray();

  /**
   * A weighted mean loss.
   *
   * @param error its standard error
   * @param sharpening the factor on the outputs
   */
  public record Loss(double mean, double error, double sharpening) {}

  private final Answers answers;
  private final int[] rows;
  private final Matrix outputs;
  private final Program forward;

  public Watch(Stack stack, RowStore examples, Answers answers, int[] rows, Scope scope) {
    this.answers = answers;
    this.rows = rows;
    Matrix features = scope.matrix(Math.min(Settling.BLOCK, rows.length), stack.size(0));
    ForwardPass pass = new ForwardPass(stack, features, Dropout.NONE, true, scope);
    this.outputs = pass.outputs();
    this.forward =
        scope.program(
            () -> {
              scope.engine().gather(examples, features, null, null);
              pass.run();
            });
  }

  /** If {@code calibrated}, under the factor on the outputs that does best. */
  public Loss measure(boolean calibrated) {
    float[][] given = outputs();
    Loss best = loss(given, 1);
    for (int quarters : calibrated ? QUARTERS : new int[0]) {
      Loss other = loss(given, StrictMath.pow(2, quarters / 4.0));
      best = other.mean() < best.mean() ? other : best;
    }
    return best;
  }

  private float[][] outputs() {
    float[][] given = new float[rows.length][];
    int width = outputs.columns();
    for (int first = 0; first < rows.length; first += outputs.rows()) {
      forward.run(Schedule.batch(0, 0, Arrays.copyOfRange(rows, first, first + outputs.rows())));
      float[] block = outputs.read();
      for (int row = 0; row < outputs.rows() && first + row < rows.length; row++) {
        given[first + row] = Arrays.copyOfRange(block, row * width, (row + 1) * width);
      }
    }
    return given;
  }

  private Loss loss(float[][] given, double sharpening) {
    double total = 0;
    double sum = 0;
    double squares = 0;
    double[] scaled = new double[outputs.columns()];
    for (int at = 0; at < rows.length; at++) {
      float[] own = given[at];
      Arrays.setAll(scaled, output -> sharpening * own[output]);
      double loss = answers.loss(rows[at], scaled);
      double weight = answers.weights()[rows[at]];
      total += weight;
      sum += weight * loss;
      squares += weight * loss * loss;
    }
    double mean = sum / total;
    double variance = Math.max(0, squares / total - mean * mean);
    return new Loss(mean, Math.sqrt(variance / rows.length), sharpening);
  }
}
