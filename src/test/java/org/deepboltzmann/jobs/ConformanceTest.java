package org.deepboltzmann.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Proxy;
import java.util.List;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.internal.conformance.Suite;
import org.junit.jupiter.api.Test;

class ConformanceTest {
  /** The reference engine, with the named methods doing nothing. */
  static Engine skipping(List<String> skipped) {
    Engine reference = Engines.open("reference");
    return (Engine)
        Proxy.newProxyInstance(
            Engine.class.getClassLoader(),
            new Class<?>[] {Engine.class},
            (proxy, method, arguments) ->
                skipped.contains(method.getName()) ? null : method.invoke(reference, arguments));
  }

  @Test
  void anEngineThatSkipsItsOperationsFailsEveryCase() {
    Engine idle =
        skipping(
            List.of(
                "input", "update", "anneal", "ascend", "gather", "remember", "activate", "add"));
    List<Conformance.Difference> differences = Suite.check(idle);
    assertTrue(differences.size() > 20);
    assertEquals(List.of(), differences.stream().filter(Conformance.Difference::passed).toList());
  }

  @Test
  void notANumberFails() {
    assertFalse(new Conformance.Difference("any", Double.NaN, 1).passed());
  }
}
