package org.deepboltzmann.benchmarks;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.spi.Program;
import org.deepboltzmann.engine.spi.Schedule;
import org.deepboltzmann.engine.spi.Tick;
import org.jspecify.annotations.Nullable;

/**
 * Stands between an algorithm and its engine, to see the real steps go by.
 *
 * @param factory the name of the engine's method whose programs are of interest
 * @param runner runs those programs
 * @param watcher sees the first argument of every call
 */
record Tap(
    Engine engine, String factory, BiConsumer<Program, Schedule> runner, Consumer<Object> watcher)
    implements InvocationHandler {

  /** Some consecutive steps of a schedule. Dividing one changes no result. */
  static Schedule part(Schedule whole, int first, int steps) {
    int batch = whole.batchSize();
    List<Tick> ticks = IntStream.range(first, first + steps).mapToObj(whole::tick).toList();
    int[] rows =
        IntStream.range(0, steps * batch)
            .map(i -> whole.row(first + i / batch, i % batch))
            .toArray();
    return new Schedule(whole.seed(), whole.firstStep() + first, ticks, rows, whole.streams());
  }

  Engine tapped() {
    ClassLoader loader = Engine.class.getClassLoader();
    return (Engine) Proxy.newProxyInstance(loader, new Class<?>[] {Engine.class}, this);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (arguments != null) {
      watcher.accept(arguments[0]);
    }
    try {
      Object result = method.invoke(engine, arguments);
      return method.getName().equals(factory) ? new Diverted((Program) result, runner) : result;
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause() == null ? wrapper : wrapper.getCause();
    }
  }

  private record Diverted(Program program, BiConsumer<Program, Schedule> runner)
      implements Program {
    @Override
    public void run(Schedule schedule) {
      runner.accept(program, schedule);
    }

    @Override
    public void close() {
      program.close();
    }
  }
}
