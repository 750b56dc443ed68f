package org.deepboltzmann.engine.cuda;

import static org.deepboltzmann.engine.cuda.Emulator.Count.ALLOCATIONS;
import static org.deepboltzmann.engine.cuda.Emulator.Count.DIRECT_LAUNCHES;
import static org.deepboltzmann.engine.cuda.Emulator.Count.DOWNLOADS;
import static org.deepboltzmann.engine.cuda.Emulator.Count.GRAPH_LAUNCHES;
import static org.deepboltzmann.engine.cuda.Emulator.Count.LIVE_HANDLES;
import static org.deepboltzmann.engine.cuda.Emulator.Count.SYNCHRONIZATIONS;
import static org.deepboltzmann.engine.cuda.Emulator.Count.UPLOADS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.engine.Input;
import org.deepboltzmann.engine.Matrix;
import org.deepboltzmann.engine.Memo;
import org.deepboltzmann.engine.Program;
import org.deepboltzmann.engine.Schedule;
import org.deepboltzmann.engine.Scope;
import org.deepboltzmann.engine.Site;
import org.deepboltzmann.engine.Table;
import org.deepboltzmann.engine.Tick;
import org.deepboltzmann.engine.cuda.Emulator.Count;
import org.deepboltzmann.engine.cuda.Emulator.Setting;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.infer.Sampler;
import org.deepboltzmann.jobs.Conformance;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Units;
import org.deepboltzmann.train.Trainer;
import org.junit.jupiter.api.Test;

/** The CUDA engine, unchanged, on the emulator. None of this is a run on a GPU. */
@Emulated
class EmulatedEngineTest {
  private static final EngineOptions DEFAULTS = EngineOptions.defaults();

  @Test
  void conformsWithGraphs() {
    assertTrue(Emulator.counting(() -> conforms(DEFAULTS)).get(GRAPH_LAUNCHES) > 0);
  }

  @Test
  void conformsWithoutGraphs() {
    assertEquals(
        0, Emulator.counting(() -> conforms(DEFAULTS.withGraphs(false))).get(GRAPH_LAUNCHES));
  }

  @Test
  void graphsDoNotChangeTheBits() {
    assertArrayEquals(trainedWeights(DEFAULTS.withGraphs(false)), trainedWeights(DEFAULTS));
  }

  @Test
  void aCardNewerThanNvrtcRunsThePtx() {
    float[] expected = trainedWeights(DEFAULTS);
    Setting.CAPABILITY.set(91);
    assertArrayEquals(expected, trainedWeights(DEFAULTS));
  }

  @Test
  void enginesOnSeveralThreadsAndDevicesGiveTheBitsOfOneAlone() {
    float[] expected = trainedWeights(DEFAULTS);
    IntStream.of(0, 0, 0, 1)
        .mapToObj(device -> onNewThread(() -> trainedWeights(DEFAULTS.withDevice(device))))
        .toList()
        .forEach(weights -> assertArrayEquals(expected, weights.join()));
  }

  @Test
  void twoDevicesTakeTurnsOnOneThread() {
    try (Engine first = open(DEFAULTS);
        Engine second = open(DEFAULTS.withDevice(1))) {
      assertTrue(second.detail().contains("emulator 1"), second.detail());
      Matrix one = new Scope(first).matrix(1, new float[] {1});
      Matrix two = new Scope(second).matrix(1, new float[] {2});
      one.close();
      assertArrayEquals(new float[] {2}, two.read());
    }
  }

  @Test
  void anyThreadMayUseAndCloseAnEngine() {
    Engine engine = open(DEFAULTS);
    Matrix from = onNewThread(() -> new Scope(engine).matrix(1, new float[] {3, 4})).join();
    Matrix into = engine.matrix(1, 2);
    Program program = engine.program(() -> engine.input(Input.of(1, 2).withBias(from), into));
    onNewThread(() -> Emulator.counting(() -> program.run(Schedule.plain(0, 0, 3)))).join();
    assertArrayEquals(new float[] {3, 4}, onNewThread(into::read).join());
    onNewThread(() -> Emulator.counting(engine::close)).join();
    assertEquals(0, LIVE_HANDLES.read());
    engine.close();
    program.close();
    assertThrows(IllegalStateException.class, into::read);
  }

  @Test
  void aJobFreesAllThatItAllocates() {
    try (Engine engine = open(DEFAULTS)) {
      trainEvaluateAndSample(engine);
      assertEquals(0, Emulator.counting(() -> trainEvaluateAndSample(engine)).get(LIVE_HANDLES));
    }
  }

