package org.deepboltzmann.engine.cpu;

import java.util.concurrent.atomic.AtomicInteger;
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
  /** The work, in multiply-adds, that pays for one more thread: some 20 µs. */
  static final long GRAIN = 1 << 19;

  /** How long a thread with nothing to do stays awake: about what waking it again would cost. */
  private static final long SPIN_NANOS = 100_000;

  /** One pass of a loop. */
  interface Task {
    void run(int index, Scratch scratch);
  }

  private final AtomicReferenceArray<@Nullable Thread> threads;
  private final long grain;
  private final Scratch callerScratch = new Scratch();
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
    Loop loop = new Loop(tasks, width, task);
    current = loop;
    wakeFollowers(0, width);
    loop.work(callerScratch);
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
    while (!closed) {
      Loop loop = current;
      if (loop != null && rank < loop.width && loop.next.get() < loop.tasks) {
        wakeFollowers(rank, loop.width);
        loop.work(scratch);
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

  private static final class Loop {
    final int tasks;
    final int width;
    final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger done = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Thread caller = Thread.currentThread();
    private final Task task;

    Loop(int tasks, int width, Task task) {
      this.tasks = tasks;
      this.width = width;
      this.task = task;
    }

    void work(Scratch scratch) {
      int finished = 0;
      for (int index = next.getAndIncrement(); index < tasks; index = next.getAndIncrement()) {
        try {
          task.run(index, scratch);
        } catch (RuntimeException | Error thrown) {
          failure.compareAndSet(null, thrown);
        }
        finished++;
      }
      if (done.addAndGet(finished) == tasks && !Thread.currentThread().equals(caller)) {
        LockSupport.unpark(caller);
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
