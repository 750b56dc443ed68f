package org.deepboltzmann.train;

import java.util.List;
import org.deepboltzmann.model.Dbm;

/**
 * What a training run made.
 *
 * @param pretrained the model that fine-tuning started from
 * @param warnings layers whose units are dead, saturated or constant across rows
 * @param alreadyFinished whether a resumed run had nothing left to do, and wrote nothing
 */
public record Training(
    Dbm model,
    Dbm pretrained,
    List<Metric> history,
    List<String> warnings,
    boolean alreadyFinished) {
  public Training {
    history = List.copyOf(history);
    warnings = List.copyOf(warnings);
  }

  /** The time spent on steps and measurements, over all resumptions. */
  public double seconds() {
    return history.get(history.size() - 1).seconds();
  }
}
