package org.deepboltzmann.cli;

import java.util.ArrayList;
import java.util.List;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.jobs.Conformance.Difference;
import org.deepboltzmann.jobs.Doctor;
import org.deepboltzmann.jobs.Doctor.Finding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Which engines work here, why not, and whether they agree with the reference.",
    footer = "%nExits 1 if an engine disagrees, or if the one that --backend names is unavailable.")
final class DoctorCommand extends Subcommand {
  @Mixin EngineFlags engines = new EngineFlags();

  DoctorCommand(Console console) {
    super(console);
  }

  @Override
  int run() {
    boolean all = engines.backend.equals("auto");
    List<Finding> findings =
        (all ? Engines.NAMES : List.of(engines.backend))
            .stream().map(name -> Doctor.examine(name, engines.options(), console)).toList();
    return conclude(findings, !all);
  }

  /** Prints the findings and returns the exit status. */
  int conclude(List<Finding> findings, boolean required) {
    List<String> faults = new ArrayList<>();
    JsonObject backends = new JsonObject();
    for (Finding finding : findings) {
      backends.put(finding.backend(), json(finding));
      if (!finding.available() && required) {
        faults.add(finding.detail());
      } else if (!finding.agrees()) {
        faults.add(
            "The "
                + finding.backend()
                + " engine gives wrong answers here: use another, and report this output.");
      }
    }
    result(
        new JsonObject().put("backends", backends).put("ok", faults.isEmpty()),
        () -> print(findings));
    faults.forEach(console::error);
    return faults.isEmpty() ? OK : FAILED;
  }

  private void print(List<Finding> findings) {
    for (Finding finding : findings.stream().filter(Finding::available).toList()) {
      List<List<String>> table = new ArrayList<>();
      table.add(List.of("Checks of " + finding.backend(), "Difference", "Tolerance"));
      for (Difference difference : finding.differences()) {
        table.add(
            List.of(
                difference.check(),
                Console.format("%.1e", difference.largest()),
                Console.format("%.1e", difference.tolerance()),
                difference.passed() ? "ok" : "MISMATCH"));
      }
      console.table(table);
      console.print("");
    }
    console.table(
        findings.stream().map(f -> List.of(f.backend(), verdict(f), f.detail())).toList());
  }

  private static String verdict(Finding finding) {
    return !finding.available() ? "unavailable" : finding.agrees() ? "works" : "WRONG";
  }

  private static JsonObject json(Finding finding) {
    List<JsonObject> checks =
        finding.differences().stream()
            .map(
                difference ->
                    new JsonObject()
                        .put("check", difference.check())
                        .put("difference", difference.largest())
                        .put("tolerance", difference.tolerance())
                        .put("passed", difference.passed()))
            .toList();
    return new JsonObject()
        .put("available", finding.available())
        .put("detail", finding.detail())
        .put("agrees", finding.available() ? finding.agrees() : null)
        .put("checks", checks);
  }
}
