package org.deepboltzmann.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.deepboltzmann.internal.io.AtomicFile;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.FolderLock;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.internal.tensors.Json;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.report.RunReport;
import org.deepboltzmann.train.Trainer;

/** A sweep's folder, locked: a folder for each candidate, and in that one for each seed. */
final class SweepFolder implements AutoCloseable {
  /** Marks the folder as a sweep's, and holds the digest of each run's training rows. */
  private static final String INDEX_NAME = ".sweep";

  private static final int LONGEST_NAME = 48;

  private final Path folder;
  private final FolderLock lock;

  SweepFolder(Path folder) {
    this.folder = folder;
    this.lock = FolderLock.acquire(folder);
  }

  /** A run's folder, which depends neither on the other candidates nor on their order. */
  static String name(String key, long seed) {
    String words = key.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String start = words.substring(0, Math.min(LONGEST_NAME, words.length()));
    String unique = DigestUtils.sha256Hex(key).substring(0, 8);
    return (start + "-" + unique).replaceAll("^-+|(?<=-)-", "") + "/seed-" + seed;
  }

  /**
   * Makes ready for the runs. It changes nothing if it refuses.
   *
   * @param digests of each run's training rows
   */
  void admit(Map<Sweep.Run, String> digests, boolean replace) {
    Path page = folder.resolve(RunReport.PAGE_NAME);
    Refusal.unless(
        replace || !Files.exists(page) || Files.exists(folder.resolve(INDEX_NAME)),
        "%s exists, and is not a sweep's: use %s to replace it, or another folder.",
        page,
        Setting.REPLACE);
    Map<String, String> index = index(folder);
    digests.forEach(
        (run, digest) -> {
          String before = index.put(run.folder(), digest);
          Refusal.unless(
              replace || before == null || before.equals(digest) || !isStarted(run),
              "%s was trained on other rows: the data has changed, or %s was added or left out."
                  + " Use %s to start again, or another folder.",
              folder.resolve(run.folder()),
              Setting.VALIDATION,
              Setting.REPLACE);
        });
    if (replace) {
      digests.keySet().forEach(this::empty);
      remove(page);
    }
    write(INDEX_NAME, Json.tree(index).toPrettyString() + "\n");
  }

  /** Refuses a run that sees other rows than its plan did, or another machine's folder. */
  static void requirePlanned(Path folder, Sweep.Run run, String digest) {
    String planned = index(folder).get(run.folder());
    Refusal.unless(
        planned != null,
        "%s holds no plan of this run: every machine must see the same folder there.",
        folder);
    Refusal.unless(
        digest.equals(planned),
        "The data is not what the sweep began with: put that back, and repeat the sweep.");
  }

  private static Map<String, String> index(Path folder) {
    Path file = folder.resolve(INDEX_NAME);
    try {
      return Json.parse(INDEX_NAME, Files.readString(file)).texts();
    } catch (NoSuchFileException | CharacterCodingException | BadInputException absentOrDamaged) {
      return new TreeMap<>(); // Each run's checkpoint still refuses other rows.
    } catch (IOException e) {
      throw Blob.unreadable(file.toString(), e);
    }
  }

  private boolean isStarted(Sweep.Run run) {
    Path own = folder.resolve(run.folder());
    return Trainer.FILES.stream().anyMatch(name -> Files.exists(own.resolve(name)));
  }

  /** Other people's files are left alone. */
  @SuppressWarnings("try") // The lock is only held.
  private void empty(Sweep.Run run) {
    Path own = folder.resolve(run.folder());
    List<String> others =
        List.of(
            SweepRun.SCORE_NAME,
            SweepRun.HELD_OUT_NAME,
            RunReport.PAGE_NAME,
            RunReport.SAMPLES_NAME);
    if (Files.isDirectory(own)) {
      try (FolderLock ignored = FolderLock.acquire(own)) {
        Stream.concat(others.stream(), Trainer.FILES.stream())
            .forEach(name -> remove(own.resolve(name)));
      }
    }
  }

  private static void remove(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw new RunFailedException("Cannot replace " + file + ": remove it.", e);
    }
  }

  void write(String name, String text) {
    AtomicFile.write(folder.resolve(name), out -> out.write(text.getBytes(UTF_8)));
  }

  @Override
  public void close() {
    lock.close();
  }
}
