package org.deepboltzmann;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What a tagged test needs. Where that is absent the test skips and says why, unless the variable
 * DBM_REQUIRE lists its tag (comma-separated), in which case it fails.
 */
public final class Needs {
  private Needs() {}

  public static void check(String tag, boolean present, String reason) {
    String required = System.getenv().getOrDefault("DBM_REQUIRE", "");
    if (List.of(required.split(",")).contains(tag)) {
      assertTrue(present, "Tests tagged " + tag + " are required, but " + reason);
    }
    assumeTrue(present, reason);
  }

  /** A file under DBM_DATA, the folder that holds data/ and oracle/. */
  public static Path data(String name) {
    String root = System.getenv("DBM_DATA");
    check("data", root != null && Files.exists(Path.of(root, name)), "DBM_DATA has no " + name);
    return Path.of(root, name);
  }
}
