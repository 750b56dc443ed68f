package org.deepboltzmann.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.deepboltzmann.Needs;
import org.deepboltzmann.model.Listener;
import org.deepboltzmann.model.Rows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("data")
class PublishedDataTest {
  private static final Pattern REAL_ARRAY =
      Pattern.compile("([^\\[:]+)(?:\\[(\\w+)])?: (?:sparse )?[<>|][biuf]\\d \\((\\d+),.*\\[(.*)]");

  @ParameterizedTest
  @CsvSource({
    "1000g/805_SNP_1000G_real.hapt.gz, 5008, 805, BIT",
    "binarized-mnist/binarized_mnist_valid.amat.gz, 10000, 784, BIT",
    "mnist/t10k-images-idx3-ubyte.gz, 10000, 784, BYTE",
    "mnist/t10k-labels-idx1-ubyte.gz, 10000, 1, FLOAT",
    "mushrooms/mushrooms.train.data, 2000, 112, BIT",
    "nltcs/nltcs.train.data, 16181, 16, BIT",
    "norb/smallnorb-5x01235x9x18x6x2x96x96-testing-cat.mat, 24300, 1, FLOAT",
    "norb/smallnorb-lossless-6x2x96x96-testing-dat.mat, 6, 18432, BYTE"
  })
  void opensAsItIs(String file, int count, int units, Rows.Precision precision) {
    Rows rows = Dataset.read(Needs.data("data/" + file)).rows();
    assertEquals(count, rows.count());
    assertEquals(units, rows.units().count());
    assertEquals(precision, rows.precision());
  }

  @Test
  void matlabAndTextCopiesAgree() {
    String stem = "data/binarized-mnist/binarized_mnist_test";
    assertEquals(
        Dataset.read(Needs.data(stem + ".amat.gz")).digest(),
        Dataset.read(Needs.data(stem + ".mat")).digest());
  }

  @Test
  void arraysHoldWhatNumPyAndSciPyRead() throws IOException {
    Path expected = Needs.data("data/formats/EXPECTED.txt");
    int checked = 0;
    for (String line : Files.readAllLines(expected)) {
      Matcher array = REAL_ARRAY.matcher(line.replace("True", "1").replace("False", "0"));
      if (array.matches() && !line.contains("_4.2c_")) {
        Source source = new Source(expected.resolveSibling(array.group(1)), array.group(2));
        double[] values =
            Arrays.stream(array.group(4).split(", ")).mapToDouble(Double::parseDouble).toArray();
        assertArrayEquals(values, Fixtures.cells(source), line);
        Dataset data = Dataset.read(List.of(source), ReadOptions.DEFAULT, Listener.SILENT);
        assertEquals(Integer.parseInt(array.group(3)), data.rows().count(), line);
        checked++;
      }
    }
    assertEquals(37, checked);
  }
}
