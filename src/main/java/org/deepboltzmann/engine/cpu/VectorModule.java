package org.deepboltzmann.engine.cpu;

/**
 * Whether the Vector API can be used. A JVM started with {@code --add-modules} warns of it on every
 * run and has no switch against that, so our launcher instead lets this class load the module.
 */
final class VectorModule {
  private static final String NAME = "jdk.incubator.vector";

  static final boolean PRESENT = ModuleLayer.boot().findModule(NAME).isPresent() || load();

  private VectorModule() {}

  /** Succeeds only with {@code --add-exports java.base/jdk.internal.module=ALL-UNNAMED}. */
  private static boolean load() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, NAME);
      return true;
    } catch (ReflectiveOperationException notAllowedOrAbsent) {
      return false;
    }
  }
}
