package dev.fairlead.request;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Slurm's lists of resources, such as {@code cpu=64,mem=512G,gres/gpu=8}. Suffixes are powers of 1024. */
public final class TresText {
    private static final Pattern ENTRY = Pattern.compile(
            "(cpu|mem|node|billing|(?:gres|license)/[\\w.:@+-]+)" + "=(\\d{1,15}(?:\\.\\d{1,9})?)(?:([kmgt])i?)?");

    private TresText() {}

    /** Memory without a suffix is in MiB. */
    public static Tres amounts(String text) {
        return parse(text, false);
    }

    /** In a price, a suffix says what it is the price of: {@code mem=0.25G} is 0.25 for each GiB. */
    public static Tres prices(String text) {
        return parse(text, true);
    }

    private static Tres parse(String text, boolean isPrice) {
        Map<String, Double> amounts = new HashMap<>();
        for (String each : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            Matcher entry = ENTRY.matcher(each.strip());
            if (!entry.matches()) {
                throw InvalidRequestException.notA("an amount of a resource", each, "cpu=64, mem=512G or gres/gpu=8");
            }
            String name = entry.group(1);
            int power =
                    entry.group(3) == null ? 0 : "kmgt".indexOf(entry.group(3)) + (name.equals(Tres.MEMORY) ? -1 : 1);
            double amount = Math.scalb(Double.parseDouble(entry.group(2)), 10 * (isPrice ? -power : power));
            if (amounts.put(name, amount) != null) {
                throw new InvalidRequestException(name + " is given twice");
            }
        }
        return Tres.of(amounts);
    }
}
