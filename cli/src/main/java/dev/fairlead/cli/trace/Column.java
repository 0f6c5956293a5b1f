package dev.fairlead.cli.trace;

import java.util.List;
import java.util.Locale;

/** What a column of a trace can hold, with the headers that mean it, best first. sacct's are among them. */
public enum Column {
    ID("id", "jobid", "jobidraw"),
    SUBMIT("submit", "submittime", "submitted"),
    START("start", "starttime"),
    END("end", "endtime"),
    RUNTIME("runtime", "elapsedraw", "elapsed", "duration"),
    LIMIT("limit", "timelimit", "timelimitraw", "walltime"),
    USER("user"),
    ACCOUNT("account"),
    PARTITION("partition"),
    QOS("qos"),
    NODES("nodes", "nnodes", "numnodes"),
    CPUS("cpus", "ncpus", "numcpus", "reqcpus", "alloccpus"),
    GPUS("gpus", "numgpus"),
    MEMORY("memory", "mem"),
    TRES("tres", "alloctres", "reqtres"),
    TOPOLOGY("topology", "topologyrequired"),
    SWITCHES("switches", "reqswitch"),
    SEGMENT("segment", "segmentsize"),
    OPTIONS("options");

    private final String headers;

    Column(String... headers) {
        this.headers = String.join(" ", headers);
    }

    List<String> headers() {
        return List.of(headers.split(" ", -1));
    }

    boolean isNumeric() {
        return switch (this) {
            case SUBMIT, START, END, RUNTIME, LIMIT, NODES, CPUS, GPUS, MEMORY -> true;
            case ID, USER, ACCOUNT, PARTITION, QOS, TRES, TOPOLOGY, SWITCHES, SEGMENT, OPTIONS -> false;
        };
    }

    /** Case, spaces and punctuation do not count in a header. */
    static String plain(String header) {
        return header.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
