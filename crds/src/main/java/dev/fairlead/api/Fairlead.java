package dev.fairlead.api;

/** The names that Fairlead's components and its users agree on. */
public final class Fairlead {
    public static final String GROUP = "fairlead.dev";
    public static final String VERSION = "v1alpha1";

    /** The {@code schedulerName} of every job's pods. */
    public static final String SCHEDULER_NAME = "fairlead";

    /** A node with this label set to {@code true} runs jobs. */
    public static final String NODE_LABEL = GROUP + "/managed";

    /** A pod's label that holds its job's number, for {@code kubectl logs -l}. Do not trust it: users can change it. */
    public static final String JOB_ID_LABEL = GROUP + "/job-id";

    /** A pod's label that holds its job's name, where that fits a label. */
    public static final String JOB_NAME_LABEL = GROUP + "/job";

    /** A pod's label that holds its index in an array. */
    public static final String TASK_LABEL = GROUP + "/task";

    /**
     * A pod's annotation that names its job's container, since admission may put a sidecar first. Only the operator may
     * write it. In a pod without it, the first container is the job's.
     */
    public static final String CONTAINER_ANNOTATION = GROUP + "/container";

    /** The device plugin's resource that shows a health check all of a node's cards, and takes none of them. */
    public static final String HEALTH_CHECK_RESOURCE = GROUP + "/health-check";

    /** The key of the Secret that {@link BatchJobSpec#environmentSecret} names. */
    public static final String ENVIRONMENT_KEY = "environment";

    /** The type of that Secret, which is the only type that the role fairlead-user may create. */
    public static final String ENVIRONMENT_TYPE = GROUP + "/environment";

    /**
     * A BatchJob's annotation that asks for cancel, hold, uhold, adminhold, release, urelease, requeue or
     * {@code signal SIGNAL [batch|full]}, each followed by {@code [TASKS] [#ANYTHING]}; or for {@code access POD}; or
     * for {@code update} or {@code extend}, with {@code [TASKS] FIELD=VALUE...}. Each new value is carried out once.
     */
    public static final String REQUEST_ANNOTATION = GROUP + "/request";

    private Fairlead() {}
}
