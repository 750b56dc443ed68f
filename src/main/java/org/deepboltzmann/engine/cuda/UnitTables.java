package org.deepboltzmann.engine.cuda;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.deepboltzmann.model.Units;

/** Each layer's kinds of unit, in the form that {@code kernels/units.cuh} reads. */
final class UnitTables {
  private final Device device;
  private final Staging staging;
  private final Map<Units, Layout> layouts = new HashMap<>();

  /**
   * One layer's tables.
   *
   * @param kinds a byte for each unit, or the null pointer if all are binary
   * @param groups the start and end of each softmax group
   */
  record Layout(Address kinds, Address groups, int groupCount) {}

  UnitTables(Device device, Staging staging) {
    this.device = device;
    this.staging = staging;
  }

  /** The tables are small and an engine meets few, so they last until it closes. */
  Layout of(Units units) {
    return layouts.computeIfAbsent(units, this::upload);
  }

  private Layout upload(Units units) {
    if (!units.has(Units.Kind.GAUSSIAN) && !units.has(Units.Kind.SOFTMAX)) {
      return new Layout(Address.NONE, Address.NONE, 0);
    }
    byte[] codes = new byte[DeviceMatrix.stride(units.count())];
    for (Units.Segment segment : units.segments()) {
      Arrays.fill(codes, segment.start(), segment.end(), code(segment.kind()));
    }
    Buffer kinds = device.allocate(codes.length, "A table of units");
    staging.upload(kinds.value(), 1, codes.length, (only, bytes) -> bytes.put(codes));
    List<Units.Segment> softmax =
        units.segments().stream().filter(part -> part.kind() == Units.Kind.SOFTMAX).toList();
    Buffer groups = device.allocate((long) softmax.size() * 2 * Integer.BYTES, "A table of units");
    staging.upload(
        groups.value(),
        softmax.size(),
        2 * Integer.BYTES,
        (group, bytes) ->
            bytes.putInt(softmax.get(group).start()).putInt(softmax.get(group).end()));
    return new Layout(kinds, groups, softmax.size());
  }

  private static byte code(Units.Kind kind) {
    return switch (kind) {
      case BINARY -> 0;
      case GAUSSIAN -> 1;
      case SOFTMAX -> 2;
    };
  }
}
