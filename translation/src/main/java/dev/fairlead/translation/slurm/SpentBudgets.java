package dev.fairlead.translation.slurm;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.AssociationSpec;
import dev.fairlead.api.LimitsSpec;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Tres;
import dev.fairlead.request.TresText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the accounts, users' entries and QOS of a site have spent, by their specs. Slurm's figure for an account includes
 * all below it, while a manifest holds only the rest.
 */
final class SpentBudgets {
    private final Map<Object, Tres> minutes = new HashMap<>();
    private final Map<Object, Long> wallSeconds = new HashMap<>();
    private final Set<Object> withRawUsage = new HashSet<>();

    /** Its billing is then in importedUsage, to the second. */
    void hasRawUsage(AssociationSpec spec) {
        withRawUsage.add(spec);
    }

    void addMinutes(Object spec, String list, String place) {
        minutes.merge(spec, amounts(list, place), Tres::plus);
    }

    void setMinutes(Object spec, String list, String place) {
        minutes.put(spec, amounts(list, place));
    }

    void setWall(Object spec, String inMinutes, String place) {
        if (!inMinutes.matches("\\d{1,12}(\\.\\d{1,9})?")) {
            throw InvalidRequestException.notA("a number of minutes", inMinutes, "90.5")
                    .at(place);
        }
        // Slurm holds only whole minutes against the budget.
        wallSeconds.put(spec, ((long) Double.parseDouble(inMinutes)) * 60);
    }

    /** Fills in the specs, and names each budget for which no file says what is spent. */
    void enter(SiteAccounts site, Omissions omissions) {
        site.children().forEach((account, children) -> {
            enter(account, children);
            account.users.forEach(user -> enter(user, List.of()));
        });
        site.accounts().forEach((name, account) -> {
            noteIfUnknown("Account " + name, account, account.limits, omissions);
            account.users.forEach(
                    user -> noteIfUnknown("User " + user.name + " in " + name, user, user.limits, omissions));
        });
        site.qos().forEach((name, qos) -> {
            qos.importedTresMinutes = text(minutesOf(qos), true);
            qos.importedWallSeconds = positive(wallOf(qos));
            noteIfUnknown("QOS " + name, qos, qos.limits, omissions);
        });
    }

    private void enter(AssociationSpec spec, List<AssociationSpec> children) {
        Tres below = children.stream().map(this::minutesOf).reduce(Tres.NONE, Tres::plus);
        spec.importedTresMinutes = text(minutesOf(spec).plus(below.times(-1)), !withRawUsage.contains(spec));
        spec.importedWallSeconds = positive(
                wallOf(spec) - children.stream().mapToLong(this::wallOf).sum());
    }

    private void noteIfUnknown(String holder, Object spec, @Nullable LimitsSpec limits, Omissions omissions) {
        if (limits == null) {
            return;
        }
        boolean minutesKnown = limits.grpTresMins == null
                || minutes.containsKey(spec)
                || (withRawUsage.contains(spec) && limits.grpTresMins.matches("billing=[^,]*"));
        if (!minutesKnown || (limits.grpWall != null && !wallSeconds.containsKey(spec))) {
            omissions.note(
                    holder,
                    "the budget " + (minutesKnown ? "GrpWall" : "GrpTRESMins")
                            + " starts afresh, since no file says what is spent; add the output of scontrol show"
                            + " assoc_mgr");
        }
    }

    private Tres minutesOf(Object spec) {
        return minutes.getOrDefault(spec, Tres.NONE);
    }

    private long wallOf(Object spec) {
        return wallSeconds.getOrDefault(spec, 0L);
    }

    private static @Nullable Long positive(long amount) {
        return amount > 0 ? Long.valueOf(amount) : null;
    }

    /** Slurm lists energy, pages and the like too. A limit on one of those is reported where it is read. */
    private static Tres amounts(String list, String place) {
        String counted = Line.words(Line.lower(list)).stream()
                .filter(entry -> !entry.contains("=") || SlurmValues.isCounted(entry))
                .collect(joining(","));
        try {
            return counted.isEmpty() ? Tres.NONE : TresText.amounts(counted);
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(place);
        }
    }

    private static @Nullable String text(Tres amounts, boolean withBilling) {
        String list = amounts.asMap().entrySet().stream()
                .filter(each -> Math.round(each.getValue()) > 0
                        && (withBilling || !each.getKey().equals(Tres.BILLING)))
                .map(each -> each.getKey() + "=" + Math.round(each.getValue()))
                .collect(joining(","));
        return list.isEmpty() ? null : list;
    }
}
