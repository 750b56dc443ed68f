package org.deepboltzmann.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.deepboltzmann.jobs.RateSearch;
import org.deepboltzmann.jobs.RateSearch.Trial;

/** The held-out bounds of a search of pretraining's rates, and which factor each row took. */
final class SearchSummary {
  private static final List<String> HEADER =
      List.of("Row", "Rates times", "Held out", "Chosen", "In doubt");

  private final List<Trial> trials;
  private final Map<String, Double> best;

  SearchSummary(RateSearch search) {
    this.trials = search.trials().stream().sorted(Comparator.comparing(Trial::row)).toList();
    this.best = search.best();
  }

  List<List<String>> table() {
    List<List<String>> table = new ArrayList<>(List.of(HEADER));
    for (Trial trial : trials) {
      table.add(
          List.of(
              trial.row(),
              String.valueOf(trial.rateScale()),
              SeedSummary.nats(trial.bounds().test()),
              chosen(trial) ? "yes" : "",
              trial.bounds().warnings().isEmpty() ? "" : "yes"));
    }
    return table;
  }

  void addTo(ArrayNode json) {
    for (Trial trial : trials) {
      json.addObject()
          .put("row", trial.row())
          .put("rate_scale", trial.rateScale())
          .put("held_out", trial.bounds().test())
          .put("chosen", chosen(trial))
          .putPOJO("warnings", trial.bounds().warnings());
    }
  }

  private boolean chosen(Trial trial) {
    return Objects.equals(best.get(trial.row()), trial.rateScale());
  }
}
