package org.deepboltzmann.report;

import java.util.Base64;
import java.util.List;

/** One self-contained HTML page, with no scripts. Every string given to it is shown as text. */
final class Page {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy"
            content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
      <style>
      body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
             max-width: 1110px; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
      h2 { margin-top: 1.6em; border-bottom: 1px solid #d9dee5; }
      p { max-width: 52em; }
      .warning { background: #fff4dc; border-left: 4px solid #e69f00; padding: .4em .8em; }
      .table { overflow-x: auto; }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
      th, td { text-align: left; padding: .2em 1.6em .2em 0; border-bottom: 1px solid #edf0f3; }
      td { overflow-wrap: anywhere; vertical-align: top; }
      td:first-child { white-space: nowrap; }
      figure { display: inline-block; vertical-align: top; margin: 0 10px 1em 0; max-width: 100%; }
      figcaption { font-weight: 600; }
      img, svg { max-width: 100%; height: auto; }
      img { width: 530px; image-rendering: pixelated; }
      svg { font-size: 11px; }
      </style>
      """;

  private final StringBuilder html = new StringBuilder(HEAD);

  Page(String title) {
    element("title", title).element("h1", title);
  }

  Page heading(String text) {
    return element("h2", text);
  }

  Page paragraph(String text) {
    return element("p", text);
  }

  Page warning(String text) {
    html.append("<p class=\"warning\">").append(escape(text)).append("</p>\n");
    return this;
  }

  /** The first row is the header. */
  Page table(List<List<String>> rows) {
    html.append("<div class=\"table\"><table>\n");
    for (int i = 0; i < rows.size(); i++) {
      html.append("<tr>");
      for (String cell : rows.get(i)) {
        element(i == 0 ? "th" : "td", cell);
      }
      html.append("</tr>\n");
    }
    html.append("</table></div>\n");
    return this;
  }

  Page chart(String caption, Chart chart) {
    return figure(caption, chart.svg(caption));
  }

  Page picture(String caption, byte[] png) {
    String source = "data:image/png;base64," + Base64.getEncoder().encodeToString(png);
    return figure(caption, "<img alt=\"" + escape(caption) + "\" src=\"" + source + "\">");
  }

  String html() {
    return html + "</html>\n";
  }

  static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  private Page figure(String caption, String markup) {
    html.append("<figure>");
    element("figcaption", caption);
    html.append(markup).append("</figure>");
    return this;
  }

  private Page element(String tag, String text) {
    html.append('<').append(tag).append('>').append(escape(text));
    html.append("</").append(tag).append(">\n");
    return this;
  }
}
