package org.deepboltzmann.jobs;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.engine.Engines;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Deals a sweep's runs to this machine's GPUs, each taking the next when it is free. With none, the
 * CPU takes them in turn. Every run has a new engine, so a device fault ends only that run.
 */
final class Cards {
  private static final int MAX_DEVICES = 64;

  private final EngineOptions options;
  private final Listener listener;
  private final String backend;
  private final List<Integer> devices = new ArrayList<>();

  // These, and the listener, are guarded by this object.
  private final Deque<Sweep.Run> waiting = new ArrayDeque<>();
  private final List<Ranking.Entry> results = new ArrayList<>();
  private @Nullable RunFailedException lastFault;
  private boolean stopped;

  /** Finds the given devices, or if none is given, as many as there are or as there are runs. */
  Cards(String name, EngineOptions options, List<Integer> given, int runs, Listener listener) {
    this.options = options;
    this.listener = listener;
    if (name.equals("cuda") || name.equals("auto")) {
      find(given, runs);
    }
    if (devices.isEmpty()) {
      // This falls back to the CPU and says why, or refuses.
      int device = given.isEmpty() ? 0 : given.get(0);
      try (Engine engine = Engines.open(name, options.withDevice(device), listener)) {
        backend = engine.name();
        devices.add(device);
      }
    } else {
      backend = "cuda";
    }
  }

  private void find(List<Integer> given, int runs) {
    List<String> faults = new ArrayList<>();
    int count = given.isEmpty() ? MAX_DEVICES : given.size();
    for (int i = 0; i < count && devices.size() < runs; i++) {
      int device = given.isEmpty() ? i : given.get(i);
      try (Engine engine = Engines.open("cuda", options.withDevice(device), listener)) {
        listener.note("Using GPU " + device + " (" + engine.detail() + ").");
        devices.add(device);
      } catch (RunFailedException e) {
        faults.add(unusable(device, e));
      } catch (BadInputException noSuchDevice) {
        if (!given.isEmpty()) {
          throw noSuchDevice;
        }
        break;
      }
    }
    if (!devices.isEmpty()) {
      faults.forEach(listener::warning);
    }
  }

  private String unusable(int device, RunFailedException e) {
    return Message.of("GPU %d is left out: %s", device, e.message()).spell(listener::spell);
  }

  /** Returns, or throws, only once every run has ended or has saved its work. */
  List<Ranking.Entry> complete(Sweep sweep, List<Sweep.Run> runs) {
    waiting.addAll(runs);
    // A card that drops out gives its run back, perhaps when the others have found none left.
    while (!waiting.isEmpty() && !devices.isEmpty()) {
      if (devices.size() == 1) {
        work(devices.get(0), sweep, runs, true);
      } else {
        together(sweep, runs);
      }
    }
    if (lastFault != null && !waiting.isEmpty()) {
      String reason = lastFault.message().spell(listener::spell);
      waiting.forEach(run -> results.add(run.failed(reason)));
    }
    return results;
  }

  private void together(Sweep sweep, List<Sweep.Run> runs) {
    List<CompletableFuture<Void>> workers = new ArrayList<>();
    for (int device : List.copyOf(devices)) {
      workers.add(
          CompletableFuture.runAsync(
              () -> workOrStopAll(device, sweep, runs),
              job -> new Thread(job, "sweep-" + device).start()));
    }
    try {
      CompletableFuture.allOf(workers.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    if (stopped) {
      throw new CancellationException();
    }
  }

  /** The cancellation of the others must not hide the failure that caused it. */
  private void workOrStopAll(int device, Sweep sweep, List<Sweep.Run> runs) {
    try {
      work(device, sweep, runs, false);
    } catch (CancellationException e) {
      stop();
    } catch (RuntimeException | Error e) {
      stop();
      throw e;
    }
  }

  private void work(int device, Sweep sweep, List<Sweep.Run> runs, boolean alone) {
    for (Sweep.Run run = next(); run != null; run = next()) {
      Listener own = new Voice("Run " + (runs.indexOf(run) + 1) + " of " + runs.size(), alone);
      EngineOptions its = options.withDevice(device).withTf32(options.tf32() || run.tf32());
      Engine engine;
      try {
        engine = Engines.open(backend, its, new Relay.Mute(own));
      } catch (RunFailedException e) {
        dropOut(device, run, e);
        return;
      }
      try (engine) {
        String place = backend.equals("cuda") ? ", on GPU " + device : "";
        own.note(run.candidate() + ", seed " + run.seed() + place);
        report(sweep.run(run, engine, own), own);
      }
    }
  }

  private synchronized Sweep.@Nullable Run next() {
    if (!waiting.isEmpty() && (stopped || listener.cancelled())) {
      throw new CancellationException();
    }
    return waiting.poll();
  }

  private synchronized void report(Ranking.Entry result, Listener own) {
    results.add(result);
    own.note(
        result.score() == null
            ? "failed. " + String.join(" ", result.warnings())
            : Message.of("%.4f nats per row", result.logProb())
                + (result.trusted() ? "" : ", with a warning"));
  }

  private synchronized void dropOut(int device, Sweep.Run run, RunFailedException fault) {
    waiting.addFirst(run);
    devices.remove(Integer.valueOf(device));
    lastFault = fault;
    listener.warning(unusable(device, fault));
  }

  private synchronized void stop() {
    stopped = true;
  }

  /** Says which run is speaking. Several runs' progress would be unreadable, and is dropped. */
  private final class Voice implements Listener {
    private final String prefix;
    private final boolean alone;

    Voice(String name, boolean alone) {
      this.prefix = name + ": ";
      this.alone = alone;
    }

    @Override
    public void progress(String task, long done, long total) {
      if (alone) {
        listener.progress(task, done, total);
      }
    }

    @Override
    public void note(String message) {
      synchronized (Cards.this) {
        listener.note(prefix + message);
      }
    }

    @Override
    public void warning(String message) {
      synchronized (Cards.this) {
        listener.warning(prefix + message);
      }
    }

    @Override
    public String spell(Setting.Use setting) {
      synchronized (Cards.this) {
        return listener.spell(setting);
      }
    }

    @Override
    public boolean cancelled() {
      synchronized (Cards.this) {
        return stopped || listener.cancelled();
      }
    }
  }
}
