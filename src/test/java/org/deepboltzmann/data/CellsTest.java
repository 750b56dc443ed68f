package org.deepboltzmann.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.BitSet;
import java.util.List;
import org.deepboltzmann.model.Column;
import org.deepboltzmann.model.Encoding;
import org.junit.jupiter.api.Test;

class CellsTest extends Fixtures {
  private static final ReadOptions BINNED = DEFAULT.withBinned(true);
  private static final LocalDate START = LocalDate.of(2021, 1, 1);

  private Dataset one(Encoding model, Object... row) {
    List<String> names = model.modelled().stream().map(Column::name).toList();
    Cells cells = new Cells("The table", names).add(row);
    return Dataset.of(cells, model, DEFAULT.withUnseenAsMissing(true), this);
  }

  private static float[] units(Dataset data, int row) {
    float[] units = new float[data.rows().units().count()];
    data.rows().read(row, units, 0);
    return units;
  }

  @Test
  void typedCellsAreReadAsTheirFileIs() {
    List<String> names = List.of("id", "size", "colour", "sold", "day", "moment", "zip", "code");
    Cells cells = new Cells("The table", names);
    StringBuilder text = new StringBuilder(String.join(",", names) + "\n");
    for (int row = 0; row < 60; row++) {
      Float size = row % 9 == 0 ? null : (row * 37 % 50) / 10f;
      String colour = List.of("red", " green", "blue", "").get(row % 4);
      LocalDate day = START.plusDays(row * 13 % 47);
      LocalDateTime moment = day.atTime(row % 24, 30, row);
      String zip = "0104" + row % 3;
      long code = (1L << 60) + row % 3;
      cells.add(row, size, colour, row % 3 == 0, day, moment, zip, code);
      text.append(
          "%d,%s,%s,%s,%s,%s,%s,%d\n"
              .formatted(
                  row,
                  size == null ? "" : size,
                  colour,
                  row % 3 == 0 ? "True" : "False",
                  day,
                  moment.format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")),
                  zip,
                  code));
    }
    Dataset file = read(text.toString(), BINNED);
    Dataset memory = Dataset.of(cells, BINNED, this);
    assertEquals(7, memory.encoding().modelled().size());
    assertEquals(file.encoding(), memory.encoding());
    assertEquals(file.digest(), memory.digest());
    assertEquals(file.digest(), Dataset.of(cells, file.encoding(), BINNED, this).digest());
  }

  @Test
  void aDarkRowAloneStaysOnTheModelsScale() {
    Encoding grey = Encoding.of(List.of(Column.probability("a", 255)), true, List.of(), false);
    assertArrayEquals(new float[] {1 / 255f}, units(one(grey, 1), 0));
  }

  @Test
  void aDateIsSpelledAsInTrainingOrYearFirst() {
    StringBuilder text = new StringBuilder("day,bit\n");
    DateTimeFormatter dayFirst = DateTimeFormatter.ofPattern("dd/MM/uuuu");
    for (int row = 0; row < 40; row++) {
      text.append(START.plusDays(9 * row).format(dayFirst))
          .append(',')
          .append(row % 2)
          .append('\n');
    }
    Dataset file = read(text.toString(), BINNED);
    Encoding model = file.encoding();
    assertArrayEquals(units(file, 4), units(one(model, "06/02/2021", 0), 0));
    assertArrayEquals(units(file, 4), units(one(model, START.plusDays(36), false), 0));
    assertRefused(() -> one(model, "02/26/2021", 0), "02/26/2021", "a date or time");
  }

  @Test
  void anUnseenLabelIsNoGap() {
    Encoding model = read("a,b,c\nx,1,u\ny,0,v\nz,1,w\nx,0,u\n").encoding();
    BitSet second = new BitSet();
    second.set(1);
    assertEquals(List.of(second), one(model, "new", Double.NaN, "v").gaps());
  }

  @Test
  void whatIsNoTableIsRefused() {
    Cells cells = new Cells("The table", List.of("a", "b"));
    assertRefused(() -> Dataset.of(cells, DEFAULT, this), "has no rows");
    assertRefused(() -> cells.add(1), "row 1 has 1 cells");
    assertRefused(() -> cells.add(1, new int[2]), "column \"b\"");
    assertRefused(() -> new Cells("The table", List.of()), "no columns");
  }
}
