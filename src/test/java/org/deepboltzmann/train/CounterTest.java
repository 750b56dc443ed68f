package org.deepboltzmann.train;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.engine.spi.Annealing;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.engine.spi.Update;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.infer.Imputer;
import org.deepboltzmann.infer.Sampler;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Units;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Within an operation, the unit and row tell draws apart; between them, the step and site must. */
class CounterTest {
  private final Engine reference = Engines.open("reference");
  private final Engine engine =
      (Engine)
          Proxy.newProxyInstance(
              Engine.class.getClassLoader(),
              new Class<?>[] {Engine.class},
              (proxy, method, arguments) -> spy(method, arguments));
  private final Set<String> used = new HashSet<>();
  private final List<String> repeated = new ArrayList<>();
  private long seed;
  private int step;

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "DAMPED")
  void noCounterRepeatsUnderOneSeed(Recipe recipe) {
    Rows rows = Tiny.clusters(1, 250, 5);
    Trainer trainer = Trainer.layers(3, 3, 2).recipe(recipe).pretrainEpochs(2).epochs(2);
    trainer.target("1").predictorEpochs(1);
    Dbm model = trainer.run(Encoding.binary(5), rows, engine).model();
    Evaluator.defaults().temperatures(20).chains(3).evaluate(model, rows, engine);
    Sampler.defaults().from(rows).burnIn(3).thin(2).sample(model, 2500, engine);
    Rows gaps = Rows.of(rows.units(), new float[] {1, 0, Float.NaN, 0, 1}).select(new int[201]);
    Imputer.defaults().draws(2).stream(model, gaps, engine, block -> {});
    assertTrue(used.size() > 1000);
    assertEquals(List.of(), repeated);
  }

  /** That recipe needs large data. Its two fits of the axes reuse the first step's data noise. */
  @Test
  void norInDampedSteps() {
    Trainer trainer = Trainer.layers(3, 2).recipe(Recipe.DAMPED).pretrainEpochs(1).epochs(1);
    trainer.learningRate(0.1).chains(2).gibbsSteps(1);
    Rows rows = Rows.of(Units.binary(256), new float[256]).select(new int[10_000]);
    trainer.run(Encoding.binary(256), rows, engine);
    String fit = "0 " + Site.of(Site.Purpose.DATA, Plan.FINE_TUNING);
    assertEquals(List.of(fit, fit), repeated);
  }

  @Test
  void norInAnOpening() {
    Units units = Tiny.DISCRETE;
    Rows rows = Tiny.rows(units, Tiny.states(units));
    Trainer trainer = Trainer.layers(3, 2).pretrainEpochs(1).epochs(800).chains(2).gibbsSteps(1);
    Dbm model = trainer.run(Encoding.of(units), rows, engine).model();
    assertTrue(model.provenance().get("plan").contains("opening"));
    assertEquals(List.of(), repeated);
  }

  private Object spy(Method method, Object[] arguments) throws ReflectiveOperationException {
    switch (method.getName()) {
      case "program", "trainingProgram" -> {
        return counting((Runnable) arguments[0]);
      }
      case "run" -> {
        counting((Runnable) arguments[1]).run((Schedule) arguments[0]);
        return null;
      }
      case "update" -> note(((Update) arguments[0]).draw());
      case "anneal" -> note(((Annealing) arguments[0]).draw());
      case "gather" -> note((Site) arguments[2]);
      default -> {}
    }
    return method.invoke(reference, arguments);
  }

  private Program counting(Runnable body) {
    return new Program() {
      @Override
      public void run(Schedule schedule) {
        seed = schedule.seed();
        step = schedule.firstStep();
        reference.run(
            schedule,
            () -> {
              body.run();
              step++;
            });
      }

      @Override
      public void close() {}
    };
  }

  private void note(Update.Draw draw) {
    note(draw == null ? null : draw.site());
  }

  /** A learning curve is measured with the same noise each time, on purpose. */
  private void note(Site site) {
    boolean counted = site != null && site.purpose() != Site.Purpose.VALIDATION;
    if (counted && !used.add(seed + " " + step + " " + site.code())) {
      repeated.add(step + " " + site);
    }
  }
}
