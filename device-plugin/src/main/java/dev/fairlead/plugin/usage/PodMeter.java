package dev.fairlead.plugin.usage;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.api.measured.StepUsage;
import dev.fairlead.plugin.cgroup.Cgroup;
import dev.fairlead.plugin.cgroup.Counters;
import dev.fairlead.plugin.cgroup.ProcessSample;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that is measured of one pod. The watch, the two samplers and the server call it from their own threads. */
final class PodMeter {
    private static final Logger log = LoggerFactory.getLogger(PodMeter.class);

    /** What follows the last sample can be lost, so a job that has just started is sampled at every tick. */
    private static final Duration YOUNG = Duration.ofSeconds(15);

    private static final Duration INTERVAL = Duration.ofMillis(900);

    private final NodeFiles files;
    private final Instant firstSeen;
    private final CgroupMeter cgroupMeter = new CgroupMeter();
    private final StepLogReader stepLog;
    private final PodSteps steps;
    private final Map<String, CardMeter> cards = new HashMap<>();

    // The watch writes these without the lock, so that it never waits for a file.
    private volatile MeasuredPod pod;
    private volatile Instant changed;
    private volatile boolean over;

    private @Nullable Cgroup cgroup;
    private Instant sampled = Instant.EPOCH;
    private boolean closed;

    PodMeter(MeasuredPod pod, NodeFiles files, Semaphore stepAllowance, Instant now) {
        this.pod = pod;
        this.files = files;
        firstSeen = now;
        changed = now;
        stepLog = new StepLogReader(files.pods(), pod.uid());
        steps = new PodSteps(stepAllowance);
        pod.allocation().cards().forEach(grant -> cards.put(grant.uuid(), new CardMeter(grant)));
    }

    MeasuredPod pod() {
        return pod;
    }

    void update(MeasuredPod latest, Instant now) {
        if (!latest.containerIds().equals(pod.containerIds()) || latest.running() != pod.running()) {
            changed = now;
        }
        pod = latest;
    }

    void markOver() {
        over = true;
    }

    boolean isOver() {
        return over;
    }

    synchronized boolean isDue(Instant now) {
        return over
                || Duration.between(changed, now).compareTo(YOUNG) < 0
                || Duration.between(sampled, now).abs().compareTo(INTERVAL) >= 0;
    }

    synchronized void sample(Instant now) {
        if (closed) {
            return;
        }
        sampled = now;
        MeasuredPod current = pod;
        if (current.hasAgent()) {
            stepLog.read(steps::accept);
        }
        if (cgroup == null) {
            cgroup = files.cgroups().find(current.uid(), now).orElse(null);
        }
        if (cgroup != null) {
            List<ProcessSample> processes = cgroupMeter.sample(current, cgroup, files.proc());
            steps.sample(processes, cgroupMeter.residentBytes(current));
        }
    }

    synchronized Optional<Cgroup> cgroup() {
        return Optional.ofNullable(cgroup);
    }

    /** The processes of all its containers, since any of them may be the one with the cards. */
    Set<Long> pids() {
        return cgroup().map(found -> Set.copyOf(found.pids())).orElse(Set.of());
    }

    synchronized void sampleCards(CardSource.Sample sample, Instant now) {
        MeasuredPod current = pod;
        List<CardGrant> grants = current.allocation().cards();
        long millis = 0;
        for (CardGrant grant : grants) {
            CardMeter card = cards.get(grant.uuid());
            if (card != null) {
                millis = card.sample(sample.ofPod(current, grant), sample.totalBytes(grant), now.toEpochMilli());
            }
        }
        List<StepMeter> running = steps.running();
        for (int index = 0; index < running.size(); index++) {
            Set<Long> pids = running.get(index).pids();
            boolean newest = index == running.size() - 1;
            CardShare sum = grants.stream()
                    .map(grant -> sample.ofStep(current, grant, pids, newest))
                    .reduce(CardShare::plus)
                    .orElse(CardShare.UNMEASURED);
            running.get(index).sampleCards(sum, millis);
        }
    }

    /** Takes the last sample, and lets go of the step log. */
    synchronized PodUsage close(Instant now) {
        if (!closed) {
            sample(now);
            closed = true;
            stepLog.close();
            int leftOut = steps.close();
            if (leftOut > 0) {
                log.warn("{} ran more steps than are kept, so {} of them have no figures", pod.name(), leftOut);
            }
        }
        return usage();
    }

    synchronized PodUsage usage() {
        MeasuredPod current = pod;
        Optional<Counters> counters = cgroupMeter.counters(current);
        List<StepUsage> rows = steps.usage();
        // The steps' own figures cover a job that was over between two samples, and a peak between two.
        Long stepMillis = null;
        Long peakBytes = cgroupMeter.peakBytes(current);
        for (StepUsage step : rows) {
            stepMillis = Measurements.sum(stepMillis, step.cpuMillis());
            peakBytes = Measurements.max(peakBytes, step.maxRssBytes());
        }
        Long cpuMillis = counters.map(counted -> counted.cpuMicros() / 1000).orElse(null);
        return new PodUsage(
                current.uid(),
                current.allocation().jobUid(),
                current.allocation().attempt(),
                current.allocation().rank(),
                firstSeen.toEpochMilli(),
                closed,
                Measurements.max(cpuMillis, stepMillis),
                counters.map(counted -> Math.min(counted.systemMicros(), counted.cpuMicros()) / 1000)
                        .orElse(null),
                closed ? null : cgroupMeter.residentBytes(current),
                peakBytes,
                Measurements.max(counters.map(Counters::oomKills).orElse(null), current.oomKilled() ? 1L : null),
                current.allocation().cards().stream()
                        .flatMap(grant -> Stream.ofNullable(cards.get(grant.uuid())))
                        .map(card -> card.usage(!closed && current.running()))
                        .toList(),
                rows);
    }
}
