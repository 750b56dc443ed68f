package org.deepboltzmann.engine.cuda;

import static org.deepboltzmann.engine.cuda.Bench.CELLS;
import static org.deepboltzmann.engine.cuda.Bench.accepts;
import static org.deepboltzmann.engine.cuda.Bench.refuses;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.deepboltzmann.model.RunFailedException;
import org.junit.jupiter.api.Test;

/** The emulator's checks on a running kernel each fire, and only on a fault. */
@Emulated
class EmulatorKernelGuardsTest {
  @Test
  void anAccessOneCellOutsideAnAllocationFails() {
    accepts(
        bench -> {
          bench.launch("writeAt", 1, 1, CELLS - 1);
          assertEquals(1, bench.read(CELLS - 1));
        });
    refuses("at byte 256 is outside an allocation of 256", b -> b.launch("writeAt", 1, 1, CELLS));
    refuses("read of 4 bytes at byte 256 is outside", b -> b.launch("readAt", 1, 1, CELLS));
    refuses("outside every allocation", bench -> bench.launch("readAt", 1, 1, -1));
  }

  @Test
  void anAccessToFreedMemoryFails() {
    refuses(
        "outside every allocation",
        bench -> {
          Driver.free(bench.cells);
          Driver.allocate(Bench.BYTES);
          bench.fill(bench.main, 1);
        });
  }

  @Test
  void aReadOfMemoryThatWasNeverWrittenFails() {
    refuses("at byte 20 of 256 finds memory that was never", b -> b.launch("readAt", 1, 1, 5));
    refuses(
        "never written",
        bench -> {
          bench.launch("writeBytes", 1, 3, 0);
          bench.launch("readAt", 1, 1, 0);
        });
  }

  @Test
  void sharedMemoryDoesNotOutliveItsBlock() {
    refuses(
        "never written",
        bench -> {
          bench.launch("readShared", 2, 32, 2);
          assertEquals(1, bench.read(CELLS - 1));
          bench.launch("readShared", 2, 32, 1);
        });
  }

  @Test
  void aMisalignedVectorLoadFails() {
    refuses(
        "a misaligned access",
        bench -> {
          bench.fill(bench.main, 3);
          bench.launch("readQuadAt", 1, 1, 4);
          assertEquals(6, bench.read(0));
          bench.launch("readQuadAt", 1, 1, 2);
        });
  }

  @Test
  void aMissingBarrierFails() {
    refuses(
        "another thread, with no barrier",
        bench -> {
          bench.launch("reverse", 1, CELLS, 1);
          assertEquals(CELLS - 3, bench.read(2));
          bench.launch("reverse", 1, CELLS, 0);
        });
  }

  @Test
  void blocksRaceOnACellButThreadsDoNotOnItsSeparateBytes() {
    refuses("by another block", bench -> bench.launch("writeAt", 2, 1, 0));
    accepts(
        bench -> {
          bench.launch("writeBytes", 1, 4, 0);
          assertEquals(0, bench.read(0));
        });
  }

  @Test
  void aBarrierThatSomeThreadsMissFails() {
    refuses("40 are at a barrier and 24 have returned", b -> b.launch("barrierForSome", 1, 64, 40));
    refuses("different barriers", bench -> bench.launch("twoBarriers", 1, 64, 32));
  }

  @Test
  void aShuffleNeedsEveryLaneOfItsMask() {
    refuses(
        "not reached by all its threads",
        bench -> {
          bench.launch("shuffleForSome", 1, 64, 64);
          assertEquals(34 + 100 * 35, bench.read(33));
          assertEquals(31 + 100 * 29, bench.read(31));
          bench.launch("shuffleForSome", 1, 64, 63);
        });
  }

  @Test
  void anIndexOutsideASharedArrayFails() {
    refuses("an index is outside its array", bench -> bench.launch("reverse", 1, 65, 1));
  }

  @Test
  void aReadOnlyLoadOfWhatTheKernelWroteFails() {
    refuses("__ldg", bench -> bench.launch("readOnlyAfterWrite", 1, 1, 0));
  }

  @Test
  void aSignedOverflowFails() {
    refuses("a signed product overflows", bench -> bench.launch("square", 1, 1, 46_341));
  }

  @Test
  void aLaunchBeyondTheLimitsFails() {
    refuses("a block of 1025 x 1 x 1 threads", bench -> bench.launch("fill", 1, 1025, 0));
    refuses("a grid of 0 x 1 x 1 blocks", bench -> bench.launch("fill", 0, 1, 0));
    refuses("narrow: a block of 33", bench -> bench.launch("narrow", 1, 33, 0));
  }

  @Test
  void aKernelWithAMangledNameDoesNotCompile() {
    String source = "__global__ void mangled() {}";
    Exception refusal =
        assertThrows(RunFailedException.class, () -> Nvrtc.compile(source, Map.of(), "sm_90"));
    assertTrue(refusal.getMessage().contains("linkage"), refusal.getMessage());
  }
}
