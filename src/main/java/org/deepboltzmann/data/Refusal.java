package org.deepboltzmann.data;

import java.util.Locale;
import org.deepboltzmann.model.BadInputException;

/** Formats the sentence with which input is refused, whatever the locale. */
final class Refusal {
  private Refusal() {}

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  static BadInputException of(String format, Object... arguments) {
    return new BadInputException(String.format(Locale.ROOT, format, arguments));
  }
}
