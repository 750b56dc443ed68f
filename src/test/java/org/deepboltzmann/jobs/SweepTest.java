package org.deepboltzmann.jobs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.deepboltzmann.data.ReadOptions;
import org.deepboltzmann.data.Source;
import org.deepboltzmann.engine.EngineOptions;
import org.deepboltzmann.eval.Evaluator;
import org.deepboltzmann.eval.Ranking;
import org.deepboltzmann.model.BadInputException;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.train.Trainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepTest {
  @TempDir Path folder;

  private static Candidate trainedFor(int epochs) {
    return Candidate.of(
        epochs + " epochs",
        ReadOptions.DEFAULT,
        () -> Trainer.layers(2).batchSize(2).pretrainEpochs(epochs).epochs(epochs));
  }

  private Sweep sweep(int rows, String... patterns) throws IOException {
    Path data = folder.resolve("data.csv");
    Files.write(
        data, IntStream.range(0, rows).mapToObj(r -> patterns[r % patterns.length]).toList());
    List<Candidate> candidates = List.of(trainedFor(10), trainedFor(0));
    return new Sweep(List.of(Source.of(data)), candidates, folder.resolve("sweep"));
  }

  private static Ranking run(Sweep sweep) {
    return sweep.run("reference", EngineOptions.defaults(), Listener.SILENT);
  }

  @Test
  void figuresThatAnnealingDoubtsHaveNoWinnerUntilTheyAreScoredBetter() throws IOException {
    Sweep sweep = sweep(40, "0,".repeat(15) + "0", "1,".repeat(15) + "1");
    // Two chains are never enough.
    Sweep hasty = sweep.withEvaluator(Evaluator.defaults().temperatures(5).chains(2));
    Ranking ranking = run(hasty);
    assertEquals(List.of(), ranking.winners());
    assertTrue(ranking.entries().get(0).warnings().get(0).contains("chains carry the weight"));
    assertTrue(Files.readString(folder.resolve("sweep/report.html")).contains("in doubt"));
    assertEquals(ranking.entries(), run(hasty).entries());
    assertEquals("10 epochs", run(sweep).best().orElseThrow().candidate());
  }

  @Test
  void dataThatLeavesNothingToRankByIsRefused() throws IOException {
    Sweep few = sweep(9, "0,1", "1,0");
    assertTrue(assertThrows(BadInputException.class, () -> run(few)).getMessage().contains("few"));
    Sweep gaps = sweep(40, "NA,1,0", "1,NA,1", "0,0,NA");
    String message = assertThrows(BadInputException.class, () -> run(gaps)).getMessage();
    assertTrue(message.contains("is complete"), message);
    assertFalse(Files.exists(folder.resolve("sweep")));
  }
}
