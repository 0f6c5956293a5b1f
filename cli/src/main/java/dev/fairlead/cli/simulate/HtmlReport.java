package dev.fairlead.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.request.Tres;
import dev.fairlead.simulation.History;
import dev.fairlead.simulation.Timeline;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A report as one page that has no script and loads nothing. */
final class HtmlReport {
    private static final int STEPS = 240;
    private static final Map<Long, String> WAIT_TICKS = Map.of(
            1L, "1 s", 60L, "1 min", 600L, "10 min", 3600L, "1 h", 21_600L, "6 h", 86_400L, "1 d", 604_800L, "7 d");

    private final SimulationReport report;
    private final StringBuilder page = new StringBuilder();

    private HtmlReport(SimulationReport report) {
        this.report = report;
    }

    static String of(SimulationReport report) {
        return new HtmlReport(report).render();
    }

    private String render() {
        page.append("<p class=\"lead\">").append(escaped(report.headline())).append("</p>\n");
        table(report.figures());
        report.remarks()
                .forEach(remark -> page.append("<p class=\"note\">")
                        .append(escaped(remark))
                        .append("</p>\n"));
        legend();
        overTime();
        waits();
        shares();
        table(report.accounts());
        try (InputStream frame = Objects.requireNonNull(HtmlReport.class.getResourceAsStream("report.html"))) {
            return new String(frame.readAllBytes(), UTF_8).replace("<!-- content -->", page);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void table(List<List<String>> rows) {
        page.append("<table>");
        for (int i = 0; i < rows.size(); i++) {
            String cell = i == 0 ? "th" : "td";
            page.append("<tr>");
            rows.get(i).forEach(text -> page.append("<" + cell + ">" + escaped(text) + "</" + cell + ">"));
            page.append("</tr>\n");
        }
        page.append("</table>\n");
    }

    private void legend() {
        page.append("<p class=\"legend\">");
        for (int i = 0; i < report.replays().size(); i++) {
            page.append("<span " + Plot.seriesStyle(i) + ">"
                    + escaped(report.replays().get(i).name()) + "</span>");
        }
        page.append("</p>\n");
    }

    private void overTime() {
        List<History> ran = report.replays().stream()
                .map(Replay::history)
                .filter(history -> !history.runs().isEmpty())
                .toList();
        Instant begin = ran.stream().map(History::begin).min(Instant::compareTo).orElse(Instant.EPOCH);
        Instant end = ran.stream().map(History::end).max(Instant::compareTo).orElse(Instant.EPOCH);
        Timeline timeline = new Timeline(begin, end, STEPS);
        Map<Double, String> ticks = timeTicks(Duration.between(begin, end));
        String resource = report.hasGpus() ? Tres.GPU : Tres.CPU;
        page.append(Plot.of(
                report.hasGpus() ? "GPUs in use" : "CPUs in use",
                lines(history -> timeline.utilisation(history, resource)),
                1,
                HtmlReport::wholePercent,
                ticks));
        List<List<Double>> queues = lines(timeline::queueLength);
        double top = Plot.roundTop(queues.stream().flatMap(List::stream).reduce(0.0, Math::max));
        page.append(Plot.of("Jobs waiting", queues, top, jobs -> String.format(Locale.ROOT, "%,.0f", jobs), ticks));
    }

    private static Map<Double, String> timeTicks(Duration span) {
        long unit = span.toDays() >= 4 ? 86_400 : span.toHours() >= 4 ? 3600 : 60;
        double length = (double) Math.max(1, span.toSeconds()) / unit;
        long step = (long) Plot.roundTop(length / 2) / 4;
        Map<Double, String> ticks = new TreeMap<>();
        for (long at = 0; at <= length; at += step) {
            ticks.put(at / length, at + (unit == 60 ? " min" : unit == 3600 ? " h" : " d"));
        }
        return ticks;
    }

    private void waits() {
        double longest = report.replays().stream()
                        .mapToDouble(replay -> replay.summary().waitSeconds().max())
                        .reduce(60, Math::max)
                + 1;
        Map<Double, String> ticks = new TreeMap<>();
        WAIT_TICKS.forEach((seconds, label) -> {
            if (seconds <= longest) {
                ticks.put(Math.log((double) seconds) / Math.log(longest), label);
            }
        });
        List<List<Double>> lines = lines(history -> IntStream.rangeClosed(0, STEPS)
                .mapToObj(step -> startedWithin(history, Math.pow(longest, (double) step / STEPS)))
                .toList());
        page.append(Plot.of("Jobs that started within a given wait", lines, 1, HtmlReport::wholePercent, ticks));
    }

    private static double startedWithin(History history, double seconds) {
        long within = history.runs().stream()
                .filter(run -> run.waited().toSeconds() <= seconds)
                .count();
        return (double) within / Math.max(1, history.runs().size());
    }

    private void shares() {
        double widest = report.replays().stream()
                .flatMap(replay -> replay.summary().accounts().stream())
                .mapToDouble(share -> Math.max(share.entitlement(), share.used()))
                .reduce(0.01, Math::max);
        page.append("<h2>Each account's part of all usage, and a mark at its entitlement</h2>\n<div class=\"shares\">");
        for (String account : report.accountNames()) {
            page.append("<span>").append(escaped(account)).append("</span><div>");
            for (int i = 0; i < report.replays().size(); i++) {
                String series = Plot.seriesStyle(i);
                SimulationReport.shareOf(report.replays().get(i), account)
                        .ifPresent(share -> page.append(String.format(
                                Locale.ROOT,
                                "<div class=\"bar\" %s title=\"used %s, entitled to %s\"><b style=\"width:%.1f%%\"></b><i style=\"left:%.1f%%\"></i></div>",
                                series,
                                SimulationReport.percent(share.used()),
                                SimulationReport.percent(share.entitlement()),
                                100 * share.used() / widest,
                                100 * share.entitlement() / widest)));
            }
            page.append("</div>\n");
        }
        page.append("</div>\n");
    }

    private List<List<Double>> lines(Function<History, List<Double>> line) {
        return report.replays().stream().map(Replay::history).map(line).toList();
    }

    private static String wholePercent(double part) {
        return Math.round(part * 100) + "%";
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
