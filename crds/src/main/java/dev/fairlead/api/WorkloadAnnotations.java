package dev.fairlead.api;

import java.util.List;
import java.util.stream.Stream;

/** What users write on the pods of their own workloads. Each of the first ten sets a field of the pods' BatchJob. */
public final class WorkloadAnnotations {
    public static final String PARTITION = Fairlead.GROUP + "/partition";
    public static final String ACCOUNT = Fairlead.GROUP + "/account";
    public static final String QOS = Fairlead.GROUP + "/qos";

    /** The time limit. The annotation {@code time-limit} is the operator's. */
    public static final String TIME = Fairlead.GROUP + "/time";

    public static final String RESERVATION = Fairlead.GROUP + "/reservation";
    public static final String CONSTRAINT = Fairlead.GROUP + "/constraint";
    public static final String NICE = Fairlead.GROUP + "/nice";
    public static final String JOB_NAME = Fairlead.GROUP + "/job-name";

    public static final String TOPOLOGY_REQUIRED = Fairlead.GROUP + "/topology-required";
    public static final String TOPOLOGY_PREFERRED = Fairlead.GROUP + "/topology-preferred";

    /** How many pods like this one lie together at the least, which may differ within a group. */
    public static final String SEGMENT = Fairlead.GROUP + "/segment";

    /** The type of this pod's cards, which may differ within a group. */
    public static final String GPU_TYPE = Fairlead.GROUP + "/gpu-type";

    /** Pods of a namespace that have the same value start together, once there are {@link #POD_GROUP_SIZE} of them. */
    public static final String POD_GROUP = Fairlead.GROUP + "/pod-group";

    public static final String POD_GROUP_SIZE = Fairlead.GROUP + "/pod-group-size";

    /** Those that hold for a whole group. */
    public static final List<String> OF_GROUP = List.of(
            PARTITION,
            ACCOUNT,
            QOS,
            TIME,
            RESERVATION,
            CONSTRAINT,
            NICE,
            JOB_NAME,
            TOPOLOGY_REQUIRED,
            TOPOLOGY_PREFERRED,
            POD_GROUP,
            POD_GROUP_SIZE);

    public static final List<String> ALL =
            Stream.concat(OF_GROUP.stream(), Stream.of(GPU_TYPE, SEGMENT)).toList();

    private WorkloadAnnotations() {}
}
