package dev.fairlead.operator.pod;

import dev.fairlead.api.LaunchRefusal;
import dev.fairlead.translation.job.Job;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/** Tells whether a check that passes shows that the cause of a job's last failed start has gone. */
final class EarlierRefusals {
    /** The words of kube-scheduler and the kubelet for the faults that a check sees. */
    private static final Pattern FORESEEABLE = Pattern.compile(
            "(secret|configmap|persistentvolumeclaim) \"[^\"]*\" (not found|is being deleted)"
                    + "|couldn't find key \\S+ in ConfigMap|non-existent config key"
                    + "|unbound immediate PersistentVolumeClaims|PersistentVolume's node affinity|volume node affinity conflict");

    /** The kubelet's words for a pod that it evicts for going over a storage limit of its own. */
    private static final Pattern OWN_FAULT = Pattern.compile("exceeds the (total )?limit|exceeded its local ephemeral");

    /** So many failed starts in a row are no accident, whatever their causes. */
    private static final int MOST_INTERRUPTIONS = 2;

    private static final int MOST_REMEMBERED = 10_000;

    /** By job's uid, the count of its refusals when a check last passed. To forget one costs one more set of victims. */
    private final SequencedMap<String, Integer> passedAt = new LinkedHashMap<>();

    /** Empty if nothing suggests that its next start would fail too. */
    synchronized Optional<LaunchRefusal> of(Job job) {
        LaunchRefusal last = job.resource().getStatus().refusal;
        if (last == null) {
            passedAt.remove(job.uid());
        }
        return Optional.ofNullable(last).filter(refusal -> !isMereInterruption(refusal));
    }

    /** One that comes again after a check has passed has a cause that the checks miss, whatever its words. */
    synchronized boolean isForeseeable(Job job, LaunchRefusal refusal) {
        return (refusal.cause == LaunchRefusal.Cause.ADMISSION
                        || FORESEEABLE.matcher(refusal.message).find())
                && refusal.count <= passedAt.getOrDefault(job.uid(), refusal.count);
    }

    synchronized void notePassedAfter(Job job, LaunchRefusal refusal) {
        passedAt.putLast(job.uid(), refusal.count);
        if (passedAt.size() > MOST_REMEMBERED) {
            passedAt.pollFirstEntry();
        }
    }

    private static boolean isMereInterruption(LaunchRefusal refusal) {
        return refusal.count <= MOST_INTERRUPTIONS
                && refusal.cause == LaunchRefusal.Cause.INTERRUPTION
                && !OWN_FAULT.matcher(refusal.message).find();
    }
}
