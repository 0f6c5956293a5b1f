package dev.fairlead.simulation;

import static java.util.stream.Collectors.joining;

import dev.fairlead.policy.Account;
import dev.fairlead.policy.Account.Membership;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Submission;
import dev.fairlead.policy.Terms;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * A policy and a trace made to fit each other, so that nobody has to write out a site's every user to try new weights.
 * The trace shows that its users were let in, so those whom the policy does not list join with one share each.
 *
 * @param notes what was assumed on the way
 */
public record Setting(Policy policy, List<TraceJob> jobs, List<String> notes) {
    private static final String FALLBACK = "default";
    private static final int MOST_NAMED = 5;

    public static Setting of(Policy given, List<TraceJob> trace) {
        Map<String, Partition> partitions = given.partitions().isEmpty()
                ? Map.of(FALLBACK, Partition.named(FALLBACK).isDefault(true).build())
                : given.partitions();
        Set<String> newPartitions = new TreeSet<>();
        Set<String> newQos = new TreeSet<>();
        UnaryOperator<String> accountNamed =
                inAnyCase(given.accounts().topDown().stream().map(Account::name).toList());
        UnaryOperator<String> qosNamed = inAnyCase(given.qos().keySet());
        List<TraceJob> jobs = new ArrayList<>();
        for (TraceJob job : trace) {
            Submission asked = job.submission();
            asked.partitions().stream()
                    .filter(name -> !partitions.containsKey(name))
                    .forEach(newPartitions::add);
            String qos = Optional.ofNullable(asked.qos()).map(qosNamed).orElse(null);
            if (qos != null && !given.qos().containsKey(qos)) {
                newQos.add(qos);
                qos = null;
            }
            List<String> known =
                    asked.partitions().stream().filter(partitions::containsKey).toList();
            String account = Optional.ofNullable(asked.account())
                    .map(accountNamed)
                    .or(() -> given.accounts().defaultOf(asked.owner()))
                    .or(given.accounts()::openAccount)
                    .orElse(FALLBACK);
            var fitted = new Submission(
                    asked.user(),
                    asked.namespace(),
                    account,
                    qos,
                    known,
                    asked.request(),
                    false,
                    asked.podSets(),
                    asked.jobWide());
            jobs.add(new TraceJob(job.id(), job.submitted(), job.runTime(), fitted));
        }
        Set<String> newAccounts = new TreeSet<>();
        AccountTree accounts = enrol(given.accounts(), jobs, newAccounts);
        List<String> notes = new ArrayList<>();
        note(notes, "Accounts that only the trace names got one share each", newAccounts);
        note(notes, "Jobs of partitions that no manifest defines went to the default partition", newPartitions);
        note(notes, "Jobs of QOS that no manifest defines ran under their default QOS", newQos);
        var policy = new Policy(
                partitions,
                accounts,
                given.qos(),
                given.weights(),
                given.decay(),
                given.backfill(),
                given.preemption(),
                given.faults(),
                given.licenses(),
                given.topology());
        return new Setting(policy, jobs, notes);
    }

    /** Slurm ignores the case of accounts and QOS. A name that is not defined keeps the spelling that it had first. */
    private static UnaryOperator<String> inAnyCase(Collection<String> defined) {
        Set<String> exact = Set.copyOf(defined);
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        defined.forEach(name -> spellings.putIfAbsent(name, name));
        return name -> exact.contains(name) ? name : spellings.computeIfAbsent(name, _ -> name);
    }

    private static AccountTree enrol(AccountTree given, List<TraceJob> jobs, Set<String> newAccounts) {
        Map<String, Account> accounts = new LinkedHashMap<>();
        given.topDown().forEach(account -> accounts.put(account.name(), account));
        Map<Association, Set<String>> strangers = new LinkedHashMap<>();
        for (TraceJob job : jobs) {
            Submission asked = job.submission();
            Association association = new Association(Objects.requireNonNull(asked.account()), asked.owner());
            if (!given.lists(association)) {
                strangers
                        .computeIfAbsent(association, _ -> new TreeSet<>())
                        .add(Objects.requireNonNullElseGet(asked.qos(), () -> given.defaultQosOf(association)));
            }
        }
        Map<String, List<Membership>> members = new LinkedHashMap<>();
        strangers.forEach((association, qos) -> {
            if (!accounts.containsKey(association.account())
                    && !association.account().equals(FALLBACK)) {
                newAccounts.add(association.account());
            }
            members.computeIfAbsent(association.account(), _ -> new ArrayList<>())
                    .add(new Membership(
                            association.member(),
                            Terms.builder().qos(List.copyOf(qos)).build(),
                            false));
        });
        members.forEach((name, joining) -> {
            Account old = accounts.getOrDefault(name, new Account(name, Account.ROOT, Terms.DEFAULT, false, List.of()));
            joining.addAll(0, old.members());
            accounts.put(name, new Account(name, old.parent(), old.terms(), old.open(), joining));
        });
        return AccountTree.of(accounts.values());
    }

    private static void note(List<String> notes, String what, Collection<String> names) {
        if (!names.isEmpty()) {
            String more = names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "";
            notes.add(what + ": "
                    + String.join(", ", names.stream().limit(MOST_NAMED).toList()) + more + ".");
        }
    }
}
