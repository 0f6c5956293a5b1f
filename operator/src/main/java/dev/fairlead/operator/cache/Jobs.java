package dev.fairlead.operator.cache;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.translation.job.Job;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jboss.logging.Logger;

/** The cluster's BatchJobs, each version of which is read once, as a {@link Job}. */
public final class Jobs extends WriteThroughStore<BatchJob> {
    private static final Logger LOG = Logger.getLogger(Jobs.class);

    /** Hears of each change in order, and must be quick. */
    public interface JobListener {
        void changed(Job job, boolean removed);
    }

    private final Set<String> uids = ConcurrentHashMap.newKeySet();
    private final Map<String, Job> readable = new ConcurrentHashMap<>();
    private final List<JobListener> listeners = new CopyOnWriteArrayList<>();

    Jobs() {
        listen((before, after) -> {
            if (after != null) {
                stored(after);
            } else if (before != null) {
                removed(before.getMetadata().getUid());
            }
        });
    }

    public void listenToJobs(JobListener listener) {
        listeners.add(listener);
    }

    public boolean has(String uid) {
        return uids.contains(uid);
    }

    /** The lock ensures that the listeners have heard of the job that has the name. */
    public synchronized boolean hasName(String namespace, String name) {
        return find(namespace, name) != null;
    }

    /** The latest version of each job that could be read. */
    public Collection<Job> readable() {
        return readable.values();
    }

    /**
     * Throws if the resource cannot be read. The lock ensures that the listeners have heard of a version before anyone
     * acts on it.
     */
    public synchronized Job read(BatchJob resource) {
        Job known = readable.get(resource.getMetadata().getUid());
        return known != null && known.version() == version(resource) ? known : Job.of(resource);
    }

    /**
     * A script is needed twice: to check the job's size before it has defaults, and to make its pods. The answer to the
     * write that starts an attempt brings it back.
     */
    @Override
    protected void trim(BatchJob job) {
        super.trim(job);
        BatchJobStatus status = job.getStatus();
        if (job.getSpec().script != null
                && status.partition != null
                && status.attempts.stream()
                        .noneMatch(attempt -> attempt.startTime == null && attempt.outcome == null)) {
            job.getSpec().script = "";
        }
    }

    /** A job that cannot be read stays as it last could be, and so keeps what it holds. */
    private void stored(BatchJob resource) {
        uids.add(resource.getMetadata().getUid());
        Job job;
        try {
            job = Job.of(resource);
        } catch (RuntimeException e) {
            LOG.errorf(e, "BatchJob %s cannot be read", getKey(resource));
            return;
        }
        readable.put(job.uid(), job);
        listeners.forEach(listener -> listener.changed(job, false));
    }

    private void removed(String uid) {
        uids.remove(uid);
        Job last = readable.remove(uid);
        if (last != null) {
            listeners.forEach(listener -> listener.changed(last, true));
        }
    }
}
