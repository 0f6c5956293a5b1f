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
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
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
            PayerAdmission payers = new PayerAdmission(policy, job);
            Association association = payers.association();
            requireLicenses();
            Payer payer = new Payer(association, payers.qos(association), job.owner());
            return new Admitted(payer, routes(payer));
        } catch (Refused refused) {
            return new Refusal(refused.reason, Objects.requireNonNull(refused.getMessage()));
        }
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

    private List<Route> routes(Payer payer) throws Refused {
        List<Route> routes = new ArrayList<>();
        List<Refused> refusals = new ArrayList<>();
        for (String name : policy.partitionsOf(job)) {
            Partition partition = policy.partitions().get(name);
            if (partition == null) {
                // A misspelt name refuses the job, even if its other partitions would take it.
                throw new Refused("PartitionConfig", "The " + policy.absenceOf("partition " + name));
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
        Qos qos = policy.qosNamed(payer.qos());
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
            throw new Refused(
                    "PartitionConfig", name + " is closed, for its " + policy.absenceOf("QOS " + partition.qos()));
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
}
