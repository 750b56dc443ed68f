package org.deepboltzmann.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.deepboltzmann.engine.Engine;
import org.deepboltzmann.infer.Sampler;
import org.deepboltzmann.internal.infer.Points;
import org.deepboltzmann.internal.infer.Posterior;
import org.deepboltzmann.internal.infer.Spacing;
import org.deepboltzmann.internal.io.AtomicFile;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Message;
import org.deepboltzmann.model.PredictionScore;
import org.deepboltzmann.model.Predictor;
import org.deepboltzmann.model.Rows;
import org.deepboltzmann.model.RunFailedException;
import org.deepboltzmann.model.Setting;
import org.deepboltzmann.report.Chart.Colour;
import org.deepboltzmann.report.Chart.Mark;
import org.deepboltzmann.store.ModelFile;
import org.deepboltzmann.train.Metric;
import org.deepboltzmann.train.Training;

/** A training run's page: its samples, learning curves, unit activity and provenance. */
public final class RunReport {
  public static final String PAGE_NAME = "report.html";
  public static final String SAMPLES_NAME = "samples.png";

  private static final int TILES = 100;
  private static final int SWEEPS = 200;
  private static final int ACTIVITY_ROWS = 400;
  private static final int BINS = 20;

  private final Training training;
  private final Dbm model;
  private final Engine engine;
  private final Listener listener;

  public RunReport(Training training, Engine engine, Listener listener) {
    this.training = training;
    this.model = training.model();
    this.engine = engine;
    this.listener = listener;
  }

  /** Whether the folder has a page that was written after its model. */
  public static boolean isCurrent(Path folder) {
    long page = folder.resolve(PAGE_NAME).toFile().lastModified();
    return page > 0 && page >= folder.resolve(ModelFile.MODEL_NAME).toFile().lastModified();
  }

