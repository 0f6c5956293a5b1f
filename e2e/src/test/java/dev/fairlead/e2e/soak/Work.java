package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/**
 * A job of the soak: what it asks for, and how its containers keep their own record. One {@linkplain #as of another kind}
 * is a workload, or a job that stands for it, and its nodes count its pods.
 *
 * @param flaw if it has one it can never run, and must say so with this word
 */
record Work(String name, JsonNode spec, int tasks, int nodes, String flaw) {
    /** Seconds of work that no time limit leaves room for. */
    static final int ENDLESS = 600;

    /** Seconds between TERM and KILL. */
    static final int GRACE = 5;

    /** The field by which a job is known to be a script. */
    static final String SCRIPT = ", output: /dev/null";

    /** Its clock is the kernel's, which every node shares. The ranks of a gang wait for each other, as real ones do. */
    private static final String RECORD = """
        read now _ </proc/uptime; exec >>$RECORDS/$POD-$now
        note() { read now _ </proc/uptime; echo $1 $now; }
        trap 'note stopped; exit 143' TERM
        echo "$ALLOCATION"; echo $SLURM_ARRAY_TASK_ID; echo $(ls /dev/nvidia[0-9] 2>/dev/null); note start
        while [ $(ls $RECORDS/${POD%-*}-[0-9]-* | wc -l) -lt $SLURM_JOB_NUM_NODES ]; do sleep 0.3 & wait; note alone; done
        for _ in $(seq $SECONDS_OF_WORK); do
          sleep 1 & wait; note beat; [ ! -e $RECORDS/$SLURM_JOB_NAME.finish ] || break
        done; note done""";

    /** srun gives its tasks the script's variables, so each reads from a volume which pod it is in. */
    private static final String STEP = """
        #!/bin/sh
        echo $POD >>$RECORDS/scripts
        exec srun sh -c 'POD=$(cat /self/name); ALLOCATION=$(cat /self/allocation); eval "$0"' "$1"
        """;

    private static final String SELF = """
        template: {spec: {containers: [{name: job, volumeMounts: [{name: self, mountPath: /self}]}],
          volumes: [{name: self, downwardAPI: {items: [
            {path: name, fieldRef: {fieldPath: metadata.name}},
            {path: allocation, fieldRef: {fieldPath: "metadata.annotations['fairlead.dev/allocation']"}}]}}]}}
        """;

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

    Work(String name, String spec, int tasks, int nodes, String flaw) {
        this(name, Yaml.mapping(spec), tasks, nodes, flaw);
    }

    /** One that works for so many seconds, with these fields over the usual ones. An array counts from 0. */
    static Work of(String name, int seconds, String fields) {
        ObjectNode spec = Yaml.mapping(
                "partition: soak, account: soak-0, timeLimit: 180s, env: {SECONDS_OF_WORK: '%d'}".formatted(seconds));
        spec.setAll(Yaml.mapping(fields));
        if (!spec.has("noRequeue")) {
            spec.put("maxRestarts", 50);
        }
        int lastTask = Integer.parseInt(spec.path("array").asText("0-0").split("[-%]", -1)[1]);
        return new Work(name, spec, lastTask + 1, spec.path("nodes").asInt(1), "");
    }

    /** The next of the stream of ordinary jobs. */
    static Work next(int number, Random random) {
        String name = "job" + number;
        String account = "account: soak-" + random.nextInt(3) + ", ";
        String single = account + REQUESTS.get(random.nextInt(REQUESTS.size()));
        String gang = account + "nodes: 2, gres: [gpu:1]";
        String once = ", noRequeue: true";
        // Some last through a whole outage of the operator.
        int seconds = random.nextInt(25) == 0 ? 25 : 1 + random.nextInt(4);
        return switch (random.nextInt(50)) {
            case 0 -> of(name, seconds, account + "gres: [gpu:unheard-of:1]").withFlaw("unheard-of");
            case 1, 2 -> of(name, seconds, single + ", array: 0-2%2");
            case 3, 4 -> of(name, seconds, gang);
            case 5 -> of(name, seconds, gang + once + slowToStart(8));
            case 6 -> of(name, seconds, single + SCRIPT);
            case 7, 8, 9 -> of(name, seconds, single + once + slowToStart(8));
            case 10, 11, 12, 13, 14 -> of(name, seconds, single + once);
            case 15, 16 -> of(name, seconds, single).as(WorkloadKind.POD);
            case 17 -> of(name, seconds, single).as(WorkloadKind.POD_GROUP);
            case 18, 19 -> of(name, seconds, single).as(WorkloadKind.JOB);
            case 20, 21 -> of(name, seconds, single).as(WorkloadKind.INDEXED_JOB);
            default -> of(name, seconds, single);
        };
    }

