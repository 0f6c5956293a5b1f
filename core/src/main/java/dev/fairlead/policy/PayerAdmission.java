package dev.fairlead.policy;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the association that a job is charged to, and its QOS. */
final class PayerAdmission {
    private final Policy policy;
    private final AccountTree accounts;
    private final Submission job;

    PayerAdmission(Policy policy, Submission job) {
        this.policy = policy;
        this.accounts = policy.accounts();
        this.job = job;
    }

    Association association() throws Refused {
        Member namespace = Member.namespace(job.namespace());
        String account = Optional.ofNullable(job.account())
                .map(name -> spelt(name, known -> accounts.find(known).isPresent()))
                .or(() -> accounts.defaultOf(job.owner()))
                .or(() -> accounts.defaultOf(namespace))
                .or(accounts::openAccount)
                .orElseThrow(() -> new Refused(
                        "InvalidAccount", "No Account lists " + job.owner() + ", and there is no default Account."));
        Optional<String> problem = accounts.problem(account);
        if (problem.isPresent()) {
            throw new Refused("InvalidAccount", "Account " + account + " cannot be used: " + problem.get() + ".");
        }
        Account found = accounts.find(account)
                .orElseThrow(() -> new Refused("InvalidAccount", "Account " + account + " does not exist."));
        Association own = inItsPartitions(new Association(account, job.owner()));
        Association byNamespace = accounts.lists(own) ? own : inItsPartitions(new Association(account, namespace));
        if (accounts.lists(byNamespace)) {
            return byNamespace;
        }
        for (Association general : List.of(own, byNamespace)) {
            if (!accounts.partitionsOf(general).isEmpty()) {
                throw new Refused(
                        "InvalidAccount",
                        "Account " + account + " lists " + general.member() + " only for partition "
                                + String.join(", ", accounts.partitionsOf(general)) + ".");
            }
        }
        // Someone with an account of their own must not get round its limits and usage by naming the open one.
        Optional<String> theirs = accounts.defaultOf(job.owner()).or(() -> accounts.defaultOf(namespace));
        if (found.open() && (theirs.isEmpty() || job.queued())) {
            return own;
        }
        throw new Refused(
                "InvalidAccount",
                "Account " + account + " does not list " + job.owner() + (job.user() == null ? "" : " or " + namespace)
                        + theirs.map(name -> "; " + name + " does.").orElse("."));
    }

    /** An entry for the job's partition takes the place of the member's general one. */
    private Association inItsPartitions(Association general) throws Refused {
        Set<String> special = accounts.partitionsOf(general);
        if (special.isEmpty() || Collections.disjoint(special, policy.partitionsOf(job))) {
            return general;
        }
        if (policy.partitionsOf(job).size() > 1) {
            throw new Refused(
                    "InvalidAccount",
                    "Account " + general.account() + " has entries of " + general.member() + " for partition "
                            + String.join(", ", special) + ", so a job there cannot name other partitions too.");
        }
        return new Association(
                general.account(), general.member(), policy.partitionsOf(job).getFirst());
    }

    String qos(Association association) throws Refused {
        List<String> allowed = accounts.allowedQosOf(association);
        String name =
                job.qos() == null ? accounts.defaultQosOf(association) : spelt(job.qos(), policy.qos()::containsKey);
        if (!policy.qos().containsKey(name)) {
            throw new Refused("InvalidQOS", "The " + policy.absenceOf("QOS " + name));
        }
        if (!allowed.contains(name)) {
            throw new Refused(
                    "InvalidQOS",
                    "QOS " + name + " is not open to " + association + ", which may use " + String.join(", ", allowed)
                            + ".");
        }
        if (policy.qosNamed(name).has(QosFlag.RELATIVE)) {
            for (Partition partition : policy.partitions().values()) {
                if (name.equals(partition.qos())) {
                    throw new Refused(
                            "InvalidQOS",
                            "QOS " + name + " is relative to partition " + partition.name()
                                    + ", so no job may name it.");
                }
            }
        }
        return name;
    }

    /** Slurm keeps the names of accounts and QOS in lower case, and takes them from jobs in any. */
    private static String spelt(String name, Predicate<String> exists) {
        String lower = name.toLowerCase(Locale.ROOT);
        return !exists.test(name) && exists.test(lower) ? lower : name;
    }
}
