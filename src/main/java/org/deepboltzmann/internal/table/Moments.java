package org.deepboltzmann.internal.table;

import java.time.LocalDateTime;

/** Dates with times, as text. */
public final class Moments {
  private Moments() {}

  /** As in {@code 2024-01-31 09:30:00}, with a fraction of a second only if there is one. */
  public static String spell(LocalDateTime moment) {
    String seconds = moment.getSecond() == 0 && moment.getNano() == 0 ? ":00" : "";
    return moment.toString().replace('T', ' ') + seconds;
  }
}
