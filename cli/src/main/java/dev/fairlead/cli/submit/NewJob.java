package dev.fairlead.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Trial;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.LiveClient;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.schedule.ReasonKind;
import dev.fairlead.step.Exports;
import dev.fairlead.step.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A BatchJob on its way from a command line into the cluster. */
public final class NewJob {
    /** How long the object stays after the job has ended. */
    public static final Duration USUAL_LIFE = Duration.ofHours(1);

    /** Longer where the pod's log is the only copy of the output. */
    private static final Duration LIFE_OF_A_LOG = Duration.ofDays(7);

    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** The limits on submissions, which refuse a job that the scheduler would only keep waiting. */
    private static final Set<String> SUBMIT_LIMITS = Set.of(
            "AssocGrpSubmitJobsLimit",
            "AssocMaxSubmitJobLimit",
            "MaxSubmitJobsPerAccount",
            "QOSGrpSubmitJobsLimit",
            "QOSMaxSubmitJobPerUserLimit");

    private static final String VIOLATES_POLICY =
            "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";

    private final Shell shell;
    private final ClusterSession session;
    private final ObjectNode manifest;
    private final ObjectNode spec;
    private final byte[] environment;

    /** One that is in the cluster, and has its number. */
    record Submitted(ClusterSession session, String name, long id) {
        ApiPath path() {
            return ApiPath.JOBS.in(session.kube().namespace()).slash(name);
        }

        /** Shows each status to the test until it passes one, or the job ends. Returns the last, unless the job is gone. */
        Optional<JobStatus> await(Predicate<JobStatus> test) {
            return session.kube()
                    .await(ApiPath.JOBS.in(session.kube().namespace()), name, job -> {
                        JobStatus status = JobStatus.of(job);
                        return status.hasEnded() || test.test(status);
                    })
                    .map(JobStatus::of);
        }
    }

    NewJob(Shell shell, JobOptions given, JobScript script, List<String> arguments) {
        SbatchOptions options = given.whole();
        this.shell = shell;
        this.session = ClusterSession.of(shell, options);
        this.manifest = JobManifest.of(shell, given, script, arguments);
        this.spec = manifest.withObjectProperty("spec");

        String name =
                Metadata.name(manifest) + "-" + Long.toString(new SecureRandom().nextLong(1L << 31, 1L << 36), 36);
        manifest.withObjectProperty("metadata")
                .put("name", name)
                .put(
                        "namespace",
                        session.isDescribed() ? "default" : session.kube().namespace());
        spec.putIfAbsent("jobName", spec.textNode(script.name()));
        spec.putIfAbsent("workingDirectory", spec.textNode(shell.directory().toString()));
        spec.put("submitDirectory", shell.directory().toString());
        hostName().ifPresent(host -> spec.put("submitHost", host));
        if (!spec.has("user")) {
            session.user().ifPresent(user -> spec.put("user", user));
            session.parentPod().ifPresent(pod -> spec.put("parentPod", pod));
        }

        Map<String, String> exported = Variables.portable(
                Exports.parse(options.get("export").orElse("ALL")).from(shell.environment()));
        // An option beats the submitter's variable for it.
        spec.path("env").fieldNames().forEachRemaining(exported::remove);
        options.get("export").ifPresent(names -> exported.put("SLURM_EXPORT_ENV", names));
        environment = Variables.pack(exported).getBytes(UTF_8);
        spec.put("environmentSecret", name + "-env").put("environmentSha256", Variables.sha256(environment));
    }

    ObjectNode spec() {
        return spec;
    }

    /** Says, in Slurm's sentence, what the job would get. */
    int test(String command) {
        Trial trial = session.tryOut(LiveApi.FORECAST, manifest);
        Trial.Start start = trial.start();
        if (trial.refused()) {
            shell.err().println("allocation failure: " + Printable.of(trial.message()) + " (" + trial.reason() + ")");
            return 1;
        }
        shell.err()
                .println(Printable.of(
                        start == null
                                ? command + ": The job would wait, with no start in sight: " + trial.message() + " ("
                                        + trial.reason() + ")"
                                : command + ": Job " + start.id() + " to start at "
                                        + new Spelling(shell.clock().getZone()).time(start.time(), "") + " using "
                                        + start.cpus() + " processors on nodes " + start.nodeList() + " in partition "
                                        + start.partition()));
        return 0;
    }

