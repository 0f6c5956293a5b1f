package dev.fairlead.operator.usage;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Price;
import dev.fairlead.request.Tres;
import dev.fairlead.translation.job.Assignment;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import dev.fairlead.usage.Ledger;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Usage together with exactly what it includes. This record is the stored form; times are seconds of the Unix epoch.
 *
 * @param chargedUntil every attempt is charged up to here
 * @param running attempts that were taken to be running then, as {@code uid/number}. One may have ended unseen.
 * @param settled attempts that ended after that and are charged in full, with their ends
 * @param decayedToMillis the moment at which the amounts hold
 * @param imported the imported usage and spent budgets that have been added, by whose they are
 */
public record Checkpoint(
        long chargedUntil,
        Set<String> running,
        Map<String, Long> settled,
        long decayedToMillis,
        List<Entry> associations,
        Map<String, Map<String, Double>> qos,
        Map<String, Long> imported) {

    /** Refuses what is incomplete when it is read, and not in the first pass. */
    public Checkpoint {
        running = Set.copyOf(running);
        settled = Map.copyOf(settled);
        associations = List.copyOf(associations);
        qos.values().forEach(Checkpoint::requireAmounts);
        imported = imported == null ? Map.of() : Map.copyOf(imported);
    }

    static final Checkpoint NONE = of(0, Set.of(), Map.of(), Usage.NONE, Map.of());

    /**
     * What one user or namespace has used in one account, in resource-seconds.
     *
     * @param partition null unless their association is for that partition alone
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            String account,
            Member.Kind kind,
            String member,
            Map<String, Double> used,
            @Nullable String partition) {
        public Entry {
            Stream.of(account, kind, member).forEach(Objects::requireNonNull);
            requireAmounts(used);
        }

        public Entry(String account, Member.Kind kind, String member, Map<String, Double> used) {
            this(account, kind, member, used, null);
        }
    }

    private static void requireAmounts(Map<String, Double> used) {
        used.values().forEach(Objects::requireNonNull);
    }

    static Checkpoint of(
            long chargedUntil,
            Set<String> running,
            Map<String, Long> settled,
            Usage usage,
            Map<String, Long> imported) {
        Map<String, Map<String, Double>> qos = new TreeMap<>();
        usage.byQos().forEach((name, used) -> qos.put(name, used.asMap()));
        List<Entry> entries = usage.byAssociation().entrySet().stream()
                .map(each -> new Entry(
                        each.getKey().account(),
                        each.getKey().member().kind(),
                        each.getKey().member().name(),
                        each.getValue().asMap(),
                        each.getKey().partition()))
                .toList();
        return new Checkpoint(chargedUntil, running, settled, usage.asOf().toEpochMilli(), entries, qos, imported);
    }

    static String key(String jobUid, Attempt attempt) {
        return jobUid + "/" + attempt.number();
    }

    /** Whether nothing more is owed for the attempt. */
    public boolean covers(String jobUid, Attempt attempt) {
        if (!(attempt.state() instanceof Attempt.Ended ended)) {
            return false;
        }
        String key = key(jobUid, attempt);
        return ended.start() == null
                || settled.containsKey(key)
                || (!running.contains(key) && ended.end().getEpochSecond() <= chargedUntil);
    }

    /** Whether the attempt ended before the cut-off. If it is covered then, it is by every later checkpoint. */
    public boolean isPast(Attempt attempt) {
        return attempt.state() instanceof Attempt.Ended ended && ended.end().getEpochSecond() < chargedUntil;
    }

    /** This checkpoint with all that is owed for these jobs, whose attempts end now if they have not before. */
    public Checkpoint closing(List<Job> jobs, Policy policy, Instant now) {
        if (jobs.isEmpty()) {
            return this;
        }
        Ledger ledger = new Ledger(usage());
        Set<String> open = new HashSet<>(running);
        Instant cutOff = Instant.ofEpochSecond(chargedUntil);
        for (Job job : jobs) {
            for (Attempt attempt : job.attempts()) {
                String key = key(job.uid(), attempt);
                Instant start = attempt.start().orElse(null);
                if (start == null || settled.containsKey(key)) {
                    continue;
                }
                Assignment given = attempt.assignment();
                Payer payer = given.payer(job);
                Tres held = given.allocation().footprint().total();
                Price price = Objects.requireNonNullElseGet(
                        given.price(), () -> Price.of(policy, payer, given.partition(), held));
                Instant end = attempt.end().orElse(now);
                // At most one of these two spans is not empty.
                ledger.charge(policy, payer, price, held, start.isAfter(cutOff) ? start : cutOff, end);
                if (open.remove(key)) {
                    ledger.refund(policy, payer, price, held, end, cutOff);
                }
            }
        }
        return of(chargedUntil, open, settled, ledger.usage(policy, now), imported);
    }

    Usage usage() {
        Map<Association, Tres> byAssociation = new LinkedHashMap<>();
        associations.forEach(each -> byAssociation.put(
                new Association(each.account, new Member(each.kind, each.member), each.partition), Tres.of(each.used)));
        Map<String, Tres> byQos = new LinkedHashMap<>();
        qos.forEach((name, used) -> byQos.put(name, Tres.of(used)));
        return new Usage(Instant.ofEpochMilli(decayedToMillis), byAssociation, byQos);
    }
}
