package dev.fairlead.policy;

import dev.fairlead.cluster.PodSet;
import dev.fairlead.request.JobWideRequest;
import dev.fairlead.request.Request;
import dev.fairlead.request.SbatchOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as it is submitted. What is null or empty takes its default.
 *
 * @param queued it has been admitted before, so a draining partition still takes it
 * @param podSets empty for a job whose pods are all as {@code request} says; {@link PodSet} tells how to make them
 */
public record Submission(
        @Nullable String user,
        String namespace,
        @Nullable String account,
        @Nullable String qos,
        List<String> partitions,
        Request request,
        boolean queued,
        List<PodSet> podSets,
        JobWideRequest jobWide) {
    public Submission {
        partitions = List.copyOf(partitions);
        podSets = List.copyOf(podSets);
    }

    public Submission(
            @Nullable String user,
            String namespace,
            @Nullable String account,
            @Nullable String qos,
            List<String> partitions,
            Request request,
            boolean queued) {
        this(user, namespace, account, qos, partitions, request, queued, List.of());
    }

    public Submission(
            @Nullable String user,
            String namespace,
            @Nullable String account,
            @Nullable String qos,
            List<String> partitions,
            Request request,
            boolean queued,
            List<PodSet> podSets) {
        this(user, namespace, account, qos, partitions, request, queued, podSets, JobWideRequest.NONE);
    }

    public Submission withPodSets(List<? extends PodSet> sets) {
        return new Submission(user, namespace, account, qos, partitions, request, queued, List.copyOf(sets), jobWide);
    }

    public static Submission of(@Nullable String user, String namespace, SbatchOptions options) {
        return new Submission(
                user,
                namespace,
                options.get("account").orElse(null),
                options.get("qos").orElse(null),
                options.partitions(),
                options.request(),
                false,
                List.of(),
                options.jobWide());
    }

    public Member owner() {
        return user == null ? Member.namespace(namespace) : Member.user(user);
    }
}
