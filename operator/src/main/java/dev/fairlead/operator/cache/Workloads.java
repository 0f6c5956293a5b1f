package dev.fairlead.operator.cache;

import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The waiting pods and the stand-ins, by group. Any thread may ask, and no answer needs the API server. */
public final class Workloads {
    /** Each pod is here twice, if it has a group: under that, and under the key that it would have alone. */
    private final Index<GroupKey, WaitingPod> pods = new Index<>();

    private final Index<GroupKey, Job> standIns = new Index<>();
    private final Map<String, GroupKey> groupOfJob = new ConcurrentHashMap<>();
    private final List<Consumer<GroupKey>> groupListeners = new CopyOnWriteArrayList<>();
    private final List<Consumer<Job>> memberListeners = new CopyOnWriteArrayList<>();

    Workloads(Jobs jobs) {
        jobs.listenToJobs(this::jobChanged);
    }

    /** The listener is given each group whose waiting pods have changed, or their stand-in, and must be quick. */
    public void listenToGroups(Consumer<GroupKey> listener) {
        groupListeners.add(listener);
    }

    /** The listener is given each stand-in whose {@link #membersOf members} may have changed, and must be quick. */
    public void listenToMembers(Consumer<Job> listener) {
        memberListeners.add(listener);
    }

    /** The job must be a stand-in. One that has ended has no members: a pod that still waits is a new job. */
    public Members membersOf(Job job) {
        WorkloadSpec workload = job.workload().orElseThrow();
        GroupKey key = new GroupKey(job.namespace(), workload.group());
        boolean stands =
                standInOf(key).filter(live -> live.uid().equals(job.uid())).isPresent();
        return new Members(workload, stands ? podsOf(key) : List.of());
    }

    /** Empty unless the pod waits. */
    public Optional<WaitingPod> find(Pod pod) {
        return pods.get(GroupKey.alone(pod)).stream().findFirst();
    }

    /** The group's waiting pods, but for those that have come to stand alone. */
    public List<WaitingPod> podsOf(GroupKey key) {
        return pods.get(key).stream().filter(pod -> keyOf(pod).equals(key)).toList();
    }

    /** The key under which the pod is queued: its group's, unless it has a stand-in to itself. */
    public GroupKey keyOf(WaitingPod pod) {
        GroupKey alone = GroupKey.alone(pod.pod());
        return standInOf(alone).isPresent() ? alone : pod.group();
    }

    /** The group's stand-in that has not ended. Should there ever be two, the one that runs or else the older has it. */
    public Optional<Job> standInOf(GroupKey key) {
        return standIns.get(key).stream()
                .filter(job -> job.end().isEmpty())
                .min(Comparator.comparing((Job job) -> !job.isActive())
                        .thenComparing(Job::submitted)
                        .thenComparing(Job::name));
    }

    /** Those that have ended too. */
    public Collection<Job> standInsOf(GroupKey key) {
        return standIns.get(key);
    }

    /** Under the lock of the pods' store. */
    void podChanged(@Nullable WaitingPod before, @Nullable WaitingPod after) {
        List<GroupKey> current = keysOf(after).toList();
        if (after != null) {
            current.forEach(key -> pods.set(key, after.uid(), after));
        }
        if (before != null) {
            keysOf(before).filter(key -> !current.contains(key)).forEach(key -> pods.set(key, before.uid(), null));
        }
        Stream.concat(keysOf(before), current.stream()).distinct().forEach(this::membersChanged);
    }

    private void jobChanged(Job job, boolean removed) {
        job.workload().ifPresent(workload -> {
            GroupKey key = new GroupKey(job.namespace(), workload.group());
            GroupKey before = removed ? groupOfJob.remove(job.uid()) : groupOfJob.put(job.uid(), key);
            if (before != null && !before.equals(key)) {
                standIns.set(before, job.uid(), null);
            }
            standIns.set(key, job.uid(), removed ? null : job);
            if (!pods.get(key).isEmpty()) {
                groupChanged(key);
            }
            if (before == null || removed || job.end().isPresent()) {
                // A pod that comes to stand alone, or ceases to, leaves or joins its group.
                pods.get(key).stream()
                        .map(WaitingPod::group)
                        .filter(group -> !group.equals(key))
                        .forEach(this::membersChanged);
            }
        });
    }

    private void groupChanged(GroupKey key) {
        groupListeners.forEach(listener -> listener.accept(key));
    }

    private void membersChanged(GroupKey key) {
        groupChanged(key);
        standInOf(key).ifPresent(job -> memberListeners.forEach(listener -> listener.accept(job)));
    }

    private static Stream<GroupKey> keysOf(@Nullable WaitingPod pod) {
        return pod == null
                ? Stream.empty()
                : Stream.of(pod.group(), GroupKey.alone(pod.pod())).distinct();
    }
}
