package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.harness.PodTemplate.asking;
import static dev.fairlead.e2e.harness.PodTemplate.withoutGpus;

import dev.fairlead.e2e.harness.Manifest;
import dev.fairlead.e2e.harness.PodTemplate;
import java.nio.file.Path;
import java.util.List;

/** Writes a {@link Work} as pods of Kubernetes' own kinds, whose containers keep the same record as a BatchJob's. */
final class WorkloadManifests {
    /** A pod may take over a rank or never get its peers, so none waits for the others. */
    private static final String RECORD = """
        read now _ </proc/uptime; exec >>$RECORDS/$POD-$now
        note() { read now _ </proc/uptime; echo $1 $now; }
        trap 'note stopped; exit 143' TERM
        echo "$ALLOCATION"; echo ${JOB_COMPLETION_INDEX:-$MEMBER}; echo $(ls /dev/nvidia[0-9] 2>/dev/null); note start
        for _ in $(seq $SECONDS_OF_WORK); do
          sleep 1 & wait; note beat; [ ! -e $RECORDS/$WORKLOAD.finish ] || break
        done; note done""";

    /** As with maxRestarts, the faults must not use it up. */
    private static final String MANY_RETRIES = "backoffLimit: 50";

    private final Work work;
    private final Path records;

    private WorkloadManifests(Work work, Path records) {
        this.work = work;
        this.records = records;
    }

    static List<Manifest> of(Work work, Path records) {
        return new WorkloadManifests(work, records).write();
    }

    private List<Manifest> write() {
        String name = work.name();
        PodTemplate asked =
                work.spec().has("gres") ? asking(work.spec().at("/gres/0").asText()) : withoutGpus();
        PodTemplate first = recording(asked, 0);
        return switch (work.kind()) {
            case POD -> List.of(Manifest.pod(name, first));
            case POD_GROUP ->
                Manifest.podGroup(
                        name,
                        work.nodes(),
                        List.of(recording(withoutGpus(), 0), recording(asked, 1), recording(asked, 2)));
            case JOB -> List.of(Manifest.job(name, MANY_RETRIES, first));
            case INDEXED_JOB ->
                List.of(Manifest.job(name, Manifest.indexed(work.nodes()) + ", " + MANY_RETRIES, first));
            case DEPLOYMENT -> List.of(Manifest.deployment(name, 1, first));
        };
    }

    private PodTemplate recording(PodTemplate asked, int member) {
        String node = work.field("nodeList");
        return asked.annotated("partition", work.field("partition"))
                .annotated("account", work.field("account"))
                .annotated("time", work.field("timeLimit"))
                .running(RECORD)
                .withSpec("terminationGracePeriodSeconds: %d, volumes: [{name: records, hostPath: {path: %s}}]"
                        .formatted(Work.GRACE, records))
                .withSpec(node.isEmpty() ? "" : "nodeSelector: {kubernetes.io/hostname: " + node + "}")
                .withContainer("""
                        resources: {requests: {cpu: 1, memory: %s}}
                        volumeMounts: [{name: records, mountPath: /records}]
                        env:
                          - {name: RECORDS, value: /records}
                          - {name: WORKLOAD, value: %s}
                          - {name: MEMBER, value: '%d'}
                          - {name: SECONDS_OF_WORK, value: '%s'}
                          - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
                          - {name: ALLOCATION, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['fairlead.dev/allocation']"}}}
                        """.formatted(
                                work.spec().path("memory").asText("1Gi"),
                                work.name(),
                                member,
                                work.spec().at("/env/SECONDS_OF_WORK").asText()));
    }
}
