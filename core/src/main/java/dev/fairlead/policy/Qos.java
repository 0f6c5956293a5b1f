package dev.fairlead.policy;

import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A quality of service.
 *
 * @param usageFactor multiplies what its jobs are charged
 * @param noDecay its own usage neither fades nor is reset, which makes its budget a lasting one
 * @param preempts the QOS whose jobs its jobs may preempt
 * @param preemptMode what is done to its jobs when they are preempted; null for the policy's way
 * @param exemptTime how long its jobs run before they can be preempted; null for the policy's
 * @param limitFactor multiplies the limits on resources that members and accounts set for its jobs
 * @param usageThreshold see {@link QosFlag#ENFORCE_USAGE_THRESHOLD}
 */
public record Qos(
        String name,
        int priority,
        double usageFactor,
        boolean noDecay,
        Limits limits,
        Set<String> preempts,
        Preemption.@Nullable Mode preemptMode,
        Duration graceTime,
        @Nullable Duration exemptTime,
        Set<QosFlag> flags,
        double limitFactor,
        double usageThreshold) {
    /** The QOS of a job that has no other. It exists whether or not anyone defines it. */
    public static final Qos NORMAL = named("normal").build();

    public Qos {
        preempts = Set.copyOf(preempts);
        flags = Set.copyOf(flags);
    }

    public Qos(
            String name,
            int priority,
            double usageFactor,
            boolean noDecay,
            Limits limits,
            Set<String> preempts,
            Preemption.@Nullable Mode preemptMode,
            Duration graceTime,
            @Nullable Duration exemptTime) {
        this(
                name,
                priority,
                usageFactor,
                noDecay,
                limits,
                preempts,
                preemptMode,
                graceTime,
                exemptTime,
                Set.of(),
                1,
                0);
    }

    public boolean has(QosFlag flag) {
        return flags.contains(flag);
    }

    public static Builder named(String name) {
        return new Builder(name);
    }

    /** Starts from a QOS that changes nothing. */
    public static final class Builder {
        private final String name;
        private int priority;
        private double usageFactor = 1;
        private boolean noDecay;
        private Limits limits = Limits.NONE;
        private Set<String> preempts = Set.of();
        private Preemption.@Nullable Mode preemptMode;
        private Duration graceTime = Duration.ZERO;
        private @Nullable Duration exemptTime;
        private Set<QosFlag> flags = Set.of();
        private double limitFactor = 1;
        private double usageThreshold;

        private Builder(String name) {
            this.name = name;
        }

        public Builder priority(int priority) {
            this.priority = priority;
            return this;
        }

        public Builder usageFactor(double usageFactor) {
            this.usageFactor = usageFactor;
            return this;
        }

        public Builder noDecay(boolean noDecay) {
            this.noDecay = noDecay;
            return this;
        }

        public Builder limits(Limits limits) {
            this.limits = limits;
            return this;
        }

        public Builder preempts(Set<String> preempts) {
            this.preempts = preempts;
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

        public Builder exemptTime(@Nullable Duration exemptTime) {
            this.exemptTime = exemptTime;
            return this;
        }

        public Builder flags(Set<QosFlag> flags) {
            this.flags = flags;
            return this;
        }

        public Builder limitFactor(double limitFactor) {
            this.limitFactor = limitFactor;
            return this;
        }

        public Builder usageThreshold(double usageThreshold) {
            this.usageThreshold = usageThreshold;
            return this;
        }

        public Qos build() {
            return new Qos(
                    name,
                    priority,
                    usageFactor,
                    noDecay,
                    limits,
                    preempts,
                    preemptMode,
                    graceTime,
                    exemptTime,
                    flags,
                    limitFactor,
                    usageThreshold);
        }
    }
}
