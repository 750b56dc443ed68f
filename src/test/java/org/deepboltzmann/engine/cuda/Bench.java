package org.deepboltzmann.engine.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jcuda.driver.CUevent;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import org.deepboltzmann.model.RunFailedException;

/** A fresh context, with the kernels of {@code faults.cu}, two streams and two buffers. */
final class Bench {
  static final int CELLS = 64;
  static final int BYTES = CELLS * Float.BYTES;

  final CUstream main = Driver.createStream();
  final CUstream side = Driver.createStream();
  final long cells = Driver.allocate(BYTES);
  final long spare = Driver.allocate(BYTES);
  final Driver.Pinned pinned = Driver.allocatePinned(BYTES);
  private final CUevent event = Driver.createEvent();
  private final CUmodule module =
      Driver.loadModule(
          Nvrtc.compile(KernelSource.resource("faults.cu"), Map.of(), "sm_90").image());

  private Bench() {}

  /** The work must raise no violation. */
  static void accepts(Consumer<Bench> work) {
    assertEquals(List.of(), violationsOf(work));
  }

  /** The work must fail, with one violation that says so. */
  static void refuses(String complaint, Consumer<Bench> work) {
    List<String> violations =
        violationsOf(
            bench ->
                assertThrows(
                    RunFailedException.class,
                    () -> {
                      work.accept(bench);
                      bench.finish();
                    },
                    complaint));
    assertEquals(1, violations.size(), violations::toString);
    assertTrue(violations.get(0).contains(complaint), violations.get(0));
  }

  void launch(String kernel, int blocks, int threads, int number) {
    launch(main, kernel, blocks, threads, number);
  }

  void launch(CUstream stream, String kernel, int blocks, int threads, int number) {
    Number[] arguments = {cells, number};
    Driver.launch(Driver.function(module, kernel), kernel, blocks, threads, stream, arguments);
  }

  void fill(CUstream stream, int value) {
    launch(stream, "fill", 1, CELLS, value);
  }

  void order(CUstream earlier, CUstream later) {
    Driver.order(earlier, event, later);
  }

  void finish() {
    Driver.synchronize(main, "waiting");
    Driver.synchronize(side, "waiting");
  }

  float read(int cell) {
    Driver.download(cells + (long) cell * Float.BYTES, pinned, Float.BYTES, main);
    Driver.synchronize(main, "waiting");
    return pinned.bytes().getFloat(0);
  }

  /** Releasing the context frees the bench, and the leaks that it then reports are dropped. */
  private static List<String> violationsOf(Consumer<Bench> work) {
    Driver.bind(Driver.retainContext(Driver.device(0)));
    work.accept(new Bench());
    List<String> violations = Emulator.violations();
    Driver.releaseContext(Driver.device(0));
    Emulator.violations();
    return violations;
  }
}
