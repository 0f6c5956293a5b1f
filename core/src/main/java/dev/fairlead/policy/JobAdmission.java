package dev.fairlead.policy;

import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.request.Demand;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.NodeRange;
import dev.fairlead.request.Request;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds a job's account, then its QOS, then the partitions that take it; or the first rule that it breaks. */
final class JobAdmission {
    private final Policy policy;
    private final AccountTree accounts;
    private final Submission job;

    JobAdmission(Policy policy, Submission job) {
        this.policy = policy;
        this.accounts = policy.accounts();
        this.job = job;
    }

    Admission decide() {
        try {
            Association association = association();
            requireLicenses();
            Payer payer = new Payer(association, qos(association), job.owner());
            return new Admitted(payer, routes(payer));
        } catch (Refused refused) {
            return new Refusal(refused.reason, Objects.requireNonNull(refused.getMessage()));
        }
    }

    private Association association() throws Refused {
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
        if (special.isEmpty() || Collections.disjoint(special, partitionNames())) {
            return general;
        }
        if (partitionNames().size() > 1) {
            throw new Refused(
                    "InvalidAccount",
                    "Account " + general.account() + " has entries of " + general.member() + " for partition "
                            + String.join(", ", special) + ", so a job there cannot name other partitions too.");
        }
        return new Association(
                general.account(), general.member(), partitionNames().getFirst());
    }

    private void requireLicenses() throws Refused {
        Tres asked = job.jobWide().licenses();
        for (int i = 0; i < asked.size(); i++) {
            String name = Licenses.nameOf(asked.name(i));
            long count = (long) policy.licenses().get(asked.name(i));
            if (!policy.licenses().has(asked.name(i))) {
                throw new Refused("BadConstraints", "The SchedulingPolicy has no licence " + name + ".");
            } else if (asked.amount(i) > (double) count) {
                throw new Refused(
                        "BadConstraints",
                        "The SchedulingPolicy has " + count + " of licence " + name + "; the job asks for "
                                + (long) asked.amount(i) + ".");
            }
        }
    }

