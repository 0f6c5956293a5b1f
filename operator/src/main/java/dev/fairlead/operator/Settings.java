package dev.fairlead.operator;

import dev.fairlead.operator.mail.MailSettings;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the chart sets, as FAIRLEAD_* variables. Scheduling policy is in custom resources instead. */
@ConfigMapping(prefix = "fairlead")
public interface Settings {
    /** The operator's own, where its lease and ConfigMaps are. */
    String namespace();

    String agentImage();

    @WithDefault("IfNotPresent")
    String agentPullPolicy();

    /** Secrets in each job's namespace, for the pods that use the agent's image. */
    Optional<List<String>> agentPullSecrets();

    /** How long a node may fail to be ready before its jobs are taken from it. */
    @WithDefault("120s")
    Duration nodeLostAfter();

    /** How long a job's containers may take to start, image pulls included. */
    @WithDefault("600s")
    Duration startDeadline();

    /** A PostgreSQL database for job history. Without one it is embedded, in {@link #historyDirectory}. */
    Optional<String> historyUrl();

    @WithDefault("/var/lib/fairlead")
    Path historyDirectory();

    /** False if that directory ends with the pod. */
    @WithDefault("true")
    boolean historyDurable();

    @WithDefault("365d")
    Duration historyRetention();

    /** Whether there are other replicas, so that this one is of use while it waits for the lease. */
    @WithDefault("false")
    boolean standby();

    /** Whether the pods of other controllers are queued. */
    @WithDefault("true")
    boolean workloadsEnabled();

    /** Other values of {@code schedulerName} that Fairlead answers to. */
    Optional<List<String>> schedulerAliases();

    /** The image of the pods that ask an autoscaler for nodes. */
    @WithDefault("registry.k8s.io/pause:3.10")
    String pauseImage();

    MailSettings mail();
}