  /** A program's first step is launched call by call, and its first run allocates. */
  @Test
  void aStepIsOneGraphLaunchAndNothingElse() {
    List<CountedRun> runs = new ArrayList<>();
    try (Engine engine = open(DEFAULTS)) {
      trainEvaluateAndSample(counted(engine, runs));
    }
    assertTrue(runs.stream().anyMatch(run -> !run.first() && run.steps() >= 10), runs::toString);
    for (CountedRun run : runs) {
      Map<Count, Integer> counts = run.counts();
      assertEquals(run.steps() - (run.first() ? 1 : 0), counts.get(GRAPH_LAUNCHES), run::toString);
      assertEquals(0, counts.get(DOWNLOADS), run::toString);
      // The schedule, its rows and its start go up before the first step; one wait follows the
      // last.
      assertTrue(counts.get(UPLOADS) <= 3, run::toString);
      assertTrue(counts.get(SYNCHRONIZATIONS) <= (run.first() ? 5 : 4), run::toString);
      if (!run.first()) {
        assertEquals(0, counts.get(ALLOCATIONS) + counts.get(DIRECT_LAUNCHES), run::toString);
      }
    }
  }

  @Test
  void onlyATrainingProgramUsesTf32() {
    float fine = 1 + 0x1p-14f;
    try (Engine engine = open(DEFAULTS.withTf32(true))) {
      Scope scope = new Scope(engine);
      Matrix factor = scope.matrix(1, new float[] {fine});
      Matrix into = scope.matrix(1, 1);
      Runnable step = () -> engine.input(Input.of(1, 1).withBelow(factor, factor), into);
      Program training = engine.trainingProgram(step);
      Program exact = engine.program(step);
      for (int round = 0; round < 3; round++) {
        training.run(Schedule.plain(0, 0, 1));
        assertEquals(1, into.read()[0]);
        exact.run(Schedule.plain(0, 0, 1));
        assertEquals(fine * fine, into.read()[0]);
      }
    }
  }

  @Test
  void aTableThatDoesNotFitIsStreamedAndGivesTheSameBits() {
    List<String> notes = new ArrayList<>();
    short[] resident = gatherEveryRow(1 << 20, notes);
    assertEquals(List.of(), notes);
    assertArrayEquals(resident, gatherEveryRow(40_000, notes));
    assertTrue(notes.get(0).contains("streamed"), notes::toString);
  }

  @Test
  void aLongScheduleOutgrowsItsBufferUnderAGraph() {
    try (Engine engine = open(DEFAULTS)) {
      Table table = engine.table(Rows.of(Units.binary(1), new float[] {0.125f, 0.375f}));
      Matrix batch = engine.matrix(1, 1);
      Program program = engine.program(() -> engine.gather(table, batch, null, null));
      program.run(new Schedule(0, 0, Collections.nCopies(2, Tick.PLAIN), new int[2]));
      int[] rows = new int[3_000_000];
      rows[rows.length - 1_000_000] = 1;
      program.run(new Schedule(0, 0, Collections.nCopies(3, Tick.PLAIN), rows));
      assertArrayEquals(new float[] {0.375f}, batch.read());
    }
  }

  @Test
  void aModelThatDoesNotFitIsRefusedWithTheBytesNeededAndFree() {
    try (Engine engine = open(DEFAULTS)) {
      Emulator.leaveFree(1000);
      String refusal = failure(() -> train(engine));
      assertTrue(refusal.matches(".* needs [\\d,]+ bytes on the GPU, but 1,000 are .*"), refusal);
      refusal = failure(() -> engine.matrix(100, 8));
      assertTrue(refusal.startsWith("A 100×8 matrix needs 3,200 bytes"), refusal);
    }
  }

  @Test
  void whicheverAllocationFailsTheMessageSaysSoAndNothingLeaks() {
    Runnable job =
        () -> {
          try (Engine engine = open(DEFAULTS)) {
            Evaluator.defaults().temperatures(3).chains(4).evaluate(blank(), rows(5), engine);
          }
        };
    int allocations = Emulator.counting(job).get(ALLOCATIONS);
    assertTrue(allocations > 20);
    for (int doomed = 1; doomed <= allocations; doomed++) {
      Setting.FAIL_ALLOCATION.set(doomed);
      String message = failure(job);
      assertTrue(message.matches(".*(bytes on the GPU|OUT_OF_MEMORY|ALLOC_FAILED).*"), message);
      assertEquals(0, LIVE_HANDLES.read(), message);
    }
  }

  @Test
  void aLaunchFailureNamesItsStepsAndANewEngineWorks() {
    for (boolean graphs : new boolean[] {true, false}) {
      try (Engine engine = open(DEFAULTS.withGraphs(graphs))) {
        Matrix into = engine.matrix(1, 1);
        Setting.FAIL_LAUNCH.set(7);
        String message =
            failure(
                () ->
                    engine.run(
                        Schedule.plain(0, 20, 10), () -> engine.input(Input.of(1, 1), into)));
        assertTrue(message.contains("steps 20 to 29 (CUDA_ERROR_LAUNCH_FAILED)"), message);
      }
    }
  }

