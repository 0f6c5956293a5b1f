package dev.fairlead.request;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** So many of a generic resource: {@code name[:type][:count]}. Without a type, any will do. */
public record Gres(String name, @Nullable String type, long count) {
    /** The one name that is read in any letter case, since sites spell it both ways. Its count is in bytes. */
    public static final String VRAM = "vram";

    private static final String COUNT = "(\\d{1,12})(?:([kKmMgGtT])i?B?)?";
    private static final Pattern ONLY_COUNT = Pattern.compile(COUNT);

    /** A type has a letter in it or a count after it; the reluctant group lets {@code gpu:1k} be a count. */
    private static final Pattern FORM = Pattern.compile(
            "(?:gres[:/])?([A-Za-z][\\w.-]*)(?::((?:\\d[\\d.]*)?[A-Za-z_][\\w.+-]*|\\d+(?=:)))??(?::(" + COUNT + "))?");

    public static Gres parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw InvalidRequestException.notA("name[:type][:count]", text, "gpu:h100:4, shard:4 or vram:32G");
        }
        String name = form.group(1).equalsIgnoreCase(VRAM) ? VRAM : form.group(1);
        return new Gres(name, form.group(2), form.group(3) == null ? 1 : parseCount(form.group(3)));
    }

    /** Reads the value of {@code --gres}. */
    public static List<Gres> parseList(String text) {
        return text.equalsIgnoreCase("none") ? List.of() : parseEach("", text);
    }

    /** Reads the value of {@code --gpus} and its kin: {@code [type:]count}, or several joined by commas. */
    public static List<Gres> parseGpus(String text) {
        try {
            return parseEach(CardMode.WHOLE.gres() + ":", text);
        } catch (InvalidRequestException unreadable) {
            throw InvalidRequestException.notA("[type:]count", text, "4 or h100:4");
        }
    }

    private static List<Gres> parseEach(String prefix, String text) {
        List<Gres> all = new ArrayList<>();
        for (String entry : text.split(",", -1)) {
            all.add(parse(prefix + entry));
        }
        return List.copyOf(all);
    }

    /** Reads a count whose suffix, as in Slurm, is a power of 1024. */
    public static long parseCount(String text) {
        Matcher count = ONLY_COUNT.matcher(text);
        if (!count.matches()) {
            throw InvalidRequestException.notA("a count", text, "4 or 32G");
        }
        long number = Long.parseLong(count.group(1));
        int shift = count.group(2) == null
                ? 0
                : 10 * (1 + "kmgt".indexOf(count.group(2).toLowerCase(Locale.ROOT)));
        if (number > Long.MAX_VALUE >> shift) {
            throw new InvalidRequestException(text + " is too large a count");
        }
        return number << shift;
    }

    @Override
    public String toString() {
        int power = count == 0 ? 0 : Math.min(4, Long.numberOfTrailingZeros(count) / 10);
        String amount =
                power == 0 ? Long.toString(count) : (count >> (10 * power)) + "KMGT".substring(power - 1, power);
        return name + (type == null ? "" : ":" + type) + ":" + amount;
    }

    /** Each name and type once, in the order of their first mention, with the counts of a repeated one combined. */
    public static List<Gres> onceEach(List<Gres> all, BinaryOperator<Long> combine) {
        if (all.size() < 2) {
            return all;
        }
        Map<Gres, Long> counts = new LinkedHashMap<>();
        all.forEach(gres -> counts.merge(new Gres(gres.name, gres.type, 0), gres.count, combine));
        return counts.entrySet().stream()
                .map(each -> new Gres(each.getKey().name, each.getKey().type, each.getValue()))
                .toList();
    }
}
