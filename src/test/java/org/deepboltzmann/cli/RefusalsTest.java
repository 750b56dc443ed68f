package org.deepboltzmann.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad usage and bad input: exit status 2, one sentence, and no file made or changed. */
class RefusalsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void makeFiles() throws IOException {
    Tables.bits(folder.resolve("bits.csv"), 20, 4);
    Files.writeString(folder.resolve("gap.csv"), "1,0,1,0\n1,NA,0,0\n");
    Files.writeString(folder.resolve("narrow.csv"), "1,0\n0,1\n1,1\n");
    Files.writeString(folder.resolve("ragged.csv"), "1,0,1\n0,1,1\n1,1\n");
    Files.writeString(folder.resolve("signs.csv"), "x\n0\n1\n-1\n");
    Files.writeString(folder.resolve("empty.csv"), "");
    Files.createSymbolicLink(folder.resolve("link.csv"), folder.resolve("bits.csv"));
    Files.createDirectory(folder.resolve("folder.csv"));
    Files.writeString(Files.createDirectory(folder.resolve("site")).resolve("report.html"), "mine");
    Outcome.of(
            folder,
            "train @bits.csv --layers 3,2 --pretrain-epochs 1 --epochs 1 --out @run"
                + " --backend reference")
        .succeeded();
    Files.writeString(folder.resolve("run/samples.png"), "as a run on images leaves");
    Files.writeString(folder.resolve("run/features.safetensors"), "as reproduce leaves");
    Files.createSymbolicLink(folder.resolve("alias"), folder.resolve("run"));
    Files.createSymbolicLink(folder.resolve("curves.csv"), folder.resolve("run/metrics.csv"));
    Files.createSymbolicLink(folder.resolve("best"), folder.resolve("run/model.safetensors"));
    Path linked = Files.createDirectory(folder.resolve("linked"));
    Files.createSymbolicLink(linked.resolve("report.html"), folder.resolve("run/report.html"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          trian                                                        | train
          train @bits.csv --layers 3                                   | --out
          train @bits.csv --out @new                                   | --layers
          train @bits.csv --layers 3 --out @new --epoch 1              | --epochs
          train @bits.csv --layers 3,x --out @new                      | whole number
          train @bits.csv --layers 0 --out @new                        | size must be
          train @bits.csv --layers 3 --out @new --epochs -1            | Epochs must be
          train @bits.csv --layers 3 --out @new --learning-rate NaN    | learning rate
          train @bits.csv --layers 3 --out @new --pretrain-rate-scale 0 | pretraining's rates
          train @bits.csv --layers 3,2 --out @new --shares 1/2,1/3     | shares
          train @bits.csv --layers 3 --out @new --recipe best  | default, paper, matlab or damped
          train @bits.csv --layers 3 --out @new --backend gpu          | no engine called
          train @bits.csv --layers 3 --out @new --threads 0            | Threads must be
          train @bits.csv --layers 3 --out @new --resume --force       | give one
          train @bits.csv --layers 3 --out @new --init @run            | leave --layers out
          train @absent.csv --layers 3 --out @new                      | does not exist
          train @ragged.csv --layers 3 --out @new                      | ragged.csv
          train @empty.csv --layers 3 --out @new                       | empty.csv
          train @bits.csv --layers 3 --out @run                        | --force
          train @bits.csv --layers 3 --out @site                       | report.html exists
          train @bits.csv --layers 3 --out @site --resume              | report.html exists
          train @bits.csv --layers 3 --out @gap.csv/run                | is a file
          train @bits.csv --init @run --out @run --force               | is an input
          train @run/metrics.csv --layers 3 --out @run --force         | is an input
          eval @run @gap.csv                                           | impute
          eval @run @narrow.csv                                        | narrow.csv
          eval @bits.csv @run                                          | bits.csv
          eval @site @bits.csv                                         | no model.safetensors
          eval @run @bits.csv --temperatures 0                         | Temperatures must be
          eval @run @bits.csv --per-row @link.csv --force              | is an input
          sample @run --out @gap.csv                                   | --force
          sample @run --out @new.xlsx                                  | .png
          sample @run --out @new.png                                   | not images
          sample @run --out @absent/new.csv                            | does not exist
          sample @run --out @folder.csv --force                        | is a folder
          sample @run --out @new.csv -n 0                              | 1 or more
          sample @run --out @new.csv --start nois                      | chains, noise or
          sample @run --out @bits.csv --start @bits.csv --force        | is an input
          transform @run @bits.csv --out @new.csv --layer 3            | 1 to 2
          impute @run @gap.csv --out @gap.csv --force                  | is an input
          impute @run @gap.csv --out @new.csv --draws 0                | 1 or more
          impute @run @gap.csv --out @n.csv --draws 2 --probabilities  | give one
          compare @bits.csv @narrow.csv                                | narrow.csv
          compare @bits.csv @bits.csv --out @new.pdf                   | .html
          inspect @signs.csv --binary x                                | -1
          inspect @bits.csv --header --no-header                       | give one
          inspect @bits.csv --binarize round                           | sample or threshold
          convert @run @run/model.safetensors --force                  | is an input
          convert @run @run/checkpoint.safetensors --force             | is an input
          convert @run @run/pretrained.safetensors --force             | is an input
          convert @run/pretrained.safetensors @run/model.safetensors --force | is an input
          sample @run --out @run/metrics.csv --force                   | is an input
          sample @run --out @run/samples.png --force                   | is an input
          sample @alias --out @run/metrics.csv --force                 | is an input
          sample @best --out @run/metrics.csv --force                  | is an input
          eval @run @bits.csv --per-row @curves.csv --force            | is an input
          transform @run @bits.csv --out @alias/metrics.csv --force    | is an input
          impute @run @gap.csv --out @run/../run/metrics.csv --force   | is an input
          train @bits.csv --init @run --out @linked --force            | is an input
          convert @run @run/features.safetensors --force               | is an input
          convert @run @new.pt                                         | .npz
          fetch cifar --out @new                                       | mnist
          reproduce cifar --data @site --out @new                      | mnist or norb
          reproduce mnist --data @site --out @new                      | dbm fetch
          reproduce norb --data @site --out @new --recipe damped       | not for the paper's
          reproduce norb --data @site --out @new --rows dbn            | 2012-3
          demo --out @run                                              | --force
          """)
  void isRefused(String command, String remedy) throws IOException {
    Map<Path, Integer> before = contents();
    Outcome outcome = Outcome.of(folder, command);
    outcome.failed(2, remedy);
    assertEquals("", outcome.out());
    assertEquals(before, contents());
  }

  private static Map<Path, Integer> contents() throws IOException {
    Map<Path, Integer> hashes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        hashes.put(file, Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file)));
      }
    }
    return hashes;
  }
}
