package org.deepboltzmann.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.deepboltzmann.Tiny;
import org.deepboltzmann.model.Rows;
import org.junit.jupiter.api.Test;

class NorbPixelsTest {
  @Test
  void foveationKeepsTheCentreAndAveragesFourRings() {
    Map<Integer, Long> pixelsOfUnit =
        Arrays.stream(NorbPixels.fovea())
            .boxed()
            .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    Map<Long, Long> unitsOfSize =
        pixelsOfUnit.values().stream()
            .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    assertEquals(2 * 4488, pixelsOfUnit.size());
    assertEquals(
        Map.of(1L, 2 * 4096L, 4L, 2 * (140L + 132), 16L, 2 * 76L, 64L, 2 * 44L), unitsOfSize);
  }

  @Test
  void trainingRowsComeOutStandardised() {
    Rows images = Tiny.clusters(1, 40, 2 * 96 * 96);
    NorbPixels pixels = new NorbPixels(images);
    assertTrue(pixels.foveated());
    float[] row = new float[2 * 4488];
    double sum = 0;
    double squares = 0;
    for (int r = 0; r < 40; r++) {
      pixels.of(images).read(r, row, 0);
      sum += row[0];
      squares += row[0] * row[0];
    }
    assertEquals(0, sum / 40, 1e-5);
    assertEquals(1, squares / 40, 1e-5);
  }
}
