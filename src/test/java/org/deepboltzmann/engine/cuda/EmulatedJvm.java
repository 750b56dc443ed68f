package org.deepboltzmann.engine.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs the methods of {@link Emulated} tests in a child JVM, which lasts until one fails. Each
 * request is a line with the class, the method and the folders, between tabs.
 */
final class EmulatedJvm implements InvocationInterceptor {
  private static final String PASSED = "The test passed.";

  private record Child(Process process, BufferedReader answers, Path log) implements AutoCloseable {
    static Child start() throws IOException {
      ProcessBuilder command = ChildJvm.emulated(EmulatedJvm.class);
      Path log = Files.createTempFile("emulator", ".log");
      command.command().add(log.toString());
      command.environment().put("DBM_EMULATOR_DEVICES", "2");
      Process process = command.redirectError(log.toFile()).start();
      return new Child(process, process.inputReader(UTF_8), log);
    }

    @Override
    public void close() throws IOException {
      process.destroyForcibly();
      Files.delete(log);
    }
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> test,
      ExtensionContext context)
      throws IOException {
    invocation.skip();
    ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
    if (store.get(Child.class) == null) {
      store.put(Child.class, Child.start());
    }
    Child child = store.get(Child.class, Child.class);
    List<String> request =
        new ArrayList<>(List.of(test.getTargetClass().getName(), test.getExecutable().getName()));
    test.getArguments().forEach(folder -> request.add(folder.toString()));
    int logStart = (int) Files.size(child.log());
    new PrintStream(child.process().getOutputStream(), true, UTF_8)
        .println(String.join("\t", request));
    if (child.answers().lines().noneMatch(PASSED::equals)) {
      store.remove(Child.class);
      try (child) {
        byte[] log = Files.readAllBytes(child.log());
        int status = child.process().onExit().join().exitValue();
        fail(
            "Exit status "
                + status
                + ":\n"
                + new String(log, logStart, log.length - logStart, UTF_8));
      }
    }
  }

  /** The child. Its one argument is the file that its standard error goes to. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Installation.load(0);
    Emulator.readViolationsFrom(Path.of(arguments[0]));
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      List<String> request = List.of(line.split("\t", -1));
      Class<?> type = Class.forName(request.get(0));
      Object[] folders = request.stream().skip(2).map(Path::of).toArray();
      Class<?>[] parameters = Collections.nCopies(folders.length, Path.class).toArray(Class[]::new);
      Method method = type.getDeclaredMethod(request.get(1), parameters);
      Emulator.restoreSettings();
      ReflectionSupport.invokeMethod(method, ReflectionSupport.newInstance(type), folders);
      assertEquals(List.of(), Emulator.violations());
      assertEquals(0, Emulator.Count.LIVE_HANDLES.read(), "Handles left open");
      System.out.println(PASSED);
    }
  }
}
