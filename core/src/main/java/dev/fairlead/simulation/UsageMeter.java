package dev.fairlead.simulation;

import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.Tres;
import dev.fairlead.usage.Ledger;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** Charges the running jobs of one payer in one partition together, so that a reading costs the same however many run. */
final class UsageMeter {
    private record Line(Payer payer, String partition) {}

    private record Load(Tres held, int jobs, Instant since) {}

    private final Policy policy;
    private final Ledger ledger = new Ledger(Usage.NONE);
    private final Map<Line, Load> loads = new LinkedHashMap<>();

    UsageMeter(Policy policy) {
        this.policy = policy;
    }

    /** Adds a job that starts, or with {@code jobs} -1 takes off one that ends. */
    void change(Payer payer, String partition, Tres billed, int jobs, Instant now) {
        Line line = new Line(payer, partition);
        Load load = charged(line, loads.getOrDefault(line, new Load(Tres.NONE, 0, now)), now);
        if (load.jobs + jobs == 0) {
            loads.remove(line);
        } else {
            loads.put(line, new Load(load.held.plus(billed.times(jobs)), load.jobs + jobs, now));
        }
    }

    Usage read(Instant now) {
        loads.replaceAll((line, load) -> charged(line, load, now));
        return ledger.usage(policy, now);
    }

    private Load charged(Line line, Load load, Instant now) {
        ledger.charge(policy, line.payer, line.partition, load.held, load.since, now);
        return new Load(load.held, load.jobs, now);
    }
}
