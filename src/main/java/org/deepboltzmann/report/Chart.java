package org.deepboltzmann.report;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Lines, dots and bars as inline SVG, so that the reader's browser supplies the fonts. */
final class Chart {
  /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
  enum Colour {
    GREY("#7d8590"),
    BLUE("#0072b2"),
    ORANGE("#e69f00"),
    GREEN("#009e73");

    private final String css;

    Colour(String css) {
      this.css = css;
    }
  }

  private enum Mark {
    LINE,
    DOTS,
    BARS
  }

  private record Series(Mark mark, String name, Colour colour, List<Double> x, List<Double> y) {}

  private static final int WIDTH = 355;
  private static final int HEIGHT = 290;
  private static final int LEFT = 62;
  private static final int RIGHT = WIDTH - 14;
  private static final int TOP = 26;
  private static final int BOTTOM = HEIGHT - 40;

  private final String across;
  private final String up;
  private final List<Series> series = new ArrayList<>();
  private boolean diagonal;

  /** Takes the axes' labels. */
  Chart(String across, String up) {
    this.across = across;
    this.up = up;
  }

  /** A series with an empty name stays out of the legend. */
  Chart line(String name, Colour colour, List<Double> x, List<Double> y) {
    series.add(new Series(Mark.LINE, name, colour, x, y));
    return this;
  }

  Chart dots(String name, Colour colour, List<Double> x, List<Double> y) {
    series.add(new Series(Mark.DOTS, name, colour, x, y));
    return this;
  }

  /** Bars up from zero, at two or more evenly spaced centres. */
  Chart bars(Colour colour, List<Double> centres, List<Double> heights) {
    series.add(new Series(Mark.BARS, "", colour, centres, heights));
    return this;
  }

  /** Gives both axes one range, and draws y = x. */
  Chart withDiagonal() {
    diagonal = true;
    return this;
  }

  String svg(String description) {
    Axis x = Axis.covering(diagonal ? DoubleStream.concat(xs(), ys()) : xs());
    Axis y = diagonal ? x : Axis.covering(ys());
    StringBuilder svg = new StringBuilder();
    svg.append(
        format(
            "<svg role=\"img\" aria-label=\"%s\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">",
            Page.escape(description), WIDTH, HEIGHT, WIDTH, HEIGHT));
    frame(svg, x, y);
    series.forEach(one -> draw(svg, one, x, y));
    legend(svg);
    return svg.append("</svg>").toString();
  }

  private DoubleStream xs() {
    return series.stream().flatMap(one -> one.x().stream()).mapToDouble(value -> value);
  }

  private DoubleStream ys() {
    boolean bars = series.stream().anyMatch(one -> one.mark() == Mark.BARS);
    return DoubleStream.concat(
        bars ? DoubleStream.of(0) : DoubleStream.empty(),
        series.stream().flatMap(one -> one.y().stream()).mapToDouble(value -> value));
  }

  private void frame(StringBuilder svg, Axis x, Axis y) {
    StringBuilder grid = new StringBuilder();
    for (BigDecimal tick : x.ticks()) {
      double at = pixel(x, tick.doubleValue(), LEFT, RIGHT);
      grid.append(format("M%.1f %dV%d", at, TOP, BOTTOM));
      svg.append(text(at, BOTTOM + 14, "middle", 0, label(tick)));
    }
    for (BigDecimal tick : y.ticks()) {
      double at = pixel(y, tick.doubleValue(), BOTTOM, TOP);
      grid.append(format("M%d %.1fH%d", LEFT, at, RIGHT));
      svg.append(text(LEFT - 4, at + 4, "end", 0, label(tick)));
    }
    svg.append(path(grid, "#e8ebef", 1, ""));
    String box = format("M%d %dV%dH%d", LEFT, TOP, BOTTOM, RIGHT);
    String slope = diagonal ? format("M%d %dL%d %d", LEFT, BOTTOM, RIGHT, TOP) : "";
    svg.append(path(box + slope, Colour.GREY.css, 1, ""));
    svg.append(text((LEFT + RIGHT) / 2.0, HEIGHT - 8, "middle", 0, across));
    svg.append(text(11, (TOP + BOTTOM) / 2.0, "middle", -90, up));
  }

  private static void draw(StringBuilder svg, Series one, Axis x, Axis y) {
    StringBuilder steps = new StringBuilder();
    for (int i = 0; i < one.x().size(); i++) {
      double left = pixel(x, one.x().get(i), LEFT, RIGHT);
      double top = pixel(y, one.y().get(i), BOTTOM, TOP);
      if (Double.isFinite(left + top)) {
        boolean joined = one.mark() == Mark.LINE && !steps.isEmpty();
        steps.append(format("%s%.1f %.1f", joined ? "L" : "M", left, top));
        steps.append(one.mark() == Mark.BARS ? format("V%.1f", pixel(y, 0, BOTTOM, TOP)) : "h0");
      }
    }
    int count = one.x().size();
    String round = " stroke-linecap=\"round\" stroke-linejoin=\"round\"";
    String colour = one.colour().css;
    svg.append(
        switch (one.mark()) {
          case LINE -> path(steps, colour, count == 1 ? 6 : 2, round);
          case DOTS -> path(steps, colour, count > 300 ? 2.5 : 5, round + " opacity=\".7\"");
          case BARS -> path(steps, colour, 0.85 * (RIGHT - LEFT) / count, "");
        });
  }

  private void legend(StringBuilder svg) {
    svg.append(format("<text x=\"%d\" y=\"16\">", LEFT));
    for (Series one : series) {
      if (!one.name().isEmpty()) {
        svg.append(format("<tspan fill=\"%s\">●</tspan> ", one.colour().css));
        svg.append(Page.escape(one.name())).append("&#8194;");
      }
    }
    svg.append("</text>");
  }

  private static double pixel(Axis axis, double value, int from, int to) {
    return from + axis.fraction(value) * (to - from);
  }

  private static String label(BigDecimal tick) {
    return tick.toPlainString().length() > 7 ? tick.toString() : tick.toPlainString();
  }

  private static String path(CharSequence steps, String colour, double width, String attributes) {
    return format(
        "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%.1f\"%s/>",
        steps, colour, width, attributes);
  }

  private static String text(double x, double y, String anchor, int degrees, String text) {
    return format(
        "<text transform=\"translate(%.1f %.1f) rotate(%d)\" text-anchor=\"%s\">%s</text>",
        x, y, degrees, anchor, Page.escape(text));
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
