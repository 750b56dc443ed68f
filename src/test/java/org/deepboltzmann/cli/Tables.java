package org.deepboltzmann.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Made-up data files. */
final class Tables {
  private Tables() {}

  /** Noisy copies of all-0 and all-1 rows, with no header. */
  static void bits(Path file, int rows, int columns) throws IOException {
    Random random = new Random(1);
    List<String> lines = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      boolean on = row % 2 == 0;
      lines.add(
          IntStream.range(0, columns)
              .mapToObj(column -> on ^ (random.nextInt(10) == 0) ? "1" : "0")
              .collect(Collectors.joining(",")));
    }
    Files.write(file, lines);
  }

  /** An ID, a category, and a weight and a yes or no that follow it; some of them missing. */
  static void animals(Path file, int rows, boolean gaps) throws IOException {
    Random random = new Random(2);
    List<String> lines = new ArrayList<>(List.of("id,kind,grams,flies"));
    for (int row = 0; row < rows; row++) {
      int kind = random.nextInt(3);
      double grams = 1000 * (kind + 1) + 100 * random.nextGaussian();
      lines.add(
          String.join(
              ",",
              "A" + row,
              List.of("bat", "cat", "dog").get(kind),
              gaps && row % 7 == 1 ? "NA" : String.format(Locale.ROOT, "%.1f", grams),
              gaps && row % 7 == 2 ? "" : kind == 0 ? "yes" : "no"));
    }
    Files.write(file, lines);
  }
}
