package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElseGet;

import dev.fairlead.api.SchedulingPolicySpec;
import dev.fairlead.cluster.Topology;
import dev.fairlead.policy.Backfill;
import dev.fairlead.policy.Decay;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.Tres;
import java.time.Duration;

/** A SchedulingPolicy's spec as the scheduler's settings. */
final class SettingsReader {
    /** The settings that are not in core's policy. Core gets the start allowance with each job instead. */
    record OperatorSettings(Duration startAllowance, FailingNodePolicy failingNodes, boolean killsOnInvalidDependency) {
        static final OperatorSettings DEFAULT =
                new OperatorSettings(Duration.ofSeconds(5), FailingNodePolicy.DEFAULT, false);
    }

    private SettingsReader() {}

    /** Sets all of them or, if one cannot be read, none. */
    static OperatorSettings readInto(Policy.Builder policy, SchedulingPolicySpec spec) {
        Weights weights = weights(requireNonNullElseGet(spec.priority, SchedulingPolicySpec.Priority::new));
        Decay decay = decay(requireNonNullElseGet(spec.usage, SchedulingPolicySpec.Usage::new));
        Backfill backfill = backfill(requireNonNullElseGet(spec.backfill, SchedulingPolicySpec.Backfill::new));
        Preemption preemption =
                preemption(requireNonNullElseGet(spec.preemption, SchedulingPolicySpec.Preemption::new));
        Duration startAllowance = Fields.span(
                        "backfill.startAllowance", spec.backfill == null ? null : spec.backfill.startAllowance)
                .orElse(OperatorSettings.DEFAULT.startAllowance());
        FailingNodePolicy failingNodes = FailingNodePolicy.read(
                requireNonNullElseGet(spec.failingNodes, SchedulingPolicySpec.FailingNodes::new));
        Topology topology = TopologyReader.read(spec.topology);
        policy.licenses(Fields.read("licenses", spec.licenses, Licenses::parse).orElse(Tres.NONE));
        policy.maxTres(spec.usage != null && Boolean.TRUE.equals(spec.usage.maxTres));
        policy.weights(weights)
                .decay(decay)
                .backfill(backfill)
                .preemption(preemption)
                .topology(topology);
        return new OperatorSettings(startAllowance, failingNodes, Boolean.TRUE.equals(spec.killOnInvalidDependency));
    }

    private static Weights weights(SchedulingPolicySpec.Priority spec) {
        Weights usual = Weights.DEFAULT;
        return new Weights(
                Fields.number("priority.age", spec.age).orElse(usual.age()),
                Fields.number("priority.association", spec.association).orElse(usual.association()),
                Fields.number("priority.fairShare", spec.fairShare).orElse(usual.fairShare()),
                Fields.number("priority.jobSize", spec.jobSize).orElse(usual.jobSize()),
                Fields.number("priority.partition", spec.partition).orElse(usual.partition()),
                Fields.number("priority.qos", spec.qos).orElse(usual.qos()),
                Fields.tres("priority.tres", spec.tres),
                Fields.span("priority.maxAge", spec.maxAge).orElse(usual.maxAge()),
                Boolean.TRUE.equals(spec.favorSmall),
                !Boolean.FALSE.equals(spec.normalize));
    }

    private static Decay decay(SchedulingPolicySpec.Usage spec) {
        return new Decay(
                Fields.span("usage.halfLife", spec.halfLife).orElse(Decay.DEFAULT.halfLife()),
                spec.resetPeriod == null ? Decay.Reset.NEVER : Decay.Reset.valueOf(spec.resetPeriod.name()));
    }

    private static Backfill backfill(SchedulingPolicySpec.Backfill spec) {
        Backfill.Mode mode = switch (spec.mode) {
            case null -> Backfill.DEFAULT.mode();
            case FINE_GRAINED -> Backfill.Mode.FINE_GRAINED;
            case WHOLE_NODES -> Backfill.Mode.WHOLE_NODES;
            case STRICT -> Backfill.Mode.OFF;
        };
        return new Backfill(
                mode,
                Fields.span("backfill.planningBudget", spec.planningBudget).orElse(Backfill.DEFAULT.budget()));
    }

    private static Preemption preemption(SchedulingPolicySpec.Preemption spec) {
        return new Preemption(
                spec.by == null ? Preemption.By.NOTHING : Preemption.By.valueOf(spec.by.name()),
                Fields.preemptMode(spec.mode).orElse(Preemption.NONE.mode()),
                Fields.span("preemption.exemptTime", spec.exemptTime).orElse(Duration.ZERO));
    }
}
