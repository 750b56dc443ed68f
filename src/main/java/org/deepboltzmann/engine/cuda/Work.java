package org.deepboltzmann.engine.cuda;

import java.util.List;

/** A recorded part of a step. It is queued in the same way whether or not a graph is capturing. */
sealed interface Work {
  void enqueue(Device device, Lane lane);

  Count count();

  /**
   * What a step's graph holds. cuBLAS may split one product into two nodes.
   *
   * @param longestPath the most kernels and products that must run one after another
   */
  record Count(int kernels, int products, int longestPath) {
    Count with(Count other, int path) {
      return new Count(kernels + other.kernels, products + other.products, path);
    }
  }

  /** A kernel, whose arguments are each an {@link Address}, an Integer or a Float. */
  record Launch(Kernel kernel, int blocks, int threads, List<Object> arguments) implements Work {
    public Launch {
      StringBuilder given = new StringBuilder();
      for (Object argument : arguments) {
        given.append(letter(argument));
      }
      if (!kernel.parameters().contentEquals(given)) {
        throw new IllegalArgumentException(
            kernel.symbol() + " takes " + kernel.parameters() + ", not " + given + ".");
      }
    }

    @Override
    public void enqueue(Device device, Lane lane) {
      Number[] values = new Number[arguments.size()];
      for (int i = 0; i < values.length; i++) {
        if (arguments.get(i) instanceof Address address) {
          values[i] = address.value();
        } else {
          values[i] = (Number) arguments.get(i);
        }
      }
      Driver.launch(
          device.function(kernel), kernel.symbol(), blocks, threads, lane.stream(), values);
    }

    @Override
    public Count count() {
      return new Count(1, 0, 1);
    }

    private static char letter(Object argument) {
      if (argument instanceof Address) {
        return 'p';
      }
      return argument instanceof Integer ? 'i' : argument instanceof Float ? 'f' : '?';
    }
  }

  /** A matrix product. */
  record Multiply(Cublas.Product product, boolean tf32) implements Work {
    @Override
    public void enqueue(Device device, Lane lane) {
      lane.cublas().multiply(product, tf32);
    }

    @Override
    public Count count() {
      return new Count(0, 1, 1);
    }
  }

  /** Parts that run one after another. */
  record Sequence(List<Work> parts) implements Work {
    @Override
    public void enqueue(Device device, Lane lane) {
      for (Work part : parts) {
        part.enqueue(device, lane);
      }
    }

    @Override
    public Count count() {
      Count total = new Count(0, 0, 0);
      for (Work part : parts) {
        Count next = part.count();
        total = total.with(next, total.longestPath() + next.longestPath());
      }
      return total;
    }
  }

  /** Two parts that may overlap: the first stays on its lane, and the second takes another. */
  record Fork(Work first, Work second, int secondLane) implements Work {
    @Override
    public void enqueue(Device device, Lane lane) {
      Lane side = device.lane(secondLane);
      side.forkFrom(lane);
      first.enqueue(device, lane);
      second.enqueue(device, side);
      side.joinInto(lane);
    }

    @Override
    public Count count() {
      Count one = first.count();
      Count other = second.count();
      return one.with(other, Math.max(one.longestPath(), other.longestPath()));
    }
  }
}