    private String qos(Association association) throws Refused {
        List<String> allowed = accounts.allowedQosOf(association);
        String name =
                job.qos() == null ? accounts.defaultQosOf(association) : spelt(job.qos(), policy.qos()::containsKey);
        if (!policy.qos().containsKey(name)) {
            throw new Refused("InvalidQOS", "The " + absence("QOS " + name));
        }
        if (!allowed.contains(name)) {
            throw new Refused(
                    "InvalidQOS",
                    "QOS " + name + " is not open to " + association + ", which may use " + String.join(", ", allowed)
                            + ".");
        }
        if (policy.qos().getOrDefault(name, Qos.NORMAL).has(QosFlag.RELATIVE)) {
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

    private List<String> partitionNames() throws Refused {
        return job.partitions().isEmpty()
                ? List.of(policy.defaultPartition()
                        .orElseThrow(() -> new Refused(
                                "PartitionConfig", "The job names no partition, and there is no default Partition."))
                        .name())
                : job.partitions().stream().distinct().toList();
    }

    private List<Route> routes(Payer payer) throws Refused {
        List<Route> routes = new ArrayList<>();
        List<Refused> refusals = new ArrayList<>();
        for (String name : partitionNames()) {
            Partition partition = policy.partitions().get(name);
            if (partition == null) {
                // A slip in one of several names must not pass in silence.
                throw new Refused("PartitionConfig", "The " + absence("partition " + name));
            }
            try {
                Route route = route(lifted(partition, payer), payer).withJobWide(TopologyAdmission.jobWideOf(job));
                new TopologyAdmission(policy.topology()).check(route);
                routes.add(route);
            } catch (Refused refused) {
                refusals.add(refused);
            }
        }
        if (routes.isEmpty()) {
            throw new Refused(
                    refusals.getFirst().reason,
                    String.join(
                            " ",
                            refusals.stream()
                                    .map(Refused::getMessage)
                                    .distinct()
                                    .toList()));
        }
        routes.sort(Comparator.comparingInt(route -> -route.partition().priorityTier()));
        return routes;
    }

    /** The partition without those of its bounds that the job's QOS lifts. */
    private Partition lifted(Partition partition, Payer payer) {
        Qos qos = policy.qos().getOrDefault(payer.qos(), Qos.NORMAL);
        if (qos.flags().isEmpty()) {
            return partition;
        }
        NodeRange nodes = partition.nodeBounds();
        return partition.toBuilder()
                .defaultTime(Objects.requireNonNullElse(partition.defaultTime(), partition.maxTime()))
                .maxTime(qos.has(QosFlag.PARTITION_TIME_LIMIT) ? TimeLimit.UNLIMITED : partition.maxTime())
                .nodeBounds(new NodeRange(
                        qos.has(QosFlag.PARTITION_MIN_NODES) ? 1 : nodes.min(),
                        qos.has(QosFlag.PARTITION_MAX_NODES) ? Integer.MAX_VALUE : nodes.max()))
                .build();
    }

    private Route route(Partition partition, Payer payer) throws Refused {
        String name = "Partition " + partition.name();
        requireOpen(partition, name, payer);
        Request request = job.request();
        PartitionAdmission resources = new PartitionAdmission(partition);
        List<PodSetDemand> podSets;
        Demand demand;
        try {
            podSets = job.podSets().isEmpty() ? List.of() : resources.podSets(job);
            demand = podSets.isEmpty()
                    ? resources.demand(request, "the job")
                    : podSets.getFirst().demand();
        } catch (InvalidRequestException contradiction) {
            throw new Refused("BadConstraints", "The request cannot be met: " + contradiction.getMessage() + ".");
        }
        TimeLimit ceiling = partition.maxTime().min(maxWall(partition, payer));
        TimeLimit limit = request.timeLimit();
        TimeLimit least = request.timeMin();
        if (limit == null) {
            limit = ceiling.min(Objects.requireNonNullElse(partition.defaultTime(), ceiling));
        }
        if (least != null && least.exceeds(limit)) {
            throw new Refused("BadConstraints", "The minimum time " + least + " is above the limit of " + limit + ".");
        }
        if (least != null && !least.exceeds(ceiling)) {
            limit = limit.min(ceiling);
        }
        if (limit.exceeds(partition.maxTime())) {
            throw new Refused(
                    "PartitionTimeLimit",
                    name + " allows " + partition.maxTime() + "; the job asks for " + limit + ".");
        }
        TimeLimit minTime = least == null ? limit : least;
        if (!podSets.isEmpty()) {
            return Route.of(partition, podSets, limit, minTime);
        }
        Route route = new Route(partition, demand, limit, minTime);
        resources.requireMemory(route.least().perNode().get(Tres.MEMORY), demand.maxMemoryMiB(), "the job");
        return route;
    }

    private void requireOpen(Partition partition, String name, Payer payer) throws Refused {
        List<String> lineage =
                accounts.lineage(payer.account()).stream().map(Account::name).toList();
        if (!partition.accounts().admits(lineage)) {
            throw new Refused(
                    "AccountNotAllowed",
                    name + " " + partition.accounts().describe() + "; the job's account is " + payer.account() + ".");
        }
        if (!partition.allowedQos().admits(List.of(payer.qos()))) {
            throw new Refused(
                    "QOSNotAllowed",
                    name + " " + partition.allowedQos().describe() + "; the job's QOS is " + payer.qos() + ".");
        }
        if (partition.qos() != null && !policy.qos().containsKey(partition.qos())) {
            throw new Refused("PartitionConfig", name + " is closed, for its " + absence("QOS " + partition.qos()));
        }
        switch (partition.state()) {
            case UP -> {}
            case DOWN -> throw new Refused("PartitionDown", name + " is down.");
            case INACTIVE -> throw new Refused("PartitionInactive", name + " is inactive.");
            case DRAIN -> {
                if (!job.queued()) {
                    throw new Refused("PartitionInactive", name + " is draining and takes no new jobs.");
                }
            }
        }
    }

    private TimeLimit maxWall(Partition partition, Payer payer) {
        return Stream.concat(
                        policy.qosInForce(payer, partition.name()).stream().map(Qos::limits),
                        accounts.inheritance(payer.association()).stream().map(Terms::limits))
                .flatMap(limits -> Stream.ofNullable(limits.maxWall()))
                .findFirst()
                .orElse(TimeLimit.UNLIMITED);
    }

    private String absence(String what) {
        String fault = policy.faults().get(what);
        return what + (fault == null ? " does not exist." : " cannot be used: " + fault + ".");
    }
}
