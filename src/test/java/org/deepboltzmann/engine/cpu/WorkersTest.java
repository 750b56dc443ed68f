package org.deepboltzmann.engine.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkersTest {
  @Test
  void everyTaskRunsOnceWhateverTheWidthOfTheLoopBefore() {
    try (Workers workers = new Workers(7, 1)) {
      int[] runs = new int[13];
      for (int loop = 1; loop <= 2000; loop++) {
        workers.run(runs.length, loop % 9, (index, scratch) -> runs[index]++);
        int expected = loop;
        assertTrue(Arrays.stream(runs).allMatch(count -> count == expected));
      }
    }
  }

  @Test
  void littleWorkStaysOnTheCallingThread() {
    Set<Thread> used = ConcurrentHashMap.newKeySet();
    try (Workers workers = new Workers(64, Workers.GRAIN)) {
      workers.run(1000, Workers.GRAIN, (index, scratch) -> used.add(Thread.currentThread()));
    }
    assertEquals(Set.of(Thread.currentThread()), used);
  }

  @Test
  void allThreadsTakePartThenSleepAndEndOnClose() throws InterruptedException {
    Set<Thread> used = ConcurrentHashMap.newKeySet();
    try (Workers workers = new Workers(7, 1)) {
      for (int loop = 0; loop < 2; loop++) {
        Phaser together = new Phaser(7);
        workers.run(
            7,
            7,
            (index, scratch) -> {
              used.add(Thread.currentThread());
              together.arriveAndAwaitAdvance();
            });
        used.remove(Thread.currentThread());
        while (!used.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING)) {
          Thread.sleep(1);
        }
      }
    }
    assertEquals(6, used.size());
    for (Thread thread : used) {
      thread.join(60_000);
      assertFalse(thread.isAlive());
    }
  }

  @Test
  void aFailureReachesTheCallerAndLeavesTheThreadsUsable() {
    RuntimeException failure = new IllegalStateException();
    try (Workers workers = new Workers(3, 1)) {
      Workers.Task failing =
          (index, scratch) -> {
            throw failure;
          };
      assertSame(failure, assertThrows(RuntimeException.class, () -> workers.run(9, 9, failing)));
      int[] runs = new int[9];
      workers.run(9, 9, (index, scratch) -> runs[index]++);
      assertEquals(9, Arrays.stream(runs).sum());
    }
  }
}
