package org.deepboltzmann.engine.cuda;

import java.nio.ByteBuffer;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Tick;

/**
 * A whole schedule in device memory, as the chain of records in {@code kernels/step.cuh}. Graphs
 * point only at the current record, so the chain may move when it has to grow.
 */
final class StepFeed {
  private static final int STEP_BYTES = 72;
  private static final long FIRST_CAPACITY = 1 << 20;

  private final Device device;
  private final Staging staging;
  private final Buffer current;
  private Buffer chain;
  private long capacity = FIRST_CAPACITY;

  StepFeed(Device device, Staging staging) {
    this.device = device;
    this.staging = staging;
    current = device.zeros(STEP_BYTES, "A step");
    chain = device.allocate(capacity, "A schedule");
  }

  /** Where kernels find the step that is running. */
  Address current() {
    return current;
  }

  /**
   * Uploads the schedule, so that the next {@link Kernel#ADVANCE} starts its first step.
   *
   * @param block how many steps' batches a streamed table's window holds
   */
  void load(Schedule schedule, int block) {
    int steps = schedule.steps();
    long batchBytes = (long) schedule.batchSize() * Integer.BYTES;
    int[] streams = schedule.streams();
    reserve(steps * (STEP_BYTES + batchBytes) + (long) streams.length * Integer.BYTES);
    long first = chain.value();
    long rows = first + (long) steps * STEP_BYTES;
    long words = rows + steps * batchBytes;
    staging.upload(
        first,
        steps,
        STEP_BYTES,
        (index, bytes) -> {
          bytes.putLong(first + (index + 1L) * STEP_BYTES).putLong(rows + index * batchBytes);
          bytes.putLong(schedule.seed()).putInt(schedule.firstStep() + index).putInt(index % block);
          putTick(schedule.tick(index), bytes);
          bytes.putLong(words).putInt(streams.length).putInt(0);
        });
    staging.upload(
        words, streams.length, Integer.BYTES, (row, bytes) -> bytes.putInt(streams[row]));
    if (batchBytes > 0) {
      staging.upload(rows, steps, batchBytes, (index, bytes) -> putBatch(schedule, index, bytes));
    }
    staging.upload(current.value(), 1, Long.BYTES, (only, bytes) -> bytes.putLong(first));
  }

  private void reserve(long bytes) {
    if (bytes > capacity) {
      Buffer larger = device.allocate(bytes, "A schedule");
      chain.free();
      chain = larger;
      capacity = bytes;
    }
  }

  private static void putTick(Tick tick, ByteBuffer bytes) {
    bytes.putFloat(tick.rate()).putFloat(tick.momentum()).putFloat(tick.averaging());
    bytes.putFloat(tick.betaBefore()).putFloat(tick.beta()).putFloat(tick.betaAfter());
  }

  private static void putBatch(Schedule schedule, int index, ByteBuffer bytes) {
    int size = schedule.batchSize();
    for (int position = 0; position < size; position++) {
      bytes.putInt(schedule.row(index, position));
    }
  }
}
