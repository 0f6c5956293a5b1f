package dev.fairlead.request;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's lists of licences, such as {@code matlab:2,ansys}, as amounts of {@code license/NAME}. */
public final class Licenses {
    private static final Pattern ENTRY = Pattern.compile("(\\w[\\w.@+-]*)(?:[:=](\\d{1,9}))?");

    private Licenses() {}

    /** A name without a count is one licence, and the counts of a name that is repeated add up. */
    public static Tres parse(String text) {
        if (text.isEmpty()) {
            return Tres.NONE;
        }
        Map<String, Double> counts = new HashMap<>();
        for (String each : text.toLowerCase(Locale.ROOT).split("[,;]", -1)) {
            Matcher entry = ENTRY.matcher(each);
            if (!entry.matches()) {
                throw InvalidRequestException.notA("a licence with its count", each, "matlab:2");
            }
            double count = entry.group(2) == null ? 1 : Integer.parseInt(entry.group(2));
            counts.merge(Tres.LICENSE + entry.group(1), count, Double::sum);
        }
        return Tres.of(counts);
    }

    /** The licences among these resources; empty if there are none. */
    public static String format(Tres resources) {
        StringJoiner text = new StringJoiner(",");
        for (int i = 0; i < resources.size(); i++) {
            if (resources.name(i).startsWith(Tres.LICENSE)) {
                text.add(nameOf(resources.name(i)) + ":" + (long) resources.amount(i));
            }
        }
        return text.toString();
    }

    /** {@code matlab} for {@code license/matlab}. */
    public static String nameOf(String resource) {
        return resource.substring(Tres.LICENSE.length());
    }
}
