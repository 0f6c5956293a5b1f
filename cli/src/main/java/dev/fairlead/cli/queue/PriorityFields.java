package dev.fairlead.cli.queue;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.live.PriorityList;
import dev.fairlead.api.live.PriorityList.Points;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.SortOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The fields of sprio, under these weights. A capital is a factor's points, and its small letter the factor itself. */
record PriorityFields(Points weights) {

    /** A job in one partition; or, without a row, the weights. */
    record Entry(PriorityList.@Nullable Row row, Points points) {
        @Nullable
        Object of(Function<PriorityList.Row, Object> value) {
            return row == null ? null : value.apply(row);
        }
    }

    private record Factor(char letter, String header, ToDoubleFunction<Points> points) {}

    private static final List<Factor> FACTORS = List.of(
            new Factor('A', "AGE", Points::age),
            new Factor('B', "ASSOC", Points::association),
            new Factor('F', "FAIRSHARE", Points::fairShare),
            new Factor('J', "JOBSIZE", Points::jobSize),
            new Factor('P', "PARTITION", Points::partition),
            new Factor('Q', "QOS", Points::qos));

    String usualFormat(boolean longForm, boolean unweighted, boolean cluster) {
        StringBuilder format = new StringBuilder("%.15i %9r")
                .append(cluster ? " %.8c" : "")
                .append(longForm ? " %.8u %.8o" : "")
                .append(unweighted ? " %10y" : " %.10Y %.10S");
        String width = unweighted ? " %10" : " %.10";
        for (Factor factor : FACTORS) {
            format.append(longForm && factor.letter == 'Q' ? width + "n" : "");
            if (longForm || factor.points.applyAsDouble(weights) > 0) {
                format.append(width).append(unweighted ? Character.toLowerCase(factor.letter) : factor.letter);
            }
        }
        format.append(longForm && !unweighted ? " %.11N" : "");
        if (longForm || !weights.tres().isEmpty()) {
            format.append(unweighted ? " %20t" : " %.20T");
        }
        return format.toString();
    }

    List<Field<Entry>> all() {
        List<Field<Entry>> fields = new ArrayList<>(List.of(
                Field.of(
                        'i',
                        "",
                        "JOBID",
                        it -> it.row == null ? "Weights" : it.row.job().rawId()),
                Field.of('r', "", "PARTITION", it -> it.of(PriorityList.Row::partition)),
                Field.of('c', "", "CLUSTER", it -> it.of(_ -> "(null)")),
                Field.of('u', "", "USER", it -> it.of(row -> row.job().owner())),
                Field.of('o', "", "ACCOUNT", it -> it.of(row -> row.job().account())),
                Field.of('n', "", "QOSNAME", it -> it.of(row -> row.job().qos())),
                Field.of('Y', "", "PRIORITY", it -> it.of(PriorityList.Row::priority)),
                Field.of('y', "", "PRIORITY", it -> it.of(row -> JobFields.normalised(unrounded(row)))),
                Field.of('S', "", "SITE", it -> it.row == null ? 1 : 0),
                Field.of('N', "", "NICE", it -> it.of(PriorityList.Row::nice)),
                Field.of('T', "", "TRES", it -> tres(it, each -> Long.toString(Math.round(each.getValue())))),
                Field.of('t', "", "TRES", it -> it.row == null ? null : tres(it, this::unweightedTres))));
        for (Factor factor : FACTORS) {
            double weight = factor.points.applyAsDouble(weights);
            Function<Entry, @Nullable Object> points = it -> Math.round(factor.points.applyAsDouble(it.points));
            fields.add(Field.of(factor.letter, "", factor.header, points));
            fields.add(Field.of(
                    Character.toLowerCase(factor.letter),
                    "",
                    factor.header,
                    it -> it.row == null ? points.apply(it) : part(factor.points.applyAsDouble(it.points), weight, 7)));
        }
        return fields;
    }

    Comparator<Entry> order(String keys) {
        return SortOrder.of(
                keys,
                key -> key.equalsIgnoreCase("t")
                        ? Comparator.comparingDouble(it -> tresPoints(it.points))
                        : SortOrder.byField(key, all()));
    }

    private static double unrounded(PriorityList.Row row) {
        double sum = FACTORS.stream()
                .mapToDouble(factor -> factor.points.applyAsDouble(row.points()))
                .sum();
        return Math.clamp(sum + tresPoints(row.points()) - row.nice(), (double) row.priority(), row.priority() + 1.0);
    }

    private static double tresPoints(Points points) {
        return points.tres().values().stream().mapToDouble(Double::doubleValue).sum();
    }

    private static String tres(Entry entry, Function<Map.Entry<String, Double>, String> amount) {
        return entry.points.tres().entrySet().stream()
                .map(each -> each.getKey() + "=" + amount.apply(each))
                .collect(joining(","));
    }

    private String unweightedTres(Map.Entry<String, Double> points) {
        return part(points.getValue(), weights.tres().getOrDefault(points.getKey(), 0.0), 2);
    }

    private static String part(double points, double weight, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", weight == 0 ? 0 : points / weight);
    }
}
