package org.deepboltzmann.spark;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.LongAccumulator;
import org.deepboltzmann.cli.SweepTask;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.RunFailedException;

/** {@code dbm sweep} for {@code spark-submit}, with one run to a task. */
public final class SparkSweep {
  private static final long POLL_MILLIS = 200;

  private SparkSweep() {}

  /** Takes the command's arguments, and gives its output and its exit status. */
  public static void main(String[] args) {
    SweepTask.command(SparkSweep::complete, args);
  }

  private static List<Ranking.Entry> complete(List<SweepTask> tasks, Listener console) {
    // A second copy of a run that is still going would find its folder locked, and fail.
    SparkConf conf = new SparkConf().set("spark.speculation", "false");
    Refusal.unless(
        !tasks.get(0).backend().equals("cuda") || conf.contains("spark.task.resource.gpu.amount"),
        "Spark gives these tasks no GPU: set spark.task.resource.gpu.amount.");
    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      LongAccumulator done = spark.sc().longAccumulator();
      Future<List<Ranking.Entry>> results =
          spark.parallelize(tasks, tasks.size()).map(task -> call(task, done)).collectAsync();
      return await(results, () -> console.progress("Runs", done.value(), tasks.size()), console);
    }
  }

  private static Ranking.Entry call(SweepTask task, LongAccumulator done) {
    Slot slot = Slot.ofTask();
    String engine = task.backend().equals("auto") ? slot.engineName() : task.backend();
    Ranking.Entry entry = task.call(engine, slot.options(), slot);
    done.add(1);
    return entry;
  }

  private static <T> T await(Future<T> job, Runnable report, Listener console) {
    while (!console.cancelled()) {
      try {
        return job.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException running) {
        report.run();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      } catch (ExecutionException e) {
        // On a signal, Spark's own shutdown hook may end the job first.
        if (!console.cancelled()) {
          String reason = String.valueOf(e.getCause()).lines().findFirst().orElse("");
          throw new RunFailedException("Spark gave up. Finished runs are kept. " + reason, e);
        }
      }
    }
    job.cancel(true);
    throw new CancellationException();
  }
}