    /** The field for an init container that takes so long, in the first pod of the first attempt. */
    static String slowToStart(int seconds) {
        return ", template: {spec: {initContainers: [{name: slow, image: 'busybox:1',"
                + " command: [sh, -c, 'case $POD in *-1-0) exec sleep $0;; esac', '" + seconds + "'],"
                + " env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}]}}";
    }

    static String partition(Path records) {
        return """
            image: 'busybox:1'
            sharedVolumes: [{mountPath: %s, hostPath: %s}]
            template: {spec: {terminationGracePeriodSeconds: %d, containers: [{name: job, env: [
              {name: RECORDS, value: %s},
              {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}},
              {name: ALLOCATION, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['fairlead.dev/allocation']"}}}]}]}}
            """.formatted(records, records, GRACE, records);
    }

    Work withFlaw(String word) {
        return new Work(name, spec, tasks, nodes, word);
    }

    /** The same work, done by pods that are not a BatchJob's. */
    Work as(WorkloadKind kind) {
        ObjectNode fields = spec.deepCopy();
        fields.putObject("workload").put("kind", kind.name()).put("name", name);
        return new Work(name, fields, tasks, kind.pods, flaw);
    }

    /** The job of this name that the operator has made for a workload. */
    Work standIn(String job) {
        return new Work(job, spec, tasks, nodes, flaw);
    }

    boolean isWorkload() {
        return spec.has("workload");
    }

    /** The name of the workload that it is or stands for; empty for an ordinary BatchJob. */
    String workload() {
        return spec.at("/workload/name").asText();
    }

    /** It must be a workload. */
    WorkloadKind kind() {
        return WorkloadKind.valueOf(spec.at("/workload/kind").asText());
    }

    /** The soak's names have no hyphen, and controllers put one before what they add. */
    static String stemOf(String name) {
        return name.split("-", 2)[0];
    }

    /** Empty if it is unset. */
    String field(String field) {
        return spec.path(field).asText();
    }

    boolean isScript() {
        return spec.has("output");
    }

    boolean isMultiNodeScript() {
        return isScript() && nodes > 1;
    }

    boolean isEndless() {
        return spec.at("/env/SECONDS_OF_WORK").asInt() == ENDLESS;
    }

    boolean needsNode1() {
        return nodes > 1 || spec.path("gres").toString().contains("h100");
    }

    /** In seconds, and infinite if it names none. */
    double timeLimit() {
        return seconds("timeLimit", Double.POSITIVE_INFINITY);
    }

    /** The least limit that it accepts. */
    double timeMin() {
        return seconds("timeMin", timeLimit());
    }

    int initSeconds() {
        return spec.at("/template/spec/initContainers/0/command/3").asInt();
    }

    JsonNode manifest() {
        ObjectNode fields = spec.deepCopy();
        if (isMultiNodeScript()) {
            fields.put("script", STEP).putArray("scriptArguments").add(RECORD);
            fields.setAll(Yaml.mapping(SELF));
        } else if (isScript()) {
            fields.put("script", "#!/bin/sh\n" + RECORD);
        } else {
            fields.putArray("command").add("sh").add("-c").add(RECORD);
        }
        return Job.manifest(name, fields.toString());
    }

    private double seconds(String field, double otherwise) {
        return spec.has(field) ? Double.parseDouble(field(field).replace("s", "")) : otherwise;
    }
}
