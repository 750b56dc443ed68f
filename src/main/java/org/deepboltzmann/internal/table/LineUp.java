package org.deepboltzmann.internal.table;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.deepboltzmann.internal.io.Blob;
import org.deepboltzmann.internal.io.Refusal;

/** Lines a table's columns up with those of another, or of a model. */
public final class LineUp {
  private LineUp() {}

  /** Where each name is in the header, or -1. Repeated names pair off in order. */
  public static int[] byName(List<String> names, List<String> header) {
    int[] cells = new int[names.size()];
    Arrays.fill(cells, -1);
    boolean[] taken = new boolean[header.size()];
    List<UnaryOperator<String>> keys = List.of(name -> name, Spellings::fold);
    for (UnaryOperator<String> key : keys) {
      Map<String, Deque<Integer>> free = new HashMap<>();
      for (int cell = 0; cell < taken.length; cell++) {
        if (!taken[cell]) {
          free.computeIfAbsent(key.apply(header.get(cell)), k -> new ArrayDeque<>(1)).add(cell);
        }
      }
      for (int i = 0; i < cells.length; i++) {
        Deque<Integer> candidates = cells[i] < 0 ? free.get(key.apply(names.get(i))) : null;
        if (candidates != null && !candidates.isEmpty()) {
          cells[i] = candidates.remove();
          taken[cells[i]] = true;
        }
      }
    }
    return cells;
  }

  /** Where a name is in the header or, failing that, the position from 1 that it spells; or -1. */
  public static int find(String name, List<String> header) {
    Refusal.unless(
        header.indexOf(name) == header.lastIndexOf(name),
        "Several columns are named %s: give the position of one.",
        Refusal.quote(name));
    int position = name.matches("\\d{1,9}") ? Integer.parseInt(name) : 0;
    if (!header.contains(name) && position >= 1 && position <= header.size()) {
      return position - 1;
    }
    return byName(List.of(name), header)[0];
  }

  /**
   * Refuses a table that is to pair with another row by row, if a column that both name shows that
   * their rows are in another order.
   *
   * @param except a column of the first that is not compared
   */
  public static void requireSameRows(Table table, int except, Table other) {
    int[] cells = byName(table.header(), other.header());
    try (Cursor ours = table.open();
        Cursor theirs = other.open()) {
      while (ours.next() && theirs.next()) {
        for (int cell = 0; cell < cells.length; cell++) {
          int same = cell == except || table.columnName(cell).isEmpty() ? -1 : cells[cell];
          if (same >= 0
              && ours.numbers[cell] != theirs.numbers[same]
              && !ours.spelling(cell).equals(theirs.spelling(same))) {
            throw Refusal.of(
                "%s, %s holds %s, but %s has %s: put the rows of both files in one order.",
                ours.place(),
                table.describe(cell),
                Refusal.quote(ours.spelling(cell)),
                theirs.place(),
                Refusal.quote(theirs.spelling(same)));
          }
        }
      }
    } catch (IOException e) {
      throw Blob.unreadable(table.name(), e);
    }
  }

  /** Refuses images of the right size whose axes are in another order. */
  public static void requireSameShape(Table table, List<Integer> shape, String other) {
    List<Integer> ours = table.shape().stream().filter(side -> side > 1).toList();
    List<Integer> theirs = shape.stream().filter(side -> side > 1).toList();
    if (ours.size() > 1 && theirs.size() > 1 && !ours.equals(theirs)) {
      throw Refusal.of(
          "The rows of %s have the shape %s, but those of %s have %s: save them in that shape.",
          table.name(), table.shape(), other, shape);
    }
  }
}
