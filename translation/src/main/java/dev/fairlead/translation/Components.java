package dev.fairlead.translation;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.JobComponent;
import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Route;
import dev.fairlead.policy.Submission;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Request;
import dev.fairlead.request.RequestOption;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.request.Tres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads the components of a heterogeneous job. Each is a pod set that is named by its place: 0, 1 and so on. */
public final class Components {
    private static final Set<RequestOption> OF_THE_WHOLE_JOB = Set.of(RequestOption.TIME_LIMIT, RequestOption.TIME_MIN);

    private Components() {}

    /** What each component asks for, in the fields of a spec. An ordinary job counts as one component. */
    public static List<BatchJobSpec> specs(BatchJobSpec spec) {
        return spec.components.isEmpty()
                ? List.of(spec)
                : spec.components.stream().map(JobComponent::asSpec).toList();
    }

    /**
     * What each component asks for, as a request.
     *
     * @throws InvalidRequestException with the field at fault
     */
    public static List<Request> requests(BatchJob job) {
        List<JobComponent> components = job.getSpec().components;
        return components.isEmpty()
                ? List.of(JobReader.request(job))
                : IntStream.range(0, components.size())
                        .mapToObj(place -> request(components.get(place), "components[" + place + "]"))
                        .toList();
    }

    /** What all components take at the least, without the defaults of a partition. */
    public static Tres least(BatchJob job) {
        if (!job.getSpec().components.isEmpty()) {
            requireOnlyComponents(job.getSpec());
        }
        return requests(job).stream()
                .map(request -> request.resolve(ResourceRules.DEFAULT).least().total())
                .reduce(Tres::plus)
                .orElseThrow();
    }

    /** The fewest tasks that all components have together, without the defaults of a partition. */
    public static int tasks(BatchJob job) {
        long tasks = requests(job).stream()
                .map(request -> request.resolve(ResourceRules.DEFAULT))
                .mapToLong(demand -> Math.max(demand.tasks(), (long) demand.tasksPerNode() * demand.minNodes()))
                .sum();
        return Math.clamp(tasks, 0, Integer.MAX_VALUE);
    }

    /** The component that one of the job's shares is of; 0 if the job is not heterogeneous. */
    public static int of(NodeShare share, BatchJobSpec spec) {
        return spec.components.isEmpty() ? 0 : Integer.parseInt(requireNonNull(share.podSet()));
    }

    /** With the job's components, if it has any. */
    static Submission addedTo(Submission submission, BatchJob job) {
        if (job.getSpec().components.isEmpty()) {
            return submission;
        }
        requireOnlyComponents(job.getSpec());
        List<Request> requests = requests(job);
        return submission.withPodSets(IntStream.range(0, requests.size())
                .mapToObj(place -> new PodSet.Component(Integer.toString(place), requests.get(place)))
                .toList());
    }

    /** Each has a filter of its own, since only those that ask for cards tolerate the taint of GPU nodes. */
    static JobReading accepted(BatchJob job, Rulebook rules, Submission submission, Admitted admitted) {
        List<Request> requests = requests(job);
        List<Route> routes = new ArrayList<>();
        long grace = 0;
        for (Route route : admitted.routes()) {
            String partition = route.partition().name();
            Route filtered = route;
            for (int place = 0; place < requests.size(); place++) {
                PodNeeds pod = rules.podNeeds(partition, job.getSpec(), GpuTaint.admits(requests.get(place)));
                JobReader.requireBoundedGrace(
                        pod.graceSeconds(), partition, rules, "spec.template.spec.terminationGracePeriodSeconds");
                grace = Math.max(grace, pod.graceSeconds());
                filtered = filtered.withFilter(place, pod.placement()).withOverhead(place, pod.overhead());
            }
            routes.add(filtered);
        }
        return JobReader.accepted(
                job,
                submission,
                new Admitted(admitted.payer(), routes),
                NodeFilter.ANY,
                Resources.ONE_POD,
                Duration.ofSeconds(Math.min(grace, Integer.MAX_VALUE)));
    }

    /** The API server refuses most of these too, but a file has not been through it. */
    private static void requireOnlyComponents(BatchJobSpec spec) {
        if (spec.components.size() < 2 || spec.components.size() > JobComponent.MOST) {
            throw new InvalidRequestException("a heterogeneous job has from 2 to " + JobComponent.MOST + " components")
                    .at("spec.components");
        } else if (spec.array != null) {
            throw new InvalidRequestException("a heterogeneous job cannot be an array; make a job for each index")
                    .at("spec.array");
        }
        for (RequestOption option : SubmissionReader.options(spec, null).keySet()) {
            if (!OF_THE_WHOLE_JOB.contains(option)) {
                throw new InvalidRequestException("a job with components says this within each of them")
                        .at("spec." + option.field());
            }
        }
    }

    private static Request request(JobComponent component, String field) {
        // Read here first, so that a fault is named by the component's field.
        Fields.mib(field + ".memoryPerCpu", component.memoryPerCpu);
        Fields.mib(field + ".memoryPerGpu", component.memoryPerGpu);
        if (!Fields.text(component.memory).equals(Optional.of("all"))) {
            Fields.mib(field + ".memory", component.memory);
        }
        Request request = RequestOption.read(
                SubmissionReader.options(component.asSpec(), null), option -> "spec." + field + "." + option.field());
        try {
            request.resolve(ResourceRules.DEFAULT);
        } catch (InvalidRequestException contradiction) {
            throw contradiction.at("spec." + field);
        }
        return request;
    }
}
