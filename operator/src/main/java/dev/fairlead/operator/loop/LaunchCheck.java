package dev.fairlead.operator.loop;

import dev.fairlead.operator.usage.Run;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether Kubernetes would accept the pods of one start. The scheduling thread asks, and another answers. */
public final class LaunchCheck {
    public sealed interface Verdict {}

    /** With {@code needsFreedQuota}, the pods fit the namespace's quota only once the victims have ended. */
    public record Accepted(List<Pod> pods, boolean needsFreedQuota) implements Verdict {}

    /** The cause is a sentence. */
    public record Refused(String cause) implements Verdict {}

    private final Job job;
    private final long number;
    private final Attempt attempt;
    private final List<Run> victims;
    private List<LaunchCheck> ahead;
    private volatile @Nullable Verdict verdict;

    LaunchCheck(Job job, long number, Attempt attempt, List<Run> victims, List<LaunchCheck> ahead) {
        this.job = job;
        this.number = number;
        this.attempt = attempt;
        this.victims = victims;
        this.ahead = ahead;
    }

    public Job job() {
        return job;
    }

    /** The job's, which its status may not have yet. */
    public long number() {
        return number;
    }

    public Attempt attempt() {
        return attempt;
    }

    /** Those in the job's own namespace, whose quota it may count on. */
    public List<Run> victims() {
        return victims;
    }

    /** The checks of the namespace's other preemptors, which have the first claim to its quota. For the thread that answers. */
    public List<LaunchCheck> ahead() {
        return ahead;
    }

    /** Null until it has been answered. */
    public @Nullable Verdict verdict() {
        return verdict;
    }

    void answer(Verdict answer) {
        // Otherwise each check would keep all that came before it.
        ahead = List.of();
        verdict = answer;
    }
}
