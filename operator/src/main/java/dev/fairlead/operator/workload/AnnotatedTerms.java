package dev.fairlead.operator.workload;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.request.Constraint;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TimeLimit;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a job's partition, account, time limit and so on from the annotations of its pods. Any of them may have each. */
final class AnnotatedTerms {
    private static final String NAME = "[\\pL\\pN_][\\pL\\pN_.+@-]{0,252}";
    private static final int MOST_NICE = 2_147_483_645;
    private static final int LONGEST_TEXT = 1024;

    private final List<Pod> pods;

    AnnotatedTerms(List<Pod> pods) {
        this.pods = pods;
    }

    /** A spec with those fields and no other. Throws {@link NotQueuedException} if one is bad, or pods disagree. */
    static BatchJobSpec of(List<Pod> pods) {
        AnnotatedTerms terms = new AnnotatedTerms(pods);
        BatchJobSpec spec = new BatchJobSpec();
        spec.partition = terms.read(
                WorkloadAnnotations.PARTITION,
                text -> matching(text, NAME + "(," + NAME + ")*", "a name, or names joined by commas", "gpu,debug"));
        spec.account = terms.read(WorkloadAnnotations.ACCOUNT, AnnotatedTerms::name);
        spec.qos = terms.read(WorkloadAnnotations.QOS, AnnotatedTerms::name);
        spec.reservation = terms.read(WorkloadAnnotations.RESERVATION, AnnotatedTerms::name);
        spec.timeLimit = terms.read(WorkloadAnnotations.TIME, text -> limit(TimeLimit.parse(text)));
        spec.constraint = terms.read(WorkloadAnnotations.CONSTRAINT, text -> {
            var _ = Constraint.parse(text);
            return text;
        });
        spec.nice = terms.read(WorkloadAnnotations.NICE, AnnotatedTerms::nice);
        spec.jobName = terms.read(WorkloadAnnotations.JOB_NAME, text -> matching(text, "\\P{Cc}+", "a name", "train"));
        TopologyTerms.readInto(spec, pods);
        // These may differ from pod to pod.
        for (Pod pod : pods) {
            AnnotatedTerms own = new AnnotatedTerms(List.of(pod));
            var _ = own.read(WorkloadAnnotations.GPU_TYPE, text -> matching(text, "[\\w.+-]+", "a GPU type", "h100"));
            var _ = own.read(WorkloadAnnotations.POD_GROUP, AnnotatedTerms::name);
        }
        return spec;
    }

    /** A misspelt annotation would otherwise have the job charged to the wrong account, or run without its group. */
    static void refuseStrayAnnotations(WaitingPod pod) {
        pod.unknownAnnotation().ifPresent(name -> {
            throw NotQueuedException.annotation(
                    pod.name(),
                    name,
                    "Fairlead reads none of that name, only " + String.join(", ", WorkloadAnnotations.ALL));
        });
        if (pod.annotation(WorkloadAnnotations.POD_GROUP_SIZE).isPresent()
                && pod.annotation(WorkloadAnnotations.POD_GROUP).isEmpty()) {
            throw NotQueuedException.annotation(
                    pod.name(),
                    WorkloadAnnotations.POD_GROUP_SIZE,
                    "it needs " + WorkloadAnnotations.POD_GROUP + " beside it");
        }
    }

    static IntOrString limit(TimeLimit limit) {
        return new IntOrString(limit.toExactString());
    }

    /** What those of the pods that have the annotation agree on. */
    <T> @Nullable T read(String annotation, Function<String, T> parser) {
        Pod first = null;
        T agreed = null;
        for (Pod pod : pods) {
            String text = pod.getMetadata().getAnnotations().get(annotation);
            if (text == null) {
                continue;
            }
            if (text.length() > LONGEST_TEXT) {
                throw fault(pod, annotation, "it is longer than " + LONGEST_TEXT + " characters");
            }
            T value;
            try {
                value = parser.apply(text);
            } catch (InvalidRequestException invalid) {
                throw fault(pod, annotation, String.valueOf(invalid.getMessage()));
            }
            if (first == null) {
                first = pod;
                agreed = value;
            } else if (!value.equals(agreed)) {
                throw fault(
                        pod,
                        annotation,
                        "it differs from that of pod " + first.getMetadata().getName() + ", which is of the same job");
            }
        }
        return agreed;
    }

    static NotQueuedException fault(Pod pod, String annotation, String fault) {
        return NotQueuedException.annotation(pod.getMetadata().getName(), annotation, fault);
    }

    private static String name(String text) {
        return matching(text, NAME, "a name of letters, digits and _.+@-", "vision_lab");
    }

    private static int nice(String text) {
        if (!text.matches("\\d{1,10}") || Long.parseLong(text) > MOST_NICE) {
            throw InvalidRequestException.notA("a number from 0 to " + MOST_NICE, text, "100");
        }
        return Integer.parseInt(text);
    }

    static String matching(String text, String pattern, String what, String example) {
        if (!text.matches(pattern)) {
            throw InvalidRequestException.notA(what, text, example);
        }
        return text;
    }
}
