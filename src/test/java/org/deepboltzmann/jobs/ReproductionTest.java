package org.deepboltzmann.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import org.deepboltzmann.jobs.Reproduction.Bounds;
import org.deepboltzmann.model.Mode;
import org.junit.jupiter.api.Test;

class ReproductionTest {
  @Test
  void skewIsWhatTheRowsLoseToTheModesWeights() {
    assertEquals(0, Bounds.skew(List.of(new Mode(0.25, 0.25), new Mode(0.75, 0.75))), 1e-12);
    // Half of the mass lies where no row does, so each row is half as probable as it could be.
    List<Mode> wasteful = List.of(new Mode(0.2, 0.1), new Mode(0.8, 0.4), new Mode(0, 0.5));
    assertEquals(Math.log(2), Bounds.skew(wasteful), 1e-12);
  }

  @Test
  void skewIsUnknownIfAModeWithRowsHasNoWeight() {
    assertNull(Bounds.skew(List.of(new Mode(0.5, 1), new Mode(0.5, 0))));
    assertNull(Bounds.skew(List.of()));
  }
}
