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
    @JsonPropertyDescription("What each factor adds to a job's priority when it is at its highest.")
    public @Nullable Priority priority;

    @JsonPropertyDescription("How past usage is forgotten.")
    public @Nullable Usage usage;

    @JsonPropertyDescription("How jobs may pass those ahead of them.")
    public @Nullable Backfill backfill;

    @JsonPropertyDescription("Who may push whom off the nodes.")
    public @Nullable Preemption preemption;

    @JsonPropertyDescription("The levels of the network. Default: none, so all nodes are equally close.")
    public @Nullable TopologySpec topology;

    @JsonPropertyDescription("When a node on which jobs fail at once, or are refused, is drained.")
    public @Nullable FailingNodes failingNodes;

    @JsonPropertyDescription("Cancel a job once its dependency can no longer be met, unless its own field of this name"
            + " says false (kill_invalid_depend). Default: it waits.")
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

        @JsonPropertyDescription("The weight of the job's part of all nodes and CPUs. Default: 0.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long jobSize;

        @JsonPropertyDescription("The weight of the Partition's priorityFactor. Default: 1000.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long partition;

        @JsonPropertyDescription("The weight of the Qos's priority. Default: 10000.")
        @ValidationRule(value = PolicySyntax.WEIGHT, message = PolicySyntax.WEIGHT_HINT)
        public @Nullable Long qos;

        @JsonPropertyDescription(
                "Weights of the job's part of its partition's resources, such as cpu=1000,gres/gpu=8000.")
        @Size(max = 256)
        @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
        public @Nullable String tres;

        @JsonPropertyDescription("The wait at which the age factor is at its highest. Default: 7d.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String maxAge;

        @JsonPropertyDescription("Small jobs get the high size factor.")
        public @Nullable Boolean favorSmall;

        @JsonPropertyDescription(
                "With false, the association, partition, QOS and TRES factors count as they are, not as fractions"
                        + " (NO_NORMAL_ALL). Default: true.")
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

        @JsonPropertyDescription("The time in which usage fades by half; with 0s it does not. Default: 7d.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String halfLife;

        @JsonPropertyDescription("When all usage is cleared: at midnight UTC, and Weekly on Sunday. Default: Never.")
        public @Nullable Reset resetPeriod;

        @JsonPropertyDescription(
                "A job costs the greatest of its weighted resources, plus its licences, in place of their sum"
                        + " (MAX_TRES).")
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

        @JsonPropertyDescription(
                "What a waiting job reserves: FineGrained, the cores, memory and cards that it needs; WholeNodes, as"
                        + " in Slurm; or Strict, with which no job passes it. Default: FineGrained.")
        public @Nullable Mode mode;

        @JsonPropertyDescription("How long one plan of the whole queue may take. Default: 30s.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String planningBudget;

        @JsonPropertyDescription(
                "How long plans allow for a job's containers to start. A job that is later than that, and would run into"
                        + " a job ahead or a reservation, is shortened to its timeMin or gives way. Default: 5s.")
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
                "Nothing; PartitionTier, by which jobs preempt those of a lower tier; or Qos, by each Qos's preempt"
                        + " list. Default: Nothing.")
        public @Nullable By by;

        @JsonPropertyDescription(
                "What is done to a preempted job whose Partition or Qos does not say. Default: Requeue.")
        public @Nullable PreemptMode mode;

        @JsonPropertyDescription("How long a job runs before it can be preempted. Default: 0s.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String exemptTime;
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class FailingNodes {
        @JsonPropertyDescription(
                "How many nodes may be drained for failing jobs at one time: a number, or a percentage, which is rounded"
                        + " up. The jobs of one owner alone can drain half as many. With 0, none is. Default: 10%.")
        @ValidationRule(value = PolicySyntax.NODES, message = PolicySyntax.NODES_HINT)
        public @Nullable IntOrString maxDrained;

        @JsonPropertyDescription(
                "How many jobs must fail in a row on a node, while similar jobs work on others. It takes more if some of"
                        + " those fail too. Default: 3.")
        @ValidationRule(value = "self >= 1 && self <= 30", message = "must be from 1 to 30, such as 3")
        public @Nullable Integer failures;

        @JsonPropertyDescription("A job that fails within this time of its start has failed at once. Default: 1m.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String failsWithin;

        @JsonPropertyDescription(
                "When a drained node is tried again. The time doubles, up to six times, whenever the node is drained"
                        + " within an hour of its return. Default: 5m.")
        @Size(max = 32)
        @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
        public @Nullable String retryAfter;
    }
}
