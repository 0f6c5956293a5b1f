package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Whatever is left out has its default, so an empty spec is a working policy.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class SchedulingPolicySpec {
    @JsonPropertyDescription(
            "The weights of the priority factors. A weight is the number of points that its factor adds at most.")
    public @Nullable Priority priority;

    @JsonPropertyDescription("How past usage decays, and how jobs are billed.")
    public @Nullable Usage usage;

    @JsonPropertyDescription("How jobs may start before jobs of higher priority.")
    public @Nullable Backfill backfill;

    @JsonPropertyDescription("Which jobs may preempt which.")
    public @Nullable Preemption preemption;

    @JsonPropertyDescription("The levels of the network. Default: none, so all nodes are equally close.")
    public @Nullable TopologySpec topology;

    @JsonPropertyDescription("When to drain a node on which jobs keep failing soon after their start, or cannot start.")
    public @Nullable FailingNodes failingNodes;

    @JsonPropertyDescription(
            "Cancel a job once its dependency can no longer be met (kill_invalid_depend). A job can opt out"
                    + " with its own field of this name. Default: the job keeps waiting.")
    public @Nullable Boolean killOnInvalidDependency;

    @JsonPropertyDescription("The licences that jobs may ask for, and how many there are, such as matlab:10,ansys:2.")
    @Size(max = 4096)
    @ValidationRule(value = Syntax.LICENSES, message = Syntax.LICENSES_HINT)
    public @Nullable String licenses;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Priority {
        @JsonPropertyDescription("The weight of the time waited. Default: 1000.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long age;

        @JsonPropertyDescription("The weight of the user's or account's priority. Default: 0.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long association;

        @JsonPropertyDescription("The weight of the rank in the Fair Tree. Default: 10000.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long fairShare;

        @JsonPropertyDescription("The weight of the job's size, as a fraction of all nodes and CPUs. Default: 0.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long jobSize;

        @JsonPropertyDescription("The weight of the Partition's priorityFactor. Default: 1000.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long partition;

        @JsonPropertyDescription("The weight of the Qos's priority. Default: 10000.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long qos;

        @JsonPropertyDescription("A weight for each resource, such as cpu=1000,gres/gpu=8000. It is multiplied by the"
                + " fraction of the partition's resource that the job asks for.")
        @Size(max = 256)
        @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
        public @Nullable String tres;

        @JsonPropertyDescription("The wait at which the age factor is at its highest. Default: 7d.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String maxAge;

        @JsonPropertyDescription("Give the high size factor to small jobs, and not to large ones (PriorityFavorSmall).")
        public @Nullable Boolean favorSmall;

        @JsonPropertyDescription(
                "Whether the association, partition, QOS and TRES factors are scaled to lie between 0 and"
                        + " 1. False is Slurm's NO_NORMAL_ALL. Default: true.")
        public @Nullable Boolean normalize;
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Usage {
        public enum Reset {
            @JsonProperty("Never")
            NEVER,
            @JsonProperty("Daily")
            DAILY,
            @JsonProperty("Weekly")
            WEEKLY,
            @JsonProperty("Monthly")
            MONTHLY,
            @JsonProperty("Quarterly")
            QUARTERLY,
            @JsonProperty("Yearly")
            YEARLY
        }

        @JsonPropertyDescription("The time in which usage decays by half. With 0s, it does not decay. Default: 7d.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String halfLife;

        @JsonPropertyDescription(
                "How often all usage is cleared. That happens at midnight UTC, and for Weekly on Sunday."
                        + " Default: Never.")
        public @Nullable Reset resetPeriod;

        @JsonPropertyDescription(
                "Bill a job for the largest of its weighted resources plus its licences, instead of the sum"
                        + " of all (MAX_TRES).")
        public @Nullable Boolean maxTres;
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Backfill {
        public enum Mode {
            @JsonProperty("FineGrained")
            FINE_GRAINED,
            @JsonProperty("WholeNodes")
            WHOLE_NODES,
            @JsonProperty("Strict")
            STRICT
        }

        @JsonPropertyDescription("What a waiting job reserves. FineGrained reserves the cores, memory and cards that it"
                + " needs. WholeNodes reserves whole nodes, as Slurm does. Strict turns backfill off, so no"
                + " job starts before one that is ahead of it. Default: FineGrained.")
        public @Nullable Mode mode;

        @JsonPropertyDescription("How long one plan of the whole queue may take. Default: 30s.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String planningBudget;

        @JsonPropertyDescription(
                "How long the plan allows for a job's containers to start. If a job takes longer, and would"
                        + " then delay a job of higher priority or a reservation, its time limit is cut, down to its"
                        + " timeMin. If that is not enough, it gives up its nodes. Default: 5s.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String startAllowance;
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Preemption {
        public enum By {
            @JsonProperty("Nothing")
            NOTHING,
            @JsonProperty("PartitionTier")
            PARTITION_TIER,
            @JsonProperty("Qos")
            QOS
        }

        @JsonPropertyDescription(
                "Nothing turns preemption off. With PartitionTier, jobs preempt those in partitions of a"
                        + " lower priorityTier. With Qos, they preempt the QOS in the preempt list of their own."
                        + " Default: Nothing.")
        public @Nullable By by;

        @JsonPropertyDescription(
                "What happens to a preempted job whose Partition or Qos sets no preemptMode. Default: Requeue.")
        public @Nullable PreemptMode mode;

        @JsonPropertyDescription("How long a job runs before it can be preempted. Default: 0s.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String exemptTime;
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class FailingNodes {
        @JsonPropertyDescription(
                "How many nodes may be drained for failing jobs at one time: a number, or a percentage,"
                        + " which is rounded up. Failures of a single owner's jobs can drain only half as many. 0"
                        + " turns this draining off. Default: 10%.")
        @ValidationRule(value = PolicySyntax.NODES, message = PolicySyntax.NODES_HINT)
        public @Nullable IntOrString maxDrained;

        @JsonPropertyDescription("How many jobs must fail in a row on a node, while similar jobs work on other nodes."
                + " More failures are needed if some of the similar jobs fail too. Default: 3.")
        @ValidationRule(value = "self >= 1 && self <= 30", message = "must be from 1 to 30, such as 3")
        public @Nullable Integer failures;

        @JsonPropertyDescription(
                "A job's failure counts against its node only if it comes within this time of the start. Default: 1m.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String failsWithin;

        @JsonPropertyDescription(
                "How long a drained node stays out before it is tried again. The time doubles, up to six"
                        + " times, whenever the node is drained again within an hour of its return. Default: 5m.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String retryAfter;
    }
}
