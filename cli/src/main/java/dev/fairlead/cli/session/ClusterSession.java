package dev.fairlead.cli.session;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PersonRow;
import dev.fairlead.api.live.Trial;
import dev.fairlead.array.JobArray;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.translation.People;
import dev.fairlead.translation.Rulebook;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One cluster, real or described, as one user sees it. Nothing is read or opened before it is needed. */
public final class ClusterSession {
    private final Shell shell;
    private final List<Path> from;
    private final Supplier<Kube> connect;
    private @Nullable Kube kube;
    private @Nullable LiveClient live;
    private @Nullable DescribedCluster described;
    private @Nullable String caller;

    public ClusterSession(
            Shell shell,
            List<Path> from,
            @Nullable String kubeconfig,
            @Nullable String context,
            @Nullable String namespace) {
        this.shell = shell;
        this.from = from.stream()
                .map(path -> shell.directory().equals(Path.of("").toAbsolutePath())
                        ? path
                        : shell.directory().resolve(path))
                .toList();
        this.connect = () -> Kube.connect(
                shell,
                orVariable(kubeconfig, shell, "kubeconfig"),
                orVariable(context, shell, "context"),
                orVariable(namespace, shell, "namespace"));
    }

    /** For the commands that take sbatch's options, and so lack {@link ClusterOptions}. */
    public static ClusterSession of(Shell shell, SbatchOptions options) {
        return new ClusterSession(
                shell,
                options.all("from").stream().map(TextFile::path).toList(),
                options.get("kubeconfig").orElse(null),
                options.get("context").orElse(null),
                options.get("namespace").orElse(null));
    }

    /**
     * The variable in which salloc hands --kubeconfig, --context or --namespace on to the commands that it runs. Like
     * all that begin with SLURM, it is exported to no job.
     */
    public static String variableFor(String option) {
        return "SLURM_FAIRLEAD_" + option.toUpperCase(Locale.ROOT);
    }

    private static @Nullable String orVariable(@Nullable String given, Shell shell, String option) {
        return given != null ? given : shell.variable(variableFor(option)).orElse(null);
    }

    Shell shell() {
        return shell;
    }

    public boolean isDescribed() {
        return !from.isEmpty();
    }

    public synchronized Kube kube() {
        if (isDescribed()) {
            throw new BadInputException("--from describes an idle cluster, and this needs a real one");
        }
        kube = kube == null ? connect.get() : kube;
        return kube;
    }

    public synchronized LiveClient live() {
        live = live == null ? new LiveClient(kube(), LiveTimeout.of(shell)) : live;
        return live;
    }

    /** After one timeout, calls to the live API fail at once. A command that polls calls this before it asks again. */
    public synchronized void forgetLiveTimeout() {
        if (live != null) {
            live.forgetTimeout();
        }
    }

    /** The answer of a route of the live API, which may have a query. */
    public <T> T ask(String route, Class<T> type) {
        return isDescribed() ? type.cast(described().answer(route)) : live().get(route, type);
    }

    /** What would become of the job. The route is {@link LiveApi#TRIAL} or {@link LiveApi#FORECAST}. */
    public Trial tryOut(String route, JsonNode manifest) {
        ObjectNode bare = manifest.deepCopy();
        ObjectNode spec = bare.withObjectProperty("spec").put("script", "-");
        spec.remove(List.of("scriptArguments", "environmentSha256", "dependency", "comment"));
        if (spec.has("array")) {
            // Only their number matters, and a list of them may be too long for a URL.
            int tasks = JobArray.parse(spec.path("array").asText()).tasks().size();
            spec.put("array", "0-" + (tasks - 1));
        }
        if (isDescribed()) {
            described().admit(spec);
        }
        return ask(LiveApi.trial(route, Json.text(bare)), Trial.class);
    }

    /** From {@link LiveApi#JOBS} or {@link LiveApi#HISTORY}; or, with a warning, from the statuses that the user may read. */
    public JobList jobs(String route, JobQuery query) {
        JobList list = jobsWithoutWarning(route, query);
        list.warnings().forEach(shell::warn);
        return list;
    }

    /** The same, but the warnings are left to the caller. */
    public JobList jobsWithoutWarning(String route, JobQuery query) {
        try {
            return ask(query.on(isDescribed() ? LiveApi.JOBS : route), JobList.class);
        } catch (LiveClient.Unavailable away) {
            return StatusRows.of(
                    kube(), query, route.equals(LiveApi.HISTORY), shell.clock().instant(), away.getMessage());
        } catch (KubeException refused) {
            // An older operator refuses the flags that it does not know.
            JobQuery older = query.without(JobQuery.Flag.STEPS).without(JobQuery.Flag.ANY_CASE);
            if (refused.code() != HTTP_BAD_REQUEST || older.equals(query)) {
                throw refused;
            }
            return jobsWithoutWarning(route, older);
        }
    }

    /** The name by which the API server knows whoever sends these requests. */
    public synchronized String caller() {
        if (caller == null) {
            JsonNode review =
                    Json.object().put("apiVersion", "authentication.k8s.io/v1").put("kind", "SelfSubjectReview");
            caller = kube().create(ApiPath.of("/apis/authentication.k8s.io/v1", "selfsubjectreviews"), review)
                    .at("/status/userInfo/username")
                    .asText();
        }
        return caller;
    }

    /** The user's name in Kubernetes; inside a job that uses its service account, that of the job's owner, if it has one. */
    public Optional<String> user() {
        if (isDescribed()) {
            return shell.variable("USER").or(() -> Optional.of(System.getProperty("user.name")));
        }
        return parentPod().isPresent() ? shell.variable("FAIRLEAD_OWNER") : Optional.of(caller());
    }

    /** The name under which the live API's filters find the user's jobs. */
    public String me() {
        return user().orElseGet(() -> kube().namespace());
    }

    /** The pod of the job that this command runs in, if it speaks with that pod's service account. */
    public Optional<String> parentPod() {
        return shell.variable("FAIRLEAD_POD")
                .filter(_ -> !isDescribed() && caller().startsWith("system:serviceaccount:"));
    }

    public Rulebook rules() {
        return isDescribed() ? described().rules() : PolicyObjects.read(kube());
    }

    People people() {
        return isDescribed() ? described().rules().people() : PolicyObjects.people(kube());
    }

    /** The name that the user's jobs show. */
    public String myShortName() {
        try {
            return ask(LiveApi.PERSON + "?user=" + URLEncoder.encode(me(), UTF_8), PersonRow.class)
                    .name();
        } catch (LiveClient.Unavailable _) {
            return people().shortName(me());
        }
    }

    private DescribedCluster described() {
        described = described == null ? new DescribedCluster(from, shell) : described;
        return described;
    }
}
