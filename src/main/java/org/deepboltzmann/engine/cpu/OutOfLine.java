package org.deepboltzmann.engine.cpu;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Keeps a vector loop from being inlined into its caller. The JIT compiler has a budget for each
 * method, which three or four such loops use up, and it then boxes the vectors of the rest: several
 * times slower, and only in some runs. It cannot see through a method handle that is no constant.
 */
final class OutOfLine {
  @SuppressWarnings("FieldCanBeFinal") // A final one would be a constant.
  private static MethodHandle runner = findRunner();

  private OutOfLine() {}

  static void run(Runnable loop) {
    try {
      runner.invokeExact(loop);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new AssertionError("A Runnable throws nothing checked.", checked);
    }
  }

  private static MethodHandle findRunner() {
    try {
      return MethodHandles.lookup()
          .findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
    } catch (ReflectiveOperationException absent) {
      throw new LinkageError("Runnable has no run method.", absent);
    }
  }
}