  /**
   * Replaces the folder's page and picture. The model is saved by now, so a failure here is only a
   * warning to the listener.
   *
   * @param rows the training data
   */
  public void write(String title, Rows rows, Path folder) {
    try {
      Files.deleteIfExists(folder.resolve(PAGE_NAME));
      Files.deleteIfExists(folder.resolve(SAMPLES_NAME));
      Map<String, Object> values = summary(title);
      ImageGrid.ifImages(model.encoding()).ifPresent(grid -> pictures(values, grid, folder));
      Stream<String> stages = training.history().stream().map(Metric::stage).distinct();
      values.put("curves", stages.map(this::curve).toList());
      activity(values, rows);
      SampleFigures.of(training, rows, engine, listener)
          .ifPresent(some -> values.put("likeness", some));
      ContactMap.of(model, engine, listener).ifPresent(map -> values.put("couplings", map));
      byte[] page = Page.fill("run", values).getBytes(UTF_8);
      AtomicFile.write(folder.resolve(PAGE_NAME), out -> out.write(page));
    } catch (CancellationException e) {
      throw e;
    } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
      // A runtime that was trimmed of java.desktop cannot link ImageIO.
      listener.warning(
          Message.of(
                  "The model is saved, but its report is not; %s tries again. The cause: %s",
                  Setting.RESUME, cause(e))
              .spell(listener::spell));
    }
  }

  /** The failure's message, with any settings in it still to be spelled. */
  private static Message cause(Throwable failure) {
    if (failure instanceof RunFailedException fault) {
      return fault.message();
    }
    return failure instanceof BadInputException refusal
        ? refusal.message()
        : Message.of("%s", String.valueOf(failure.getMessage()));
  }

  private Map<String, Object> summary(String title) {
    Map<String, Object> values = new HashMap<>(Map.of("title", title));
    values.put("kind", model.depth() == 1 ? "Restricted" : "Deep");
    values.put("sizes", model.sizes().stream().map(String::valueOf).collect(joining("-")));
    values.put("warnings", training.warnings());
    values.put(
        "modes",
        training.modes().stream()
            .map(m -> Map.of("share", percent(m.share()), "weight", percent(m.weight())))
            .toList());
    model.predictor().ifPresent(predictor -> values.put("prediction", prediction(predictor)));
    values.put("provenance", Provenance.tables(model.provenance()));
    return values;
  }

  private static Map<String, Object> prediction(Predictor predictor) {
    List<Map<String, Object>> tables = new ArrayList<>();
    PredictionScore score = predictor.heldOut();
    if (score != null) {
      tables.add(
          Map.of("header", List.of("Held-out rows", "Score"), "cells", ScoreTables.figures(score)));
      ScoreTables.confusion(score).map(Page::table).ifPresent(tables::add);
    }
    return Map.of("target", predictor.target().column().name(), "scores", tables);
  }

  private static String percent(double fraction) {
    return Page.format("%.1f%%", 100 * fraction);
  }

  private void pictures(Map<String, Object> values, ImageGrid grid, Path folder) {
    Sampler sampler = Sampler.defaults().burnIn(SWEEPS).listener(listener);
    byte[] samples = grid.rows(sampler.sample(model, TILES, engine).means());
    AtomicFile.write(folder.resolve(SAMPLES_NAME), out -> out.write(samples));
    values.put("sweeps", SWEEPS);
    values.put("start", model.chainCount() > 0 ? "the training chains" : "noise");
    values.put("samples", Base64.getEncoder().encodeToString(samples));
    values.put("filters", Base64.getEncoder().encodeToString(grid.filters(model, TILES)));
  }

  private Map<String, Object> curve(String stage) {
    List<Metric> points = training.history().stream().filter(m -> m.stage().equals(stage)).toList();
    boolean fine = stage.equals(Metric.FINE_TUNING);
    List<Double> epochs = series(points, Metric::epoch);
    boolean predictor = stage.equals(Metric.PREDICTOR);
    Chart chart =
        new Chart("Epoch", fine ? "Nats per masked cell" : predictor ? "Loss" : "Squared error");
    List<List<Double>> both = List.of(series(points, Metric::train), series(points, Metric::valid));
    Axis tight = Axis.covering(Chart.flat(both));
    // A curve that is nearly flat should look so.
    Axis up = fine ? tight.widened(0.1 * Math.abs(tight.low())) : Axis.fromZero(Chart.flat(both));
    chart
        .across(Axis.fromZero(Chart.flat(List.of(epochs))), Ticks.WHOLE_NUMBERS)
        .up(up, Ticks.NUMBERS);
    chart.add(Mark.LINE, "Training rows", Colour.BLUE, epochs, series(points, Metric::train));
    if (points.stream().anyMatch(point -> !Double.isNaN(point.valid()))) {
      chart.add(Mark.LINE, "Held-out rows", Colour.ORANGE, epochs, series(points, Metric::valid));
    }
    return chart.figure(
        fine
            ? "Fine-tuning"
            : predictor ? "The predictor" : stage.replace("pretrain-", "Pretraining layer "));
  }

  private void activity(Map<String, Object> values, Rows rows) {
    Rows some = Spacing.atMost(ACTIVITY_ROWS, rows);
    float[] mean = Points.mean(Posterior.points(model, some, engine, listener));
    List<Map<String, Object>> charts = new ArrayList<>();
    List<Double> edges =
        IntStream.rangeClosed(0, BINS).mapToObj(bin -> (double) bin / BINS).toList();
    for (int layer = 1; layer <= model.depth(); layer++) {
      List<Double> units = histogram(Points.layer(model, mean, layer));
      Chart chart =
          new Chart("Mean activity", "Units")
              .across(new Axis(0, 1), Ticks.NUMBERS)
              .up(Axis.fromZero(Chart.flat(List.of(units))), Ticks.WHOLE_NUMBERS);
      charts.add(chart.add(Mark.BARS, "", Colour.BLUE, edges, units).figure("Layer " + layer));
    }
    values.putAll(Map.of("rows", some.count(), "activity", charts));
  }

  private static List<Double> histogram(double[] means) {
    double[] counts = new double[BINS];
    for (double mean : means) {
      counts[Math.min(BINS - 1, (int) (BINS * mean))]++;
    }
    return Arrays.stream(counts).boxed().toList();
  }

  private static List<Double> series(List<Metric> points, ToDoubleFunction<Metric> value) {
    return points.stream().mapToDouble(value).boxed().toList();
  }
}
