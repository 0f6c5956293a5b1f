package dev.fairlead.api.live;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** Where the live API is, and what it serves. Every route is a GET, and is gzipped for a client that accepts that. */
public final class LiveApi {
    /** This ClusterRole's {@link #NAMESPACE_ANNOTATION} names the namespace of the Service and the Secret. */
    public static final String LOCATOR_PATH = "/apis/rbac.authorization.k8s.io/v1/clusterroles/fairlead-observer";

    public static final String NAMESPACE_ANNOTATION = "fairlead.dev/namespace";

    public static final String SERVICE = "fairlead-live";
    public static final String SECRET = "fairlead-live";
    public static final String SECRET_KEY = "token";

    /** Carries the token, since the API server keeps {@code Authorization} to itself. */
    public static final String TOKEN_HEADER = "X-Fairlead-Token";

    /** A {@link JobList} of the jobs that the cluster holds, for a {@link JobQuery}. */
    public static final String JOBS = "/v1/jobs";

    /** A {@link JobList} of those and of the jobs in history, for a {@link JobQuery}. */
    public static final String HISTORY = "/v1/history";

    /** A {@link HistoryState}. */
    public static final String HISTORY_STATE = "/v1/history/state";

    /** A {@link StateDamage}. */
    public static final String STATE_DAMAGE = "/v1/state/damage";

    /** Job numbers, usage and ended jobs, in the form that {@code fairlead restore} hands back. */
    public static final String BACKUP_STATE = "/v1/backup/state";

    /** A {@link HistoryPage}: the first, or with the query that the one before it gives. */
    public static final String BACKUP_HISTORY = "/v1/backup/history";

    /** A {@link UsageReport}, for a {@link JobQuery}'s users, accounts, partitions, QOS, since and until. */
    public static final String USAGE = "/v1/usage";

    /** A {@link Utilization}, for a {@link JobQuery}. Its filters choose among the jobs, and not among the nodes. */
    public static final String UTILIZATION = "/v1/utilization";

    /** A {@link Diagnostics}. */
    public static final String DIAGNOSTICS = "/v1/diagnostics";

    /** A {@link ClusterView}. */
    public static final String CLUSTER = "/v1/cluster";

    /** An {@link Occupancy}. */
    public static final String OCCUPANCY = "/v1/occupancy";

    /** A {@link ShareTree}. */
    public static final String SHARES = "/v1/shares";

    /** A {@link PriorityList}, for a {@link JobQuery}. */
    public static final String PRIORITIES = "/v1/priorities";

    /** An {@link Explanation} of the one job that a {@link JobQuery} names. */
    public static final String WHY = "/v1/why";

    /** A {@link PersonRow}, for the parameter {@code user}. */
    public static final String PERSON = "/v1/person";

    /** A {@link Trial}; see {@link #trial}. */
    public static final String TRIAL = "/v1/trial";

    /** The same with a forecast, which takes a pass over the whole queue. */
    public static final String FORECAST = "/v1/forecast";

    private LiveApi() {}

    /**
     * {@link #TRIAL} or {@link #FORECAST} for a BatchJob, in JSON and with its namespace. URLs are logged, so leave out
     * its environment and put any word in place of its script or command.
     */
    public static String trial(String route, String manifest) {
        return route + "?manifest=" + URLEncoder.encode(manifest, StandardCharsets.UTF_8);
    }

    /** The API server's path for the Secret that holds the token. */
    public static String secretPath(String namespace) {
        return "/api/v1/namespaces/" + namespace + "/secrets/" + SECRET;
    }

    /** The API server's path for a route, which may have a query. */
    public static String proxyPath(String namespace, String route) {
        return "/api/v1/namespaces/" + namespace + "/services/" + SERVICE + "/proxy" + route;
    }
}
