package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** The soak's jobs: what they ask for, and how their containers keep their own record. */
record Work(String name, String spec, int tasks, int nodes, String flaw) {
    /** Its clock is the kernel's, which every node shares. The ranks of a gang wait for each other, as real ones do. */
    private static final String RECORD = """
        read now _ </proc/uptime; exec >>$RECORDS/$POD-$now
        note() { read now _ </proc/uptime; echo $1 $now; }
        trap 'note stopped; exit 143' TERM
        echo "$ALLOCATION"; echo $SLURM_ARRAY_TASK_ID; echo $(ls /dev/nvidia[0-9] 2>/dev/null); note start
        while [ $(ls $RECORDS/${POD%-*}-[0-9]-* | wc -l) -lt $SLURM_JOB_NUM_NODES ]; do sleep 0.3 & wait; note alone; done
        for _ in $(seq $SECONDS_OF_WORK); do sleep 1 & wait; note beat; done; note done""";

    private static final String SCRIPT = ", output: /dev/null";

    private static final List<String> REQUESTS = List.of(
            "gres: [gpu:1]",
            "gres: [gpu:a100:1]",
            "gres: [gpu:h100:3]",
            "gres: [shard:1]",
            "gres: [shard:2]",
            "gres: [shard:a100:3]",
            "gres: [shard:h100:5]",
            "gres: [mps:20]",
            "gres: [mps:a100:50]",
            "gres: [mps:h100:30]",
            "tasks: 2",
            "cpusPerTask: 3");

    static String partition(Path records) {
        return """
            image: 'busybox:1'
            sharedVolumes: [{mountPath: %s, hostPath: %s}]
            template: {spec: {terminationGracePeriodSeconds: 5, containers: [{name: job, env: [
              {name: RECORDS, value: %s},
              {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}},
              {name: ALLOCATION, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['fairlead.dev/allocation']"}}}]}]}}
            """.formatted(records, records, records);
    }

    /** A flawed job can never run, and must say so with its flaw's name. */
    static Work next(int number, Random random) {
        String name = "job" + number;
        String request = REQUESTS.get(random.nextInt(REQUESTS.size()));
        // Some last through a whole outage of the operator.
        int seconds = random.nextInt(25) == 0 ? 25 : 1 + random.nextInt(4);
        String common =
                "partition: soak, timeLimit: 3m, maxRestarts: 50, env: {SECONDS_OF_WORK: '%d'}, account: soak-%d, "
                        .formatted(seconds, random.nextInt(3));
        return switch (random.nextInt(50)) {
            case 0 -> new Work(name, common + "gres: [gpu:unheard-of:1]", 1, 1, "unheard-of");
            case 1, 2 -> new Work(name, common + request + ", array: 0-2%2", 3, 1, "");
            case 3, 4, 5 -> new Work(name, common + "nodes: 2, gres: [gpu:1]", 1, 2, "");
            case 6 -> new Work(name, common + request + SCRIPT, 1, 1, "");
            default -> new Work(name, common + request, 1, 1, "");
        };
    }

    boolean isScript() {
        return spec.endsWith(SCRIPT);
    }

    JsonNode manifest() {
        ObjectNode fields = Yaml.mapping(spec);
        if (isScript()) {
            fields.put("script", "#!/bin/sh\n" + RECORD);
        } else {
            fields.putArray("command").add("sh").add("-c").add(RECORD);
        }
        return Job.manifest(name, fields.toString());
    }
}
