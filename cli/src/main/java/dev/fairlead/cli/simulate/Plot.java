package dev.fairlead.cli.simulate;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;

/** A line chart as inline SVG. */
final class Plot {
    private static final int WIDTH = 920;
    private static final int HEIGHT = 230;
    private static final int LEFT = 56;
    private static final int RIGHT = 40;
    private static final int TOP = 10;
    private static final int BOTTOM = 26;
    private static final int GRID_LINES = 4;

    private Plot() {}

    /**
     * Draws the lines, whose points are evenly spaced.
     *
     * @param ticks the labels of the horizontal axis, by their place from 0 to 1
     */
    static String of(
            String title,
            List<List<Double>> lines,
            double top,
            DoubleFunction<String> label,
            Map<Double, String> ticks) {
        StringBuilder svg = new StringBuilder("<h2>" + title + "</h2>\n");
        svg.append(String.format(
                Locale.ROOT, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">", WIDTH, HEIGHT, title));
        for (int i = 0; i <= GRID_LINES; i++) {
            double y = y((double) i / GRID_LINES);
            svg.append(String.format(
                    Locale.ROOT,
                    "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>",
                    LEFT,
                    y,
                    WIDTH - RIGHT,
                    LEFT - 8,
                    y + 4,
                    label.apply(top * i / GRID_LINES)));
        }
        ticks.forEach((place, text) -> svg.append(String.format(
                Locale.ROOT,
                "<path class=\"grid\" d=\"M%.1f %dV%.1f\"/><text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>",
                x(place),
                TOP,
                y(0) + 4,
                x(place),
                HEIGHT - 6,
                text)));
        for (int line = lines.size() - 1; line >= 0; line--) {
            List<Double> values = lines.get(line);
            svg.append("<polyline ").append(seriesStyle(line)).append(" points=\"");
            for (int i = 0; i < values.size(); i++) {
                svg.append(String.format(
                        Locale.ROOT, "%.1f,%.1f ", x((double) i / (values.size() - 1)), y(values.get(i) / top)));
            }
            svg.append("\"/>");
        }
        return svg.append("</svg>\n").toString();
    }

    /** The attribute that gives an element its series' colour. The first four are safe for colour-blind readers. */
    static String seriesStyle(int index) {
        String colour = index < 4 ? "var(--s" + index + ")" : "oklch(65% .2 " + (index * 137 + 105) % 360 + ")";
        return "style=\"--series:" + colour + "\"";
    }

    /** The lowest top at or above the value that gives the grid round whole numbers. */
    static double roundTop(double highest) {
        for (double power = 1; ; power *= 10) {
            for (int step : new int[] {1, 2, 3, 5}) {
                if (step * power * GRID_LINES >= highest) {
                    return step * power * GRID_LINES;
                }
            }
        }
    }

    private static double x(double part) {
        return LEFT + part * (WIDTH - LEFT - RIGHT);
    }

    private static double y(double part) {
        return HEIGHT - BOTTOM - part * (HEIGHT - TOP - BOTTOM);
    }
}
