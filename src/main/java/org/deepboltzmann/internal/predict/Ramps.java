package org.deepboltzmann.internal.predict;

import org.deepboltzmann.model.Bins;

/** The features of one binned column, as {@link FeatureMap} describes them. */
final class Ramps {
  private final double[] means;
  private final double centre;
  private final double deviation;

  /** A number is held to the training range, widened by its own length on each side. */
  private final double lowest;

  private final double highest;

  Ramps(Bins bins) {
    means = bins.bins().stream().mapToDouble(Bins.Bin::mean).toArray();
    double total = bins.bins().stream().mapToDouble(Bins.Bin::share).sum();
    double mean = bins.bins().stream().mapToDouble(bin -> bin.share() * bin.mean()).sum() / total;
    double spread = 0;
    for (Bins.Bin bin : bins.bins()) {
      spread = StrictMath.hypot(spread, Math.sqrt(bin.share() / total) * (bin.mean() - mean));
    }
    centre = mean;
    deviation = means.length > 1 && spread > 0 ? spread : Double.POSITIVE_INFINITY;
    lowest = 2 * bins.low() - bins.high();
    highest = 2 * bins.high() - bins.low();
  }

  /** Replaces the bins' probabilities by the number's features or, if it is NaN, by their means. */
  void replace(double number, float[] units, int first) {
    if (Double.isNaN(number)) {
      double above = 0;
      double mean = 0;
      for (int bin = means.length - 1; bin >= 0; bin--) {
        mean += units[first + bin] * (means[bin] - centre);
        above += units[first + bin];
        units[first + bin] = (float) above;
      }
      units[first] = (float) (mean / deviation);
      return;
    }
    units[first] = (float) ((Math.max(lowest, Math.min(highest, number)) - centre) / deviation);
    for (int bin = 1; bin < means.length; bin++) {
      double from = means[bin - 1];
      units[first + bin] =
          number >= means[bin]
              ? 1
              : number <= from ? 0 : (float) ((number - from) / (means[bin] - from));
    }
  }
}
