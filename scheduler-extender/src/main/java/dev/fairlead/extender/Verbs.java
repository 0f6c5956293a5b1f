package dev.fairlead.extender;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.UpperCamelCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Pod;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.logging.Log;
import io.smallrye.common.annotation.NonBlocking;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two calls that kube-scheduler makes. Its structs have no JSON tags, so their keys are capitalised. */
@Path("/")
public final class Verbs {
    @JsonNaming(UpperCamelCaseStrategy.class)
    public record FilterRequest(@Nullable Pod pod, @Nullable List<String> nodeNames) {}

    @JsonNaming(UpperCamelCaseStrategy.class)
    public record FilterAnswer(List<String> nodeNames, Map<String, String> failedAndUnresolvableNodes) {}

    @JsonNaming(UpperCamelCaseStrategy.class)
    public record BindRequest(
            @Nullable String podUID, @Nullable String node) {}

    /** An empty error is success. */
    @JsonNaming(UpperCamelCaseStrategy.class)
    public record BindAnswer(String error) {}

    private final Binder binder;
    private final MeterRegistry metrics;

    Verbs(Binder binder, MeterRegistry metrics) {
        this.binder = binder;
        this.metrics = metrics;
    }

    /**
     * Whatever may pass by itself is left to {@link #bind}: a pod that is filtered out may sit for minutes until
     * some event wakes it, whereas one whose binding fails is tried again after a short back-off.
     */
    @POST
    @Path("filter")
    @NonBlocking
    public FilterAnswer filter(@Nullable FilterRequest request) {
        if (request == null
                || request.pod() == null
                || request.pod().getMetadata() == null
                || request.nodeNames() == null) {
            throw malformed("filter needs Pod and NodeNames; set nodeCacheCapable in the scheduler's configuration");
        }
        Optional<String> chosen = PodAllocation.of(request.pod()).map(PodAllocation::node);
        String why = chosen.map(node -> "Fairlead placed the pod on " + node).orElse(Placements.NO_ALLOCATION);
        Map<String, String> failed = new HashMap<>();
        request.nodeNames().forEach(node -> failed.put(node, why));
        chosen.ifPresent(failed::remove);
        return new FilterAnswer(
                chosen.filter(request.nodeNames()::contains).stream().toList(), failed);
    }

    @POST
    @Path("bind")
    @RunOnVirtualThread
    public BindAnswer bind(@Nullable BindRequest request) throws InterruptedException {
        if (request == null || request.podUID() == null || request.node() == null) {
            throw malformed("bind needs PodUID and Node");
        }
        Optional<String> refusal = binder.bind(request.podUID(), request.node());
        refusal.ifPresent(why -> Log.infof("Pod %s is not bound to %s: %s", request.podUID(), request.node(), why));
        metrics.counter("fairlead.extender.bindings", "result", refusal.isEmpty() ? "bound" : "refused")
                .increment();
        return new BindAnswer(refusal.orElse(""));
    }

    private static BadRequestException malformed(String message) {
        return new BadRequestException(Response.status(Response.Status.BAD_REQUEST)
                .entity(new BindAnswer(message))
                .build());
    }
}
