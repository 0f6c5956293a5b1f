package dev.fairlead.policy;

import dev.fairlead.cluster.Topology;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * All that an administrator has laid down.
 *
 * @param partitions by name
 * @param qos by name
 * @param faults partitions and QOS that are defined but cannot be used, as "partition NAME" or "QOS NAME", and why
 * @param licenses how many there are of each
 */
public record Policy(
        Map<String, Partition> partitions,
        AccountTree accounts,
        Map<String, Qos> qos,
        Weights weights,
        Decay decay,
        Backfill backfill,
        Preemption preemption,
        Map<String, String> faults,
        Tres licenses,
        Topology topology) {
    public Policy {
        partitions = Collections.unmodifiableMap(new TreeMap<>(partitions));
        qos = Collections.unmodifiableMap(new TreeMap<>(qos));
        faults = Map.copyOf(faults);
    }

    public Policy(
            Map<String, Partition> partitions,
            AccountTree accounts,
            Map<String, Qos> qos,
            Weights weights,
            Decay decay,
            Backfill backfill,
            Preemption preemption,
            Map<String, String> faults) {
        this(partitions, accounts, qos, weights, decay, backfill, preemption, faults, Tres.NONE);
    }

    public Policy(
            Map<String, Partition> partitions,
            AccountTree accounts,
            Map<String, Qos> qos,
            Weights weights,
            Decay decay,
            Backfill backfill,
            Preemption preemption,
            Map<String, String> faults,
            Tres licenses) {
        this(partitions, accounts, qos, weights, decay, backfill, preemption, faults, licenses, Topology.FLAT);
    }

    public static Builder builder() {
        return new Builder();
    }

    public Admission admit(Submission submission) {
        return new JobAdmission(this, submission).decide();
    }

    /** The first by name, if there are several. */
    public Optional<Partition> defaultPartition() {
        return partitions.values().stream().filter(Partition::isDefault).findFirst();
    }

    /** The names of those that the job asks for, or else of the default one. */
    List<String> partitionsOf(Submission job) throws Refused {
        if (!job.partitions().isEmpty()) {
            return job.partitions().stream().distinct().toList();
        }
        return List.of(defaultPartition()
                .orElseThrow(() -> new Refused(
                        "PartitionConfig", "The job names no partition, and there is no default Partition."))
                .name());
    }

    /** The end of a sentence about a "partition NAME" or "QOS NAME" that is not in force. */
    String absenceOf(String what) {
        String fault = faults.get(what);
        return what + (fault == null ? " does not exist." : " cannot be used: " + fault + ".");
    }

    /** For a name that is not defined, as when a job outlives its QOS, one that changes nothing. */
    public Qos qosNamed(String name) {
        return qos.getOrDefault(name, Qos.NORMAL);
    }

    /** Those whose limits bind a job, in order of precedence: as a rule the partition's QOS, and then the job's. */
    public List<Qos> qosInForce(Payer payer, String partitionName) {
        Partition partition = partitions.get(partitionName);
        Qos partitions = partition == null || partition.qos() == null ? null : qos.get(partition.qos());
        Qos jobs = qos.get(payer.qos());
        List<Qos> inForce = new ArrayList<>(2);
        if (partitions != null) {
            inForce.add(partitions);
        }
        if (jobs != null && !jobs.equals(partitions)) {
            inForce.add(jobs.has(QosFlag.OVER_PART_QOS) ? 0 : inForce.size(), jobs);
        }
        return inForce;
    }

    /** A job that outlives its partition is billed in the default way. */
    public Billing billingOf(String partitionName) {
        Partition partition = partitions.get(partitionName);
        return partition == null ? Billing.DEFAULT : partition.billing();
    }

    public double usageFactorOf(Payer payer) {
        return qosNamed(payer.qos()).usageFactor();
    }

    /** Starts from no partition, no account, the QOS {@code normal} and default settings. */
    public static final class Builder {
        private final Map<String, Partition> partitions = new TreeMap<>();
        private final Map<String, Qos> qos = new TreeMap<>(Map.of(Qos.NORMAL.name(), Qos.NORMAL));
        private final Map<String, String> faults = new TreeMap<>();
        private AccountTree accounts = AccountTree.of(List.of());
        private Weights weights = Weights.DEFAULT;
        private Decay decay = Decay.DEFAULT;
        private Backfill backfill = Backfill.DEFAULT;
        private Preemption preemption = Preemption.NONE;
        private Tres licenses = Tres.NONE;
        private Topology topology = Topology.FLAT;
        private boolean maxTres;

        private Builder() {}

        public Builder partition(Partition partition) {
            partitions.put(partition.name(), partition);
            return this;
        }

        public Builder qos(Qos one) {
            qos.put(one.name(), one);
            return this;
        }

        public Builder faultyPartition(String name, String fault) {
            faults.put("partition " + name, fault);
            return this;
        }

        public Builder faultyQos(String name, String fault) {
            qos.remove(name);
            faults.put("QOS " + name, fault);
            return this;
        }

        public Builder accounts(Collection<Account> all) {
            return accounts(AccountTree.of(all));
        }

        public Builder accounts(AccountTree accounts) {
            this.accounts = accounts;
            return this;
        }

        public Builder weights(Weights weights) {
            this.weights = weights;
            return this;
        }

        public Builder decay(Decay decay) {
            this.decay = decay;
            return this;
        }

        public Builder backfill(Backfill backfill) {
            this.backfill = backfill;
            return this;
        }

        public Builder preemption(Preemption preemption) {
            this.preemption = preemption;
            return this;
        }

        public Builder licenses(Tres licenses) {
            this.licenses = licenses;
            return this;
        }

        public Builder topology(Topology topology) {
            this.topology = topology;
            return this;
        }

        /** Has every partition bill as {@link Billing#maxTres} says. */
        public Builder maxTres(boolean maxTres) {
            this.maxTres = maxTres;
            return this;
        }

        public Policy build() {
            Map<String, Partition> billed = new TreeMap<>(partitions);
            if (maxTres) {
                billed.replaceAll((_, each) -> each.toBuilder()
                        .billing(new Billing(each.billing().weights(), true))
                        .build());
            }
            return new Policy(billed, accounts, qos, weights, decay, backfill, preemption, faults, licenses, topology);
        }
    }
}
