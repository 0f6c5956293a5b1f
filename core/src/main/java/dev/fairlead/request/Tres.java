package dev.fairlead.request;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Amounts of trackable resources by Slurm's names: {@code cpu}, {@code mem} (MiB), {@code node}, {@code billing},
 * {@code gres/name[:type]} and {@code license/name}, all in lower case. {@code gres/gpu} counts shards and MPS shares
 * as their fraction of a card. An amount of zero is kept,
 * for as a limit it means "none", where a missing one means "any".
 */
public final class Tres {
    public static final String CPU = "cpu";
    public static final String MEMORY = "mem";
    public static final String NODE = "node";
    public static final String BILLING = "billing";
    public static final String GRES = "gres/";
    public static final String LICENSE = "license/";
    public static final String GPU = GRES + "gpu";

    public static final Tres NONE = new Tres(new String[0], new double[0]);

    private final String[] names;
    private final double[] amounts;

    /** The names are sorted, and shared among the values derived from this one. */
    private Tres(String[] names, double[] amounts) {
        this.names = names;
        this.amounts = amounts;
    }

    public static Tres of(String name, double amount) {
        return new Tres(new String[] {name}, new double[] {amount});
    }

    public static Tres of(Map<String, Double> amounts) {
        SortedMap<String, Double> sorted = new TreeMap<>(amounts);
        return new Tres(
                sorted.keySet().toArray(String[]::new),
                sorted.values().stream().mapToDouble(Double::doubleValue).toArray());
    }

    public static Builder builder() {
        return new Builder();
    }

    public int size() {
        return names.length;
    }

    public boolean isEmpty() {
        return names.length == 0;
    }

    public String name(int index) {
        return names[index];
    }

    public double amount(int index) {
        return amounts[index];
    }

    public boolean has(String name) {
        return indexOf(name) >= 0;
    }

    /** Zero if it is not there. */
    public double get(String name) {
        int index = indexOf(name);
        return index < 0 ? 0 : amounts[index];
    }

    private int indexOf(String name) {
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    public Tres plus(Tres other) {
        return merge(other, Double::sum);
    }

    public Tres max(Tres other) {
        return merge(other, Math::max);
    }

    /** These amounts, and the other's where these have none. */
    public Tres orElse(Tres other) {
        return merge(other, (own, _) -> own);
    }

    public Tres times(double factor) {
        double[] scaled = new double[amounts.length];
        Arrays.setAll(scaled, i -> amounts[i] * factor);
        return new Tres(names, scaled);
    }

    public Tres atLeastZero() {
        return merge(this, (amount, _) -> Math.max(0, amount));
    }

    private Tres merge(Tres other, DoubleBinaryOperator both) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        String[] allNames = new String[names.length + other.names.length];
        double[] all = new double[allNames.length];
        int count = 0;
        int i = 0;
        int j = 0;
        while (i < names.length || j < other.names.length) {
            int order = i == names.length ? 1 : j == other.names.length ? -1 : names[i].compareTo(other.names[j]);
            allNames[count] = order <= 0 ? names[i] : other.names[j];
            all[count++] = order < 0
                    ? amounts[i++]
                    : order > 0 ? other.amounts[j++] : both.applyAsDouble(amounts[i++], other.amounts[j++]);
        }
        return new Tres(count == names.length ? names : Arrays.copyOf(allNames, count), Arrays.copyOf(all, count));
    }

    public SortedMap<String, Double> asMap() {
        SortedMap<String, Double> map = new TreeMap<>();
        for (int i = 0; i < names.length; i++) {
            map.put(names[i], amounts[i]);
        }
        return Collections.unmodifiableSortedMap(map);
    }

    /** An amount as people read it: at most three decimals, and memory with its unit. */
    public static String format(String name, double amount) {
        if (name.equals(MEMORY)) {
            return amount >= 1024 && amount % 1024 == 0 ? decimal(amount / 1024) + "G" : decimal(amount) + "M";
        }
        return decimal(amount);
    }

    private static String decimal(double amount) {
        return BigDecimal.valueOf(amount)
                .setScale(3, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Tres that && Arrays.equals(names, that.names) && Arrays.equals(amounts, that.amounts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(names) + Arrays.hashCode(amounts);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        asMap().forEach((name, amount) -> text.add(name + "=" + format(name, amount)));
        return text.toString();
    }

    /** Adds up what a job or a node has. */
    public static final class Builder {
        private final Map<String, Double> amounts = new TreeMap<>();

        private Builder() {}

        public Builder cpus(double cpus) {
            return add(CPU, cpus);
        }

        public Builder memoryMiB(long mib) {
            return add(MEMORY, (double) mib);
        }

        public Builder nodes(int nodes) {
            return add(NODE, nodes);
        }

        public Builder gres(String name, @Nullable String type, long count) {
            add(GRES + name, (double) count);
            return type == null ? this : add(GRES + name + ":" + type, (double) count);
        }

        /**
         * Adds {@code count} of the {@code of} shares of one card; or, with {@code of} 1, so many whole cards.
         *
         * @param types every name that the card's type goes by, so that a limit may use any of them
         */
        public Builder cards(CardMode mode, Collection<String> types, int count, int of) {
            double cards = (double) count / of;
            add(GPU, cards);
            List<String> names = types.stream()
                    .map(type -> type.toLowerCase(Locale.ROOT))
                    .distinct()
                    .toList();
            names.forEach(type -> add(GPU + ":" + type, cards));
            if (mode != CardMode.WHOLE) {
                add(GRES + mode.gres(), count);
                names.forEach(type -> add(GRES + mode.gres() + ":" + type, count));
            }
            return this;
        }

        private Builder add(String name, double amount) {
            if (amount != 0) {
                amounts.merge(name.toLowerCase(Locale.ROOT), amount, Double::sum);
            }
            return this;
        }

        public Tres build() {
            return of(amounts);
        }
    }
}
