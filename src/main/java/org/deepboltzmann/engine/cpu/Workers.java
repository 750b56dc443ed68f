package org.deepboltzmann.engine.cpu;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Divides a loop among threads. A step has dozens of loops of well under a millisecond, too short
 * for an executor's hand-offs. Here the caller works too, and never waits for a thread that has not
 * yet claimed a task, so a busy machine costs little more than one thread would.
 */
final class Workers implements AutoCloseable {
  /** The work, in multiply-adds, that pays for one more thread: some 10 µs. */
  static final long GRAIN = 1 << 18;

  /** How long a thread with nothing to do stays awake: about what waking it again would cost. */
  private static final long SPIN_NANOS = 100_000;

  /** One pass of a loop. */
  interface Task {
    void run(int index, Scratch scratch);
  }

  private final AtomicReferenceArray<@Nullable Thread> threads;
  private final long grain;
  private final Scratch callerScratch = new Scratch();
  private long loops;
  private volatile @Nullable Loop current;
  private volatile boolean closed;

  Workers(int count, long grain) {
    this.threads = new AtomicReferenceArray<>(count);
    this.grain = grain;
  }

  /** How many threads this many multiply-adds are worth. */
  int worth(long work) {
    return (int) Math.max(1, Math.min(threads.length(), work / grain));
  }

  /** Runs every task, in any order, and returns when all are done. */
  void run(int tasks, long work, Task task) {
    int width = Math.min(worth(work), tasks);
    if (width <= 1 || closed) {
      for (int index = 0; index < tasks; index++) {
        task.run(index, callerScratch);
      }
      return;
    }
    hire(width);
    Loop loop = new Loop(++loops, tasks, width, task);
    current = loop;
    wakeFollowers(0, width);
    loop.work(0, callerScratch);
    loop.await();
    current = null;
    loop.rethrow();
  }

  @Override
  public void close() {
    closed = true;
    for (int rank = 1; rank < threads.length(); rank++) {
      LockSupport.unpark(threads.get(rank));
    }
  }

  private void hire(int width) {
    for (int rank = width - 1; rank > 0 && threads.get(rank) == null; rank--) {
      int own = rank;
      Thread thread = new Thread(() -> serve(own), "dbm-cpu-" + rank);
      thread.setDaemon(true);
      threads.set(rank, thread);
      thread.start();
    }
  }

  /** Threads wake each other as a binary tree, so that the caller makes only two system calls. */
  private void wakeFollowers(int rank, int width) {
    for (int follower = 2 * rank + 1; follower < Math.min(2 * rank + 3, width); follower++) {
      LockSupport.unpark(threads.get(follower));
    }
  }

  private void serve(int rank) {
    Scratch scratch = new Scratch();
    long idleSince = System.nanoTime();
    long served = 0;
    while (!closed) {
      Loop loop = current;
      if (loop != null && rank < loop.width && loop.number != served) {
        served = loop.number;
        wakeFollowers(rank, loop.width);
        loop.work(rank, scratch);
        idleSince = System.nanoTime();
      } else if (pause(idleSince)) {
        Thread.interrupted(); // A stray interrupt would otherwise turn parking into spinning.
        idleSince = System.nanoTime();
      }
    }
  }

  /** Spins once or, after long enough, sleeps until woken; returns whether it slept. */
  private static boolean pause(long since) {
    if (System.nanoTime() - since < SPIN_NANOS) {
      Thread.onSpinWait();
      return false;
    }
    LockSupport.park();
    return true;
  }

  /**
   * Each thread has a run of the tasks to itself, the same in every loop of the same shape, so the
   * weights tend to stay in its cache. When it has finished those, it helps with the others'.
   */
  private static final class Loop {
    /** Keeps each thread's counter on a cache line of its own. */
    private static final int SPACING = 16;

    final long number;
    final int width;
    private final int tasks;
    private final AtomicIntegerArray claimed;
    private final AtomicInteger done = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Thread caller = Thread.currentThread();
    private final Task task;

    Loop(long number, int tasks, int width, Task task) {
      this.number = number;
      this.claimed = new AtomicIntegerArray(SPACING * width);
      this.tasks = tasks;
      this.width = width;
      this.task = task;
    }

    void work(int rank, Scratch scratch) {
      int finished = 0;
      for (int turn = 0; turn < width; turn++) {
        finished += workFor((rank + turn) % width, scratch);
      }
      if (finished > 0 && done.addAndGet(finished) == tasks && rank > 0) {
        LockSupport.unpark(caller);
      }
    }

    /** Runs what is left of one thread's tasks, and returns how many that was. */
    private int workFor(int owner, Scratch scratch) {
      int first = (int) ((long) tasks * owner / width);
      int count = (int) ((long) tasks * (owner + 1) / width) - first;
      int finished = 0;
      while (claimed.get(SPACING * owner) < count) {
        int place = claimed.getAndIncrement(SPACING * owner);
        if (place < count) {
          attempt(first + place, scratch);
          finished++;
        }
      }
      return finished;
    }

    private void attempt(int index, Scratch scratch) {
      try {
        task.run(index, scratch);
      } catch (RuntimeException | Error thrown) {
        failure.compareAndSet(null, thrown);
      }
    }

    void await() {
      long since = System.nanoTime();
      while (done.get() < tasks) {
        pause(since);
      }
    }

    void rethrow() {
      Throwable thrown = failure.get();
      if (thrown instanceof RuntimeException exception) {
        throw exception;
      }
      if (thrown instanceof Error error) {
        throw error;
      }
    }
  }
}
