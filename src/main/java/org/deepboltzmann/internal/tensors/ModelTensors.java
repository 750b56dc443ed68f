package org.deepboltzmann.internal.tensors;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.deepboltzmann.internal.io.Refusal;
import org.deepboltzmann.model.Dbm;
import org.deepboltzmann.model.Encoding;

/** A model's tensors by name: all of a model file's, or those of a checkpoint under a prefix. */
public final class ModelTensors {
  private final Map<String, Tensor> unread;
  private final String prefix;

  public ModelTensors(Map<String, Tensor> tensors, String prefix) {
    this.unread = new HashMap<>(tensors);
    this.prefix = prefix;
  }

  public static Map<String, Tensor> of(Dbm model, String prefix) {
    Map<String, Tensor> tensors = new HashMap<>();
    for (int l = 0; l <= model.depth(); l++) {
      int size = model.size(l);
      tensors.put(prefix + "biases." + l, Tensor.of(model.biases(l), size));
      if (l < model.depth()) {
        tensors.put(prefix + "weights." + l, Tensor.of(model.weights(l), size, model.size(l + 1)));
      }
      if (model.chainCount() > 0) {
        tensors.put(prefix + "chains." + l, Tensor.of(model.chains(l), model.chainCount(), size));
      }
    }
    return tensors;
  }

  /** The model with its chains, in the encoding given for its number of visible units. */
  public Dbm model(IntFunction<Encoding> encoding) {
    List<float[]> weights = new ArrayList<>();
    List<float[]> biases = new ArrayList<>(List.of(takeBiases(0)));
    for (int l = 0; l == 0 || unread.containsKey(prefix + "weights." + l); l++) {
      biases.add(takeBiases(l + 1));
      int[] shape = {biases.get(l).length, biases.get(l + 1).length};
      weights.add(take("weights." + l, CellType.F32, shape).floats());
    }
    Dbm model = withChains(Dbm.of(encoding.apply(biases.get(0).length), weights, biases));
    for (String name : unread.keySet()) {
      if (name.matches(Pattern.quote(prefix) + "(weights|biases|chains)\\.\\d+")) {
        throw Refusal.of("%s joins no layer; number the layers from 0, with no gaps.", name);
      }
    }
    return model;
  }

  /** The named tensor, which must have this type and shape. */
  public Tensor take(String name, CellType type, int... shape) {
    Tensor tensor = find(name, type);
    if (!Arrays.equals(tensor.shape(), shape)) {
      throw Refusal.of(
          "%s has the shape %s, and must have %s.",
          prefix + name, Arrays.toString(tensor.shape()), Arrays.toString(shape));
    }
    unread.remove(prefix + name);
    return tensor;
  }

  private Dbm withChains(Dbm model) {
    if (!unread.containsKey(prefix + "chains.0")) {
      return model;
    }
    int count = find("chains.0", CellType.F32).length() / model.size(0);
    List<float[]> states = new ArrayList<>();
    for (int l = 0; l <= model.depth(); l++) {
      states.add(take("chains." + l, CellType.F32, count, model.size(l)).floats());
    }
    return model.withChains(states);
  }

  float[] takeBiases(int layer) {
    String name = "biases." + layer;
    return take(name, CellType.F32, Math.max(1, find(name, CellType.F32).length())).floats();
  }

  Tensor find(String name, CellType type) {
    Tensor tensor = unread.get(prefix + name);
    if (tensor == null || tensor.type() != type) {
      String kind = type == CellType.F32 ? "floating-point" : type.name();
      throw Refusal.of("it needs a %s tensor named %s.", kind, prefix + name);
    }
    return tensor;
  }
}
