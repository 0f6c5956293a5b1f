package dev.fairlead.translation;

import dev.fairlead.api.BatchJobSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.Optional;

/** The directory that a job's TMPDIR names, and the room that {@code spec.tmp} asks for in it. */
public final class ScratchSpace {
    public static final String VOLUME = "fairlead-tmp";

    /** Not /tmp, where an image may have files and a site may mount what a job must not clear. */
    public static final String PATH = "/fairlead/tmp";

    private static final String RESOURCE = "ephemeral-storage";

    private ScratchSpace() {}

    /** Empty if the job names none. */
    public static Optional<Quantity> size(BatchJobSpec job) {
        return Fields.mib("tmp", job.tmp).map(mib -> new Quantity(mib + "Mi"));
    }

    /**
     * Adds the size to what the template asks for. It sets no limit where there is none, since the pod's logs and the
     * agent's files would count against that too.
     */
    static void request(Container container, BatchJobSpec job) {
        size(job).ifPresent(size -> {
            ResourceRequirements own =
                    Objects.requireNonNullElseGet(container.getResources(), ResourceRequirements::new);
            BigDecimal request = PodResources.requests(own).getOrDefault(RESOURCE, BigDecimal.ZERO);
            BigDecimal limit = PodResources.numbers(own.getLimits()).get(RESOURCE);
            var resources = own.edit().addToRequests(RESOURCE, sum(request, size));
            if (limit != null) {
                resources.addToLimits(RESOURCE, sum(limit, size));
            }
            container.setResources(resources.build());
        });
    }

    private static Quantity sum(BigDecimal bytes, Quantity more) {
        return new Quantity(
                bytes.add(more.getNumericalAmount()).divide(BigDecimal.valueOf(1 << 20), 0, RoundingMode.CEILING)
                        + "Mi");
    }
}
