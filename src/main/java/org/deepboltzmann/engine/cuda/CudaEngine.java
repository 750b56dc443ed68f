package org.deepboltzmann.engine.cuda;

import java.util.Optional;
import java.util.Set;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.engine.spi.Activation;
import org.deepboltzmann.engine.spi.Annealing;
import org.deepboltzmann.engine.spi.Ascent;
import org.deepboltzmann.engine.spi.Input;
import org.deepboltzmann.engine.spi.Matrix;
import org.deepboltzmann.engine.spi.Memo;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.RowStore;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Sum;
import org.deepboltzmann.engine.spi.Tally;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.jspecify.annotations.Nullable;

/** State lives on the device. Operations only record themselves, for a program to run. */
public final class CudaEngine implements Engine {
  /** The lanes that a fine-tuning step opens, for which {@link #requireMemory} leaves room. */
  private static final int USUAL_LANES = 6;

  private final Device device;
  private final EngineOptions options;
  private final Listener listener;
  private final boolean tensorCores;
  private final String detail;
  private final Staging staging;
  private final StepFeed feed;
  private final UnitTables tables;
  private CudaProgram.@Nullable Steps recording;

  /** What {@link #requireMemory} last vouched for, less what has been allocated since. */
  private long promised;

  private CudaEngine(Device device, EngineOptions options, Listener listener, String libraries) {
    this.device = device;
    this.options = options;
    this.listener = listener;
    Optional<String> obstacle =
        options.tensorCores() ? Installation.withoutTensorCores(device) : Optional.empty();
    obstacle.ifPresent(listener::note);
    tensorCores = options.tensorCores() && obstacle.isEmpty();
    detail = device.description() + ", " + libraries + (tensorCores ? ", tensor cores" : "");
    device.loadKernels(tensorCores);
    staging = new Staging(device);
    feed = new StepFeed(device, staging);
    tables = new UnitTables(device, staging);
  }

  /** Touches no class of JCuda until CUDA has been found. */
  public static Engine open(EngineOptions options, Listener listener) {
    String libraries = Installation.load(options.device());
    Device device = new Device(options.device());
    try {
      return device.call(() -> new CudaEngine(device, options, listener, libraries));
    } catch (RuntimeException failure) {
      device.close();
      throw failure;
    }
  }

  @Override
  public String name() {
    return "cuda";
  }

  @Override
  public String detail() {
    return detail;
  }

  /**
   * A step's products and gradients take up to half as much again as the state that they serve.
   * Limbs and their sums double the whole.
   */
  @Override
  public void requireMemory(long bytes, String purpose) {
    device.run(
        () -> {
          long workspaces = Math.max(0, USUAL_LANES - device.laneCount()) * device.workspaceBytes();
          long needed = (long) ((tensorCores ? 3 : 1.5) * bytes + workspaces);
          if (needed > Driver.freeBytes()) {
            throw device.tooLittleMemory(needed, purpose);
          }
          promised = needed;
        });
  }

  @Override
  public Matrix matrix(int rows, int columns) {
    long bytes = DeviceMatrix.bytes(rows, columns);
    promised = Math.max(0, promised - bytes);
    Buffer cells = device.call(() -> device.zeros(bytes, "A " + rows + "×" + columns + " matrix"));
    return new DeviceMatrix(device, staging, rows, columns, cells);
  }

  @Override
  public Tally tally(int rows) {
    Buffer sums = device.call(() -> device.zeros(DeviceTally.bytes(rows), "A tally"));
    return new DeviceTally(device, staging, rows, sums);
  }

  @Override
  public Memo memo(int rows, int columns) {
    long bytes = (long) rows * columns * Short.BYTES;
    String purpose = "Keeping " + columns + " probabilities for each of " + rows + " rows";
    promised = Math.max(0, promised - bytes);
    Buffer codes = device.call(() -> device.zeros(bytes, purpose));
    return new DeviceMemo(device, staging, rows, columns, codes);
  }

  /** A table may take half of the memory that nothing else is known to need. */
  @Override
  public RowStore rowStore(Rows rows) {
    return rowStore(rows, (device.call(Driver::freeBytes) - promised) / 2);
  }

  /** A table that is streamed if it is larger than {@code budget} bytes. */
  RowStore rowStore(Rows rows, long budget) {
    DeviceRowStore store = device.call(() -> new DeviceRowStore(device, staging, rows, budget));
    if (store.resident() == null) {
      listener.note("The data do not fit on the GPU, so they are streamed to it in blocks.");
    }
    return store;
  }

  @Override
  public Program program(Runnable step) {
    return new CudaProgram(device, staging, feed, options.graphs(), () -> record(step, false));
  }

  @Override
  public Program trainingProgram(Runnable step) {
    return new CudaProgram(
        device, staging, feed, options.graphs(), () -> record(step, options.tf32()));
  }

  @Override
  public boolean trainsInTf32() {
    return options.tf32();
  }

  @Override
  public boolean usesTensorCores() {
    return tensorCores;
  }

  @Override
  public void input(Input input, Matrix into) {
    steps().layers().input(input, into);
  }

  @Override
  public void update(Update update) {
    steps().layers().update(update);
  }

  @Override
  public void anneal(Annealing annealing) {
    steps().layers().anneal(annealing);
  }

  @Override
  public void ascend(Ascent ascent) {
    new GradientStep(steps().recording(), feed.current(), ascent).record();
  }

  @Override
  public void activate(Activation activation) {
    new CellSteps(steps().recording()).activate(activation);
  }

  @Override
  public void add(Sum sum) {
    new CellSteps(steps().recording()).add(sum);
  }

  @Override
  public void gather(RowStore store, Matrix into, @Nullable Site draw, @Nullable Matrix present) {
    steps().batches().gather((DeviceRowStore) store, into, draw, present);
  }

  @Override
  public void recall(Memo memo, Matrix into) {
    steps().batches().exchange(Kernel.RECALL, (DeviceMemo) memo, into);
  }

  @Override
  public void remember(Matrix values, Memo memo) {
    steps().batches().exchange(Kernel.REMEMBER, (DeviceMemo) memo, values);
  }

  @Override
  public void concurrently(Runnable first, Runnable second) {
    steps().recording().concurrently(first, second);
  }

  @Override
  public void close() {
    device.close();
  }

  private CudaProgram.Steps record(Runnable step, boolean tf32) {
    CudaProgram.Steps inFloats = record(step, tf32, Set.of());
    return tensorCores ? record(step, tf32, inFloats.layers().cores().binary()) : inFloats;
  }

  private CudaProgram.Steps record(Runnable step, boolean tf32, Set<Matrix> binary) {
    Recording work = new Recording(device, tf32);
    Address current = feed.current();
    TensorCores cores = new TensorCores(work, binary);
    CudaProgram.Steps steps =
        new CudaProgram.Steps(
            work,
            new LayerSteps(work, device.tiles(), cores, tables, current),
            new BatchSteps(work, tables, current));
    work.launch(Kernel.ADVANCE, 1, 1, current);
    recording = steps;
    try {
      device.record(step);
    } finally {
      recording = null;
    }
    cores.prepare();
    return steps;
  }

  private CudaProgram.Steps steps() {
    if (recording == null) {
      throw new IllegalStateException("An operation was called outside a program.");
    }
    return recording;
  }
}
