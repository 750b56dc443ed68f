package org.deepboltzmann.engine.cpu;

import static org.deepboltzmann.engine.cpu.Lanes.TILE;
import static org.deepboltzmann.engine.cpu.Lanes.TILE_ROWS;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.deepboltzmann.engine.spi.Input;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The kernels on one thread. It shares the engine's package, since they are not public. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"--add-modules=jdk.incubator.vector", "-XX:G1HeapRegionSize=1m"})
public class KernelBenchmark {
  private static final Kernels KERNELS = Kernels.BEST;
  private static final Workers ONE_THREAD = new Workers(1, Workers.GRAIN);
  private static final Noise NOISE = new Noise(1, 2, 3, new int[0]);
  private static final Tile WHOLE = new Tile(0, 0, TILE_ROWS);

  /** 100 rows of 500 states, of which the given share are on. */
  @State(Scope.Thread)
  public static class States {
    @Param({"0.03", "0.13", "0.33", "1"})
    public double density;

    final Panels values = new Panels(100, 500);

    @Setup
    public void fill() {
      Random random = new Random(1);
      float[] cells = new float[100 * 500];
      for (int cell = 0; cell < cells.length; cell++) {
        cells[cell] = random.nextDouble() < density ? 1 : 0;
      }
      values.write(cells);
    }
  }

  /** 500 by 1,000 weights, and a tile's inputs with their probabilities and random words. */
  @State(Scope.Thread)
  public static class Layer {
    final Panels weights = new Panels(500, 1000);
    final Scratch tile = new Scratch();

    @Setup
    public void fill() {
      Random random = new Random(2);
      float[] cells = new float[500 * 1000];
      for (int cell = 0; cell < cells.length; cell++) {
        cells[cell] = (float) random.nextGaussian();
      }
      weights.write(cells);
      System.arraycopy(cells, 0, tile.inputs, 0, TILE);
      KERNELS.logistic(tile.inputs, tile.means, TILE);
      KERNELS.philox(NOISE, 0, WHOLE, Lanes.PANEL, tile.planes, tile.words);
    }
  }

  /** 100 million floating-point operations, if dense. */
  @Benchmark
  public void product(States states, Layer layer) {
    Input input = Input.of(100, 1000).withBelow(states.values, layer.weights);
    new LayerInput(input, ONE_THREAD).forEachTile((tile, scratch) -> {});
  }

  @Benchmark
  public void pack(States states) {
    states.values.changed();
    Panels.leftSide(states.values, 0.5f, ONE_THREAD);
  }

  @Benchmark
  public void transpose(Layer layer) {
    layer.weights.changed();
    layer.weights.transpose(ONE_THREAD);
  }

  @Benchmark
  public void tilePhilox(Layer layer) {
    KERNELS.philox(NOISE, 0, WHOLE, Lanes.PANEL, layer.tile.planes, layer.tile.words);
  }

  @Benchmark
  public void tileLogistic(Layer layer) {
    KERNELS.logistic(layer.tile.inputs, layer.tile.means, TILE);
  }

  @Benchmark
  public void tileNormal(Layer layer) {
    KERNELS.normal(layer.tile.words, layer.tile.words, layer.tile.normals, TILE);
  }

  @Benchmark
  public void tileSoftplusGain(Layer layer) {
    Scratch tile = layer.tile;
    System.arraycopy(tile.inputs, 0, tile.slopes, 0, TILE);
    KERNELS.softplusGain(tile.inputs, tile.means, 1e-4f, tile.slopes, TILE);
  }
}
