package org.deepboltzmann;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.elements.ClassesShould;
import com.tngtech.archunit.library.GeneralCodingRules;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.deepboltzmann.model.Dbm;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "org.deepboltzmann.";

  /** What each package may use. The arrows are transitive. */
  private static final Map<String, List<String>> ARROWS =
      Map.ofEntries(
          Map.entry("model", List.of()),
          Map.entry("internal.io", List.of("model")),
          Map.entry("internal.table", List.of("internal.io")),
          Map.entry("internal.sequence", List.of("model")),
          Map.entry("internal.format", List.of("internal.table", "internal.sequence")),
          Map.entry("internal.columns", List.of("internal.table")),
          Map.entry("data", List.of("internal.format", "internal.columns")),
          Map.entry("internal.tensors", List.of("internal.table")),
          Map.entry("store", List.of("internal.tensors", "internal.format", "internal.columns")),
          Map.entry("engine", List.of("model")),
          Map.entry("engine.reference", List.of("engine")),
          Map.entry("engine.cpu", List.of("engine")),
          Map.entry("engine.cuda", List.of("engine")),
          Map.entry("internal.infer", List.of("engine", "internal.io")),
          Map.entry("internal.modes", List.of("internal.infer")),
          Map.entry("internal.predict", List.of("internal.infer")),
          Map.entry("infer", List.of("internal.modes", "internal.predict")),
          Map.entry(
              "internal.compare",
              List.of("internal.infer", "internal.sequence", "internal.columns")),
          Map.entry("eval", List.of("infer", "data", "internal.compare")),
          Map.entry("train", List.of("infer", "data", "store")),
          Map.entry("report", List.of("train", "eval")),
          Map.entry("internal.conformance", List.of("train", "eval")),
          Map.entry("internal.paper", List.of("train", "eval")),
          Map.entry("jobs", List.of("report", "internal.conformance", "internal.paper")),
          Map.entry("cli", List.of("jobs")));

  /** The insides of a job may use the records in which it takes settings and gives results. */
  private static final Map<String, List<String>> RECORDS =
      Map.of(
          "internal.compare",
          List.of("eval.Comparison"),
          "internal.conformance",
          List.of("jobs.Conformance"),
          "internal.paper",
          List.of("jobs.PaperTable", "jobs.Reproduction"));

  private static JavaClasses product;

  @BeforeAll
  static void importTheProduct() {
    product =
        new ClassFileImporter()
            .importUrl(Dbm.class.getProtectionDomain().getCodeSource().getLocation())
            .that(DescribedPredicate.describe("the product", ArchitectureTest::isProduct));
  }

  private static boolean isProduct(JavaClass type) {
    String topLevel = type.getName().replaceAll("\\$.*", "");
    return Files.exists(Path.of("src/main/java", topLevel.replace('.', '/') + ".java"));
  }

  private static boolean mayUse(String user, String used) {
    return user.equals(used) || ARROWS.get(user).stream().anyMatch(next -> mayUse(next, used));
  }

  /**
   * The formats are one layer with their list, and so are the two halves of the engine interface.
   */
  private static String packageOf(JavaClass type) {
    return type.getPackageName()
        .replace(ROOT, "")
        .replaceAll("\\.(text|array|(?<=format.)sequence|sheet|spi)$", "");
  }

  private static boolean mayUse(JavaClass user, JavaClass used) {
    String topLevel =
        used.getBaseComponentType().getName().replace(ROOT, "").replaceAll("\\$.*", "");
    return mayUse(packageOf(user), packageOf(used))
        || (user.getName().equals(ROOT + "engine.Engines") && packageOf(used).startsWith("engine."))
        || RECORDS.getOrDefault(packageOf(user), List.of()).contains(topLevel);
  }

  private static ClassesShould noClassOutside(String name) {
    return noClasses().that().resideOutsideOfPackage(ROOT + name).should();
  }

  @Test
  void packagesFollowTheArrows() {
    List<String> faults = new ArrayList<>();
    for (JavaClass type : product) {
      if (!ARROWS.containsKey(packageOf(type))) {
        faults.add(type.getName() + " is in a package that has no arrows");
        continue;
      }
      for (Dependency use : type.getDirectDependenciesFromSelf()) {
        JavaClass used = use.getTargetClass();
        if (used.getPackageName().startsWith(ROOT) && !mayUse(type, used)) {
          faults.add(use.getDescription());
        }
      }
    }
    assertEquals(List.of(), faults);
  }

  @Test
  void optionalDependenciesStayInTheirPackages() {
    Map.of(
            "jcuda..",
            "engine.cuda",
            "jdk.incubator.vector..",
            "engine.cpu",
            "htsjdk..",
            "internal.format.sequence",
            "picocli..",
            "cli")
        .forEach(
            (library, owner) ->
                noClassOutside(owner)
                    .dependOnClassesThat()
                    .resideInAPackage(library)
                    .check(product));
  }

  /** The flags that are allowed are those of NVRTC, Docker and Java. */
  @Test
  void onlyTheCommandLineSpellsItsFlags() throws IOException {
    Pattern flag =
        Pattern.compile(
            "\"[^\"\\n"
                + "]*((?<![\\w-])--(?!gpu-architecture|std|gpus|add-modules)[a-z]|\\bdbm [a-z])");
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      List<Path> spellers = new ArrayList<>();
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.getParent().endsWith("cli") && flag.matcher(Files.readString(file)).find()) {
          spellers.add(file);
        }
      }
      assertEquals(List.of(), spellers);
    }
  }

  @Test
  void theLibraryNeverPrints() {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + "cli")
        .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
        .check(product);
  }

  @Test
  void theLibraryNeverExits() {
    noClassOutside("cli")
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "halt", int.class)
        .check(product);
  }

  @Test
  void nothingIsDeserialisedAsJavaObjects() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .areAssignableTo(ObjectInputStream.class)
        .check(product);
  }
}
