package dev.fairlead.policy;

import dev.fairlead.request.NodeRange;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A queue over a set of nodes, which other partitions may share.
 *
 * @param defaultTime null for {@code maxTime}
 * @param qos a QOS whose limits bind every job here, ahead of the job's own
 * @param priorityTier jobs of a higher tier go first, whatever their priority
 * @param preemptMode what is done to its jobs when they are preempted; null for the policy's way
 * @param graceTime how long its jobs may go on once they are preempted
 * @param exclusiveUser each of its jobs shares its nodes only with jobs of the same owner
 */
public record Partition(
        String name,
        NodeSet nodes,
        State state,
        boolean isDefault,
        @Nullable TimeLimit defaultTime,
        TimeLimit maxTime,
        NodeRange nodeBounds,
        ResourceRules resources,
        Access accounts,
        Access allowedQos,
        @Nullable String qos,
        int priorityTier,
        int priorityFactor,
        Billing billing,
        Placement placement,
        Preemption.@Nullable Mode preemptMode,
        Duration graceTime,
        boolean exclusiveUser) {
    public enum State {
        UP,
        /** Jobs may queue, but none starts. */
        DOWN,
        /** Jobs that are in the queue still start; no new ones join. */
        DRAIN,
        /** None joins and none starts. */
        INACTIVE
    }

    /** How to choose among nodes of equal weight. */
    public enum Placement {
        PACK,
        SPREAD
    }

    public Partition(
            String name,
            NodeSet nodes,
            State state,
            boolean isDefault,
            @Nullable TimeLimit defaultTime,
            TimeLimit maxTime,
            NodeRange nodeBounds,
            ResourceRules resources,
            Access accounts,
            Access allowedQos,
            @Nullable String qos,
            int priorityTier,
            int priorityFactor,
            Billing billing,
            Placement placement,
            Preemption.@Nullable Mode preemptMode,
            Duration graceTime) {
        this(
                name,
                nodes,
                state,
                isDefault,
                defaultTime,
                maxTime,
                nodeBounds,
                resources,
                accounts,
                allowedQos,
                qos,
                priorityTier,
                priorityFactor,
                billing,
                placement,
                preemptMode,
                graceTime,
                false);
    }

    public Builder toBuilder() {
        return named(name)
                .nodes(nodes)
                .state(state)
                .isDefault(isDefault)
                .defaultTime(defaultTime)
                .maxTime(maxTime)
                .nodeBounds(nodeBounds)
                .resources(resources)
                .accounts(accounts)
                .allowedQos(allowedQos)
                .qos(qos)
                .priorityTier(priorityTier)
                .priorityFactor(priorityFactor)
                .billing(billing)
                .placement(placement)
                .preemptMode(preemptMode)
                .graceTime(graceTime)
                .exclusiveUser(exclusiveUser);
    }

    public static Builder named(String name) {
        return new Builder(name);
    }

    /** Starts from a partition of all nodes that is up and bounds nothing. */
    public static final class Builder {
        private final String name;
        private NodeSet nodes = NodeSet.ALL;
        private State state = State.UP;
        private boolean isDefault;
        private @Nullable TimeLimit defaultTime;
        private TimeLimit maxTime = TimeLimit.UNLIMITED;
        private NodeRange nodeBounds = NodeRange.ANY;
        private ResourceRules resources = ResourceRules.DEFAULT;
        private Access accounts = Access.OPEN;
        private Access allowedQos = Access.OPEN;
        private @Nullable String qos;
        private int priorityTier = 1;
        private int priorityFactor = 1;
        private Billing billing = Billing.DEFAULT;
        private Placement placement = Placement.PACK;
        private Preemption.@Nullable Mode preemptMode;
        private Duration graceTime = Duration.ZERO;
        private boolean exclusiveUser;

        private Builder(String name) {
            this.name = name;
        }

        public Builder nodes(NodeSet nodes) {
            this.nodes = nodes;
            return this;
        }

        public Builder state(State state) {
            this.state = state;
            return this;
        }

        public Builder isDefault(boolean isDefault) {
            this.isDefault = isDefault;
            return this;
        }

        public Builder defaultTime(@Nullable TimeLimit defaultTime) {
            this.defaultTime = defaultTime;
            return this;
        }

        public Builder maxTime(TimeLimit maxTime) {
            this.maxTime = maxTime;
            return this;
        }

        public Builder nodeBounds(NodeRange nodeBounds) {
            this.nodeBounds = nodeBounds;
            return this;
        }

        public Builder resources(ResourceRules resources) {
            this.resources = resources;
            return this;
        }

        public Builder accounts(Access accounts) {
            this.accounts = accounts;
            return this;
        }

        public Builder allowedQos(Access allowedQos) {
            this.allowedQos = allowedQos;
            return this;
        }

        public Builder qos(@Nullable String qos) {
            this.qos = qos;
            return this;
        }

        public Builder priorityTier(int priorityTier) {
            this.priorityTier = priorityTier;
            return this;
        }

        public Builder priorityFactor(int priorityFactor) {
            this.priorityFactor = priorityFactor;
            return this;
        }

        public Builder billing(Billing billing) {
            this.billing = billing;
            return this;
        }

        public Builder placement(Placement placement) {
            this.placement = placement;
            return this;
        }

        public Builder preemptMode(Preemption.@Nullable Mode preemptMode) {
            this.preemptMode = preemptMode;
            return this;
        }

        public Builder graceTime(Duration graceTime) {
            this.graceTime = graceTime;
            return this;
        }

        public Builder exclusiveUser(boolean exclusiveUser) {
            this.exclusiveUser = exclusiveUser;
            return this;
        }

        public Partition build() {
            return new Partition(
                    name,
                    nodes,
                    state,
                    isDefault,
                    defaultTime,
                    maxTime,
                    nodeBounds,
                    resources,
                    accounts,
                    allowedQos,
                    qos,
                    priorityTier,
                    priorityFactor,
                    billing,
                    placement,
                    preemptMode,
                    graceTime,
                    exclusiveUser);
        }
    }
}
