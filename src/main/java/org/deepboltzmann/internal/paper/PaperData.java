package org.deepboltzmann.internal.paper;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.deepboltzmann.data.Dataset;
import org.deepboltzmann.engine.spi.Philox;
import org.deepboltzmann.engine.spi.Site;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Encoding;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.Setting;

/**
 * The rows that one of the paper's tables trains and tests on.
 *
 * @param notes what to know of the data when reading the figures
 */
public record PaperData(
    Encoding encoding, Rows train, Rows test, String digest, List<String> notes) {
  public static PaperData mnist(Path folder) {
    Path images = find(folder, "train-images-idx3-ubyte", "mnist");
    Path binarised = find(folder, "binarized_mnist_test.amat", "binarized-mnist");
    Dataset train = Dataset.read(images);
    Dataset test = Dataset.read(binarised, train.encoding());
    return new PaperData(
        train.encoding(), train.rows(), test.rows(), digest(train, test), List.of());
  }

  /** Evenly lit pixels. The paper holds out 4,300 of the 24,300 training pairs. */
  public static PaperData norb(Path folder) {
    Dataset train = Dataset.read(find(folder, "training-dat.mat", "norb"));
    Dataset test = Dataset.read(find(folder, "testing-dat.mat", "norb"), train.encoding());
    int count = train.rows().count();
    int[] order = Philox.permutation(0, count, 0, Site.of(Site.Purpose.SHUFFLE, 0));
    Rows kept = train.rows().select(Arrays.copyOf(order, count - (int) (count * 43L / 243)));
    NorbPixels pixels = new NorbPixels(kept);
    String source =
        pixels.foveated()
            ? "The figures are of our Gaussian RBM's features, with the lighting taken out"
            : "These are not the original 96×96 images";
    return new PaperData(
        Encoding.of(pixels.units()),
        pixels.of(kept),
        pixels.of(test.rows()),
        digest(train, test),
        List.of(source + ": only the rows' order and gaps compare with the paper's."));
  }

  /** The training rows alone, with their last sixth in place of the test rows. */
  public PaperData heldOut() {
    int count = train.count();
    Refusal.unless(count >= 6, "%d training rows are too few to hold a sixth out.", count);
    int kept = count - count / 6;
    return new PaperData(
        encoding,
        train.select(IntStream.range(0, kept).toArray()),
        train.select(IntStream.range(kept, count).toArray()),
        digest + "-held-out",
        List.of("Here the test rows are the last sixth of the training rows."));
  }

  /** The same rows as another model's features, with a note that gives their scores a scale. */
  public PaperData withFeatures(Rows ofTrain, Rows ofTest) {
    Yardsticks sticks = Yardsticks.of(ofTrain, ofTest);
    Message scale =
        Message.of(
            "On the test features, independent units score %.1f, and no model can pass %.1f.",
            sticks.independent(), sticks.ceiling());
    List<String> all = Stream.concat(notes.stream(), Stream.of(scale.toString())).toList();
    return new PaperData(Encoding.of(ofTrain.units()), ofTrain, ofTest, digest, all);
  }

  private static String digest(Dataset train, Dataset test) {
    return train.digest().substring(0, 16) + "-" + test.digest().substring(0, 16);
  }

  /** The largest file with this ending, gzipped or not, in the folder or one of its own folders. */
  private static Path find(Path folder, String ending, String download) {
    Refusal.unless(
        Files.isDirectory(folder), "%s is not a folder: name the one that holds the data.", folder);
    try (Stream<Path> files = Files.walk(folder, 2, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(f -> f.toString().endsWith(ending) || f.toString().endsWith(ending + ".gz"))
          .sorted()
          .max(Comparator.comparingLong(file -> file.toFile().length()))
          .orElseThrow(
              () ->
                  Refusal.of(
                      "%s has no file named …%s: run %s there.",
                      folder, ending, Setting.FETCH.with(download)));
    } catch (IOException | UncheckedIOException e) {
      throw new BadInputException("Cannot list " + folder + ": check its permissions.", e);
    }
  }
}
