package org.deepboltzmann.train;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.deepboltzmann.internal.io.AtomicFile;
import org.deepboltzmann.internal.io.FolderLock;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.store.ModelFile;
import org.jspecify.annotations.Nullable;

/** A training folder, locked for one run. */
final class RunFolder implements AutoCloseable {
  /** Saving may take this share of the time, at the ends of epochs. */
  private static final double SAVING_SHARE = 0.02;

  private static final long LONGEST_UNSAVED_NANOS = 180_000_000_000L;

  private final Path folder;
  private final FolderLock lock;
  private boolean holdsAnotherRun = true;
  private long lastSaved = System.nanoTime();
  private long savingNanos;

  RunFolder(Path folder) {
    this.folder = folder;
    this.lock = FolderLock.acquire(folder);
    removeHalfWrittenFiles();
  }

  /** A run that is killed while it saves leaves one. The lock shows that nobody is writing it. */
  private void removeHalfWrittenFiles() {
    String ours = ".{" + String.join(",", Trainer.FILES) + "}.*" + AtomicFile.PARTIAL_SUFFIX;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, ours)) {
      for (Path file : files) {
        Files.delete(file);
      }
    } catch (IOException ignored) {
      // They only take up space.
    }
  }

  /** Refuses a folder that holds a run's files. */
  void requireUnused() {
    for (String name : Trainer.FILES) {
      Path file = folder.resolve(name);
      String text = "%s exists: use %s to carry on, %s to replace it, or another folder.";
      Refusal.unless(!Files.exists(file), text, file, Setting.RESUME, Setting.REPLACE);
    }
  }

  /** The saved run, if there is one. Its settings must be the given ones. */
  Optional<RunState> resume(Map<String, String> settings, Encoding encoding) {
    if (!Files.exists(checkpoint())) {
      for (String name : Trainer.FILES) {
        if (Files.exists(folder.resolve(name))) {
          throw Refusal.of(
              "%s holds %s and no checkpoint: use %s to go on from a model, or %s to start again.",
              folder, name, Setting.INITIAL_MODEL, Setting.REPLACE);
        }
      }
      return Optional.empty();
    }
    RunState saved = Checkpoint.read(checkpoint(), settings, encoding);
    holdsAnotherRun = false;
    return Optional.of(saved);
  }

  boolean hasModel() {
    return Files.exists(model());
  }

  boolean saveIsDue(boolean epochEnded) {
    long unsaved = System.nanoTime() - lastSaved;
    return unsaved > LONGEST_UNSAVED_NANOS || (epochEnded && unsaved * SAVING_SHARE > savingNanos);
  }

  void save(RunState run, @Nullable Resumable learner) {
    long start = System.nanoTime();
    removeAnotherRun();
    Checkpoint.write(run, learner, checkpoint());
    writeMetrics(run.history);
    lastSaved = System.nanoTime();
    savingNanos = lastSaved - start;
  }

  void savePretrained(Dbm model) {
    ModelFile.write(model, folder.resolve(Trainer.PRETRAINED_NAME));
  }

  /** The model is written last: its presence is what marks the run as finished. */
  void finish(RunState run, Dbm model) {
    save(run, null);
    ModelFile.write(model, model());
  }

  String advice() {
    return holdsAnotherRun ? "" : " The last good checkpoint is " + checkpoint() + ".";
  }

  @Override
  public void close() {
    lock.close();
  }

  /** A replaced run's files go only when this run has something to put in their place. */
  private void removeAnotherRun() {
    for (String name : holdsAnotherRun ? Trainer.FILES : List.<String>of()) {
      try {
        Files.deleteIfExists(folder.resolve(name));
      } catch (IOException e) {
        throw new RunFailedException("Cannot replace " + folder.resolve(name) + ": remove it.", e);
      }
    }
    holdsAnotherRun = false;
  }

  private void writeMetrics(List<Metric> history) {
    StringBuilder text = new StringBuilder("stage,step,epoch,seconds,rate,train,valid\n");
    for (Metric m : history) {
      text.append(Message.of("%s,%d,%.3f,%.3f,", m.stage(), m.step(), m.epoch(), m.seconds()));
      text.append(Message.of("%.6g,%.6g,", m.rate(), m.train()));
      text.append(Double.isNaN(m.valid()) ? "" : Message.of("%.6g", m.valid())).append('\n');
    }
    byte[] bytes = text.toString().getBytes(UTF_8);
    AtomicFile.write(folder.resolve(Trainer.METRICS_NAME), out -> out.write(bytes));
  }

  private Path checkpoint() {
    return folder.resolve(ModelFile.CHECKPOINT_NAME);
  }

  private Path model() {
    return folder.resolve(ModelFile.MODEL_NAME);
  }
}