    /** Leaves nothing behind unless it succeeds. */
    Submitted submit() {
        if (session.isDescribed()) {
            throw new BadInputException("--from describes a cluster that runs nothing; add --test-only");
        }
        Optional<Trial> trial = trial();
        trial.filter(Trial::refused).ifPresent(refusal -> {
            throw refused(refusal.message(), refusal.reason());
        });
        Optional<String> note = trial.map(Trial::note);
        boolean onlyLogged = spec.has("output") && (trial.isEmpty() || note.isPresent());
        spec.put("ttlSecondsAfterFinished", (onlyLogged ? LIFE_OF_A_LOG : USUAL_LIFE).toSeconds());

        Kube kube = session.kube();
        JsonNode job = kube.create(ApiPath.JOBS.in(kube.namespace()), manifest);
        String name = Metadata.name(job);
        ApiPath path = ApiPath.JOBS.in(kube.namespace()).slash(name);
        try {
            kube.create(ApiPath.SECRETS.in(kube.namespace()), secret(job));
            JobStatus status = numbered(path);
            if (!status.hasAttempts()
                    && (status.reason().kind() == ReasonKind.UNSATISFIABLE
                            || SUBMIT_LIMITS.contains(status.reason().word()))) {
                throw refused(status.message(), status.reason().word());
            }
            long id = status.id();
            trial.map(Trial::warnings).ifPresent(warnings -> warnings.forEach(shell::warn));
            note.ifPresent(where -> shell.warn(where + ": fairlead logs " + id));
            return new Submitted(session, name, id);
        } catch (KubeException | BadInputException failure) {
            withdraw(path);
            throw failure;
        }
    }

    private void withdraw(ApiPath job) {
        try {
            session.kube().delete(job);
        } catch (KubeException failure) {
            shell.warn("the BatchJob " + Metadata.name(manifest) + " could not be withdrawn, and may run: "
                    + failure.getMessage());
        }
    }

    private Optional<Trial> trial() {
        try {
            return Optional.of(session.tryOut(LiveApi.TRIAL, manifest));
        } catch (LiveClient.Unavailable itsFirstStatusWillTell) {
            return Optional.empty();
        }
    }

    private JobStatus numbered(ApiPath job) {
        Instant deadline = Instant.now().plus(TIMEOUT);
        for (long pause = 10; Instant.now().isBefore(deadline); pause = Math.min(500, pause * 3 / 2)) {
            LockSupport.parkNanos(Duration.ofMillis(pause).toNanos());
            JobStatus status = JobStatus.of(session.kube().get(job));
            if (status.id() != 0) {
                return status;
            }
        }
        throw new BadInputException("Batch job submission failed: Fairlead's operator did not number the job within "
                + TIMEOUT.toSeconds() + " s");
    }

    private JsonNode secret(JsonNode job) {
        ObjectNode secret = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Secret")
                .put("type", Fairlead.ENVIRONMENT_TYPE)
                .put("immutable", true);
        secret.putObject("metadata")
                .put("name", spec.path("environmentSecret").asText())
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", job.path("apiVersion").asText())
                .put("kind", "BatchJob")
                .put("name", Metadata.name(job))
                .put("uid", Metadata.uid(job));
        secret.putObject("data")
                .put(Fairlead.ENVIRONMENT_KEY, Base64.getEncoder().encodeToString(environment));
        return secret;
    }

    private static BadInputException refused(String sentence, String reason) {
        if (SUBMIT_LIMITS.contains(reason)) {
            // The first two lines are Slurm's, which scripts look for to know that they may try again later.
            return new BadInputException(List.of(reason, "Batch job submission failed: " + VIOLATES_POLICY, sentence));
        }
        return new BadInputException("Batch job submission failed: " + sentence + " (" + reason + ")");
    }

    /** From the kernel, since a lookup in DNS can take seconds. */
    private static Optional<String> hostName() {
        try {
            return Optional.of(
                    Files.readString(Path.of("/proc/sys/kernel/hostname")).strip());
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
