package org.deepboltzmann.engine.cuda;

import java.util.List;
import java.util.stream.Stream;

/** The kernels in {@code kernels/}, with their parameter lists, which the driver does not check. */
enum Kernel {
  ADVANCE("advance", "w"),
  INPUT("input", "pp pp ff ii w"),
  UPDATE("update", "pppp pp ff ii p pi p www"),
  UPDATE_GROUPS("updateGroups", "pppp pp ff ii pppi pi p www"),
  UPDATE_TILE("updateTile", "ppi ppi pp ff ii pppi i pi p www"),
  ANNEAL("anneal", "pppp pp pi p pi i www"),
  ANNEAL_GROUPS("annealGroups", "pppp pp i pi pppi i pi i www"),
  ANNEAL_TILE("annealTile", "ppi ppi pp i pi pppi pi i www"),
  PACK("pack", "pi w"),
  SPLIT("split", "pii ii ww"),
  ACTIVATE("activate", "ppp ifi w"),
  ADD("add", "ppf if ii w"),
  GATHER("gather", "piii ii p p ii ww"),
  RECALL("recall", "p ii p w"),
  REMEMBER("remember", "w ii p p"),
  MOVE_BIAS("moveBias", "wwwwf p i pi pi f ww"),
  MOVE_WEIGHTS("moveWeights", "wwwwf p ii p pp ww"),
  CORRECT_BIAS("correctBias", "ww p i pi");

  private final String symbol;
  private final String parameters;

  Kernel(String symbol, String parameters) {
    this.symbol = symbol;
    this.parameters = parameters.replace(" ", "");
  }

  String symbol() {
    return symbol;
  }

  /** Those that are compiled, with tensor cores or without. */
  static List<Kernel> all(boolean tensorCores) {
    return Stream.of(values()).filter(k -> tensorCores || (k != PACK && k != SPLIT)).toList();
  }

  /** A letter for each parameter: p for a pointer, i for a 32-bit integer, f for a float. */
  String parameters() {
    return parameters.replace('w', 'p');
  }

  /** Whether a parameter points to what the kernel may write, which w marks in place of p. */
  boolean writes(int parameter) {
    return parameters.charAt(parameter) == 'w';
  }
}
