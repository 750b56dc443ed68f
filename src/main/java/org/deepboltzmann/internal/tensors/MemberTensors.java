package org.deepboltzmann.internal.tensors;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.deepboltzmann.model.Predictor.Member;

/** The tensors of a predictor's networks by name, in a model file or a checkpoint. */
public final class MemberTensors {
  private MemberTensors() {}

  public static Map<String, Tensor> of(List<Member> members, String prefix) {
    Map<String, Tensor> tensors = new HashMap<>();
    for (int m = 0; m < members.size(); m++) {
      Member member = members.get(m);
      String own = prefix + m + ".";
      for (int l = 0; l <= member.depth(); l++) {
        float[] biases = member.biases(l);
        int size = member.size(l);
        tensors.put(own + "biases." + l, Tensor.of(biases, biases.length));
        tensors.put(own + "readout." + l, Tensor.of(member.readout(l), member.outputs(), size));
        if (l < member.depth()) {
          tensors.put(own + "weights." + l, Tensor.of(member.weights(l), size, biases.length));
        }
      }
    }
    return tensors;
  }

  /** So many networks, each with as many hidden layers as given. */
  public static List<Member> read(
      Map<String, Tensor> tensors, String prefix, int count, int depth) {
    List<Member> members = new ArrayList<>();
    for (int m = 0; m < count; m++) {
      ModelTensors own = new ModelTensors(tensors, prefix + m + ".");
      List<float[]> weights = new ArrayList<>();
      List<float[]> biases = new ArrayList<>();
      List<float[]> readouts = new ArrayList<>();
      for (int l = 0; l <= depth; l++) {
        biases.add(own.takeBiases(l));
      }
      int outputs = biases.get(depth).length;
      int size = own.find("readout.0", CellType.F32).length() / outputs;
      for (int l = 0; l <= depth; l++) {
        readouts.add(own.take("readout." + l, CellType.F32, outputs, size).floats());
        if (l < depth) {
          weights.add(own.take("weights." + l, CellType.F32, size, biases.get(l).length).floats());
          size = biases.get(l).length;
        }
      }
      members.add(new Member(weights, biases, readouts));
    }
    return members;
  }
}
