package dev.fairlead.cli.site;

import dev.fairlead.cli.input.Abbreviations;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.policy.Terms;
import dev.fairlead.translation.Rulebook;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The words after {@code sacctmgr show ENTITY}: names, flags and conditions, in any letter case. */
final class SacctmgrQuery {
    /** The last two change nothing, since nothing is kept of what was deleted and there is no federation. */
    enum Flag {
        TREE,
        WITHASSOCIATIONS,
        WITHCOORDINATORS,
        WITHSUBACCOUNTS,
        ONLYDEFAULTS,
        WOLIMITS,
        WOPINFO,
        WOPLIMITS,
        WITHRAWQOSLEVEL,
        WITHDELETED,
        WITHFED
    }

    /** A key may be cut short. Any cluster's name means this one, as with {@code --clusters}. */
    enum Condition {
        ACCOUNTS,
        ACCT,
        CLUSTERS,
        DEFAULTACCOUNT,
        DEFAULTQOS,
        FORMAT,
        IDS,
        NAMES,
        PARTITIONS,
        PARENT,
        QOSLEVEL,
        USERS
    }

    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final Map<Condition, List<String>> values = new EnumMap<>(Condition.class);

    /** A word that is neither a flag nor a condition is a value of the key {@code ofNames}. */
    SacctmgrQuery(List<String> words, Condition ofNames) {
        for (String word : words) {
            String[] pair = word.split("=", 2);
            Optional<Flag> flag = beginningWith(word, Flag.values())
                    .filter(found -> word.length() >= Math.min(5, found.name().length()));
            if (flag.isPresent()) {
                flags.add(flag.get());
                continue;
            }
            Condition key = pair.length == 1
                    ? Condition.NAMES
                    : beginningWith(pair[0], Condition.values())
                            .orElseThrow(() -> new BadInputException("Unknown condition: " + word));
            values.computeIfAbsent(
                            key == Condition.NAMES ? ofNames : key == Condition.ACCT ? Condition.ACCOUNTS : key,
                            _ -> new ArrayList<>())
                    .addAll(CommaList.of(pair[pair.length - 1]));
        }
    }

    boolean has(Flag flag) {
        return flags.contains(flag);
    }

    Optional<String> format() {
        return Optional.ofNullable(values.get(Condition.FORMAT)).map(fields -> String.join(",", fields));
    }

    /** Refuses the conditions other than these, which would choose nothing. */
    void allowOnly(Condition... keys) {
        for (Condition key : values.keySet()) {
            if (key != Condition.FORMAT
                    && key != Condition.CLUSTERS
                    && !List.of(keys).contains(key)) {
                throw new BadInputException("Unknown condition: " + key.name().toLowerCase(Locale.ROOT));
            }
        }
    }

    /** Whether the key is not given, or names one of these. */
    boolean admits(Condition key, List<?> found) {
        return !values.containsKey(key)
                || values.get(key).stream()
                        .anyMatch(wanted -> found.stream().map(String::valueOf).anyMatch(wanted::equalsIgnoreCase));
    }

    List<AssociationRow> associations(Rulebook rules) {
        List<String> users = values.getOrDefault(Condition.USERS, List.of()).stream()
                .map(rules.people()::shortName)
                .distinct()
                .toList();
        boolean ownOnly = has(Flag.WOPLIMITS) || has(Flag.WOPINFO) || has(Flag.WITHRAWQOSLEVEL);
        return AssociationRow.all(rules.policy().accounts(), users).stream()
                .filter(row -> users.isEmpty() || users.stream().anyMatch(row.user()::equalsIgnoreCase))
                .filter(row -> admits(
                                Condition.ACCOUNTS, has(Flag.WITHSUBACCOUNTS) ? row.path() : List.of(row.account()))
                        && admits(Condition.PARTITIONS, List.of(Objects.toString(row.partition(), "")))
                        && admits(Condition.PARENT, List.of(row.parent()))
                        && admits(Condition.QOSLEVEL, row.qos())
                        && admits(Condition.DEFAULTQOS, List.of(Objects.toString(row.nearest(Terms::defaultQos), "")))
                        && admits(Condition.DEFAULTACCOUNT, List.of(row.defaultAccount()))
                        && admits(Condition.IDS, List.of(row.id()))
                        && (!has(Flag.ONLYDEFAULTS) || row.isDefault()))
                .map(row -> ownOnly ? row.uninherited() : row)
                .toList();
    }

    private static <E extends Enum<E>> Optional<E> beginningWith(String word, E[] choices) {
        return Abbreviations.find(word, List.of(choices), Enum::name);
    }
}