  /** Launches 1 to 3 are the first step, and 4 to 6 its capture, with a branch open. */
  @Test
  void aRefusedLaunchNamesItsKernelAndTheEngineGoesOn() {
    for (int doomed = 1; doomed <= 6; doomed++) {
      try (Engine engine = open(DEFAULTS)) {
        Input one = Input.of(1, 1).withBias(new Scope(engine).matrix(1, new float[] {1}));
        Matrix left = engine.matrix(1, 1);
        Matrix right = engine.matrix(1, 1);
        Program program =
            engine.program(
                () ->
                    engine.concurrently(
                        () -> engine.input(one, left), () -> engine.input(one, right)));
        Setting.REFUSE_LAUNCH.set(doomed);
        String message = failure(() -> program.run(Schedule.plain(0, 0, 2)));
        assertTrue(message.matches(".*the kernel (advance|input) .*OUT_OF_RESOURCES.*"), message);
        right.write(new float[1]);
        program.run(Schedule.plain(0, 0, 2));
        assertArrayEquals(new float[] {1}, right.read());
      }
    }
  }

  private record CountedRun(int steps, boolean first, Map<Count, Integer> counts) {}

  /** The engine, with each run of each of its programs counted. */
  private static Engine counted(Engine engine, List<CountedRun> runs) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("run")) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          }
          Object result = method.invoke(engine, arguments);
          return result instanceof Program program ? counted(program, runs) : result;
        };
    Class<?>[] types = {Engine.class};
    return (Engine) Proxy.newProxyInstance(Engine.class.getClassLoader(), types, handler);
  }

  private static Program counted(Program program, List<CountedRun> runs) {
    return new Program() {
      private boolean first = true;

      @Override
      public void run(Schedule schedule) {
        Map<Count, Integer> counts = Emulator.counting(() -> program.run(schedule));
        runs.add(new CountedRun(schedule.steps(), first, counts));
        first = false;
      }

      @Override
      public void close() {
        program.close();
      }
    };
  }

  /** Each row of a table of 100 kB, drawn in its step of a scattered order. */
  private static short[] gatherEveryRow(long freeBytes, List<String> notes) {
    Listener listener =
        new Listener() {
          @Override
          public void note(String message) {
            notes.add(message);
          }
        };
    try (Engine engine = Engines.open("cuda", DEFAULTS, listener)) {
      Rows rows = rows(5 * 211);
      Memo memo = engine.memo(rows.count(), rows.units().count());
      Matrix batch = engine.matrix(5, rows.units().count());
      Emulator.leaveFree(freeBytes);
      Table table = engine.table(rows);
      int[] order = IntStream.range(0, rows.count()).map(i -> i * 17 % rows.count()).toArray();
      engine.run(
          new Schedule(1, 0, Collections.nCopies(211, Tick.PLAIN), order),
          () -> {
            engine.gather(table, batch, Site.of(Site.Purpose.DATA, 0), null);
            engine.remember(batch, memo);
          });
      return memo.read(0, rows.count());
    }
  }

  private static void conforms(EngineOptions options) {
    try (Engine engine = open(options)) {
      assertTrue(engine.detail().contains("emulator"), engine.detail());
      List<Conformance.Difference> differences = Conformance.check(engine);
      assertFalse(differences.isEmpty());
      assertEquals(List.of(), differences.stream().filter(each -> !each.passed()).toList());
    }
  }

  private static void trainEvaluateAndSample(Engine engine) {
    Dbm model = train(engine);
    Evaluator.defaults().temperatures(30).chains(4).evaluate(model, rows(9), engine);
    Sampler.defaults().burnIn(20).sample(model, 3, engine);
  }

  private static float[] trainedWeights(EngineOptions options) {
    try (Engine engine = open(options)) {
      return train(engine).weights(1);
    }
  }

  private static Dbm train(Engine engine) {
    Trainer trainer = Trainer.layers(13, 7, 5).pretrainEpochs(1).epochs(2).batchSize(5).chains(3);
    return trainer.run(Encoding.binary(23), rows(53), engine).model();
  }

  private static Dbm blank() {
    List<float[]> weights = List.of(new float[23 * 5], new float[5 * 3]);
    return Dbm.of(Encoding.binary(23), weights, List.of(new float[23], new float[5], new float[3]));
  }

  private static Rows rows(int count) {
    Random random = new Random(1);
    float[] values = new float[count * 23];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat();
    }
    return Rows.of(Units.binary(23), values);
  }

  private static Engine open(EngineOptions options) {
    return Engines.open("cuda", options, Listener.SILENT);
  }

  private static String failure(Runnable work) {
    return assertThrows(RunFailedException.class, work::run).getMessage();
  }

  private static <T> CompletableFuture<T> onNewThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }
}
