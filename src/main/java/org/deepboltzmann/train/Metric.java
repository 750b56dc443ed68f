package org.deepboltzmann.train;

/**
 * One point of a learning curve. In pretraining, {@code train} is the mean squared error of a
 * reconstruction. In fine-tuning, both scores are the mean log-probability of a masked cell. For a
 * predictor they are its first network's loss: −ln p(label), or half the squared error in
 * deviations.
 *
 * @param stage {@code pretrain-1}, {@code pretrain-2}, … {@link #FINE_TUNING} or {@link #PREDICTOR}
 * @param step gradient steps taken in the stage
 * @param seconds time spent training since the run began, over all its resumptions
 * @param valid the score on held-out rows; NaN if there is none
 */
public record Metric(
    String stage, int step, double epoch, double seconds, double rate, double train, double valid) {
  public static final String FINE_TUNING = "fine-tune";
  public static final String PREDICTOR = "predictor";
}
