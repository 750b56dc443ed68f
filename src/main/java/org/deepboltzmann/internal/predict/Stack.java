package org.deepboltzmann.internal.predict;

import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Scope;
import org.deepboltzmann.model.Predictor.Member;

/** The parameters of a predictor's {@link Member} in engine memory. */
public record Stack(List<Matrix> weights, List<Matrix> biases, List<Matrix> readouts) {
  public static Stack load(Member member, Scope scope) {
    int depth = member.depth();
    return new Stack(
        IntStream.range(0, depth)
            .mapToObj(l -> scope.matrix(member.size(l), member.weights(l)))
            .toList(),
        IntStream.rangeClosed(0, depth).mapToObj(l -> scope.matrix(1, member.biases(l))).toList(),
        IntStream.rangeClosed(0, depth)
            .mapToObj(l -> scope.matrix(member.outputs(), member.readout(l)))
            .toList());
  }

  public Member read() {
    return new Member(read(weights), read(biases), read(readouts));
  }

  private static List<float[]> read(List<Matrix> matrices) {
    return matrices.stream().map(Matrix::read).toList();
  }

  public int depth() {
    return weights.size();
  }

  public int size(int layer) {
    return readouts.get(layer).columns();
  }

  public int outputs() {
    return readouts.get(0).rows();
  }
}
