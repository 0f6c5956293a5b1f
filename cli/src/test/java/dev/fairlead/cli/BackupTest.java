package dev.fairlead.cli;

import static dev.fairlead.cli.LoopbackCluster.tree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackCluster.Request;
import dev.fairlead.cli.input.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The file, and what the commands send. The end-to-end BackupTest has a real API server and operator answer. */
class BackupTest {
    private static final String SECRET = "aHVudGVyMg";
    private static final String JOB = """
            kind: BatchJob
            metadata: {name: train, namespace: lab, uid: old, generation: 3, creationTimestamp: '2030-01-01T00:00:00Z',
                       finalizers: [fairlead.dev/usage, example.org/other], ownerReferences: [{uid: workflow}]}
            spec: {environmentSecret: train-env, parentPod: parent-0}
            status: {id: 7, observedGeneration: 3, lastAttempt: 2, attempts: [{number: 2}]}
            """;
    private static final String STATE = """
            now: 1893456600
            numbers: {next: 100}
            usage: {running: [old/2, another/1], settled: {old/1: 5, old/3: 9}, associations: [{member: ann}]}
            endedJobs: {jobs: [{id: 6}, {id: 7}]}
            """;

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    private final List<JsonNode> jobs = new CopyOnWriteArrayList<>();
    private final ObjectNode restore = Json.object();
    private final Map<String, ByteArrayOutputStream> messages = new ConcurrentHashMap<>();
    private String lastAttempts = "{}";
    private Path file;

    @BeforeEach
    void backUpAndEmptyTheCluster(@TempDir Path directory) throws IOException {
        file = directory.resolve("backup.gz");
        jobs.add(tree(JOB));
        JsonNode state = tree(STATE);
        JsonNode secret =
                tree("{kind: Secret, metadata: {name: train-env, ownerReferences: [{uid: old}]}, data: {env: %s}}"
                        .formatted(SECRET));
        cluster.on("GET .*/batchjobs$", _ -> Answer.of(Map.of("items", jobs)));
        cluster.on("GET /apis/fairlead.dev/v1alpha1/(?!batchjobs|namespaces)", _ -> Answer.of(Map.of()));
        cluster.on("GET .*/namespaces/lab$", _ -> Answer.of(Map.of("metadata", Map.of("name", "lab"))));
        cluster.on("GET .*/secrets/train-env", _ -> jobs.isEmpty() ? Answer.refusal(404, "none") : Answer.of(secret));
        cluster.on(LiveApi.BACKUP_STATE, _ -> Answer.of(state));
        cluster.on(
                LiveApi.BACKUP_HISTORY,
                request -> Answer.of(
                        request.query().isEmpty()
                                ? Map.of("rows", List.of(row("a")), "next", "after=a")
                                : Map.of("rows", List.of(row("b")))));
        assertThat(cluster.output("backup " + file))
                .contains("as of 2030-01-01T00:10:00Z", "jobs 1 (under way 1), environments 1", "rows of history 2");

        jobs.clear();
        cluster.on("POST .*/batchjobs$", request -> {
            ObjectNode job = request.body().deepCopy();
            job.withObjectProperty("metadata").put("uid", "new").put("generation", 1);
            return Answer.of(job);
        });
        cluster.on("PATCH .*/status$", request -> Answer.of(request.body()));
        cluster.on("/configmaps", this::asPausedOperator);
        cluster.on(LiveApi.HISTORY_STATE, _ -> Answer.of(Map.of()));
    }

    @Test
    void theFileIsPrivateAndABackupThatFailsLeavesTheLastOne() throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        cluster.output("backup " + file);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        byte[] last = Files.readAllBytes(file);
        cluster.on(LiveApi.BACKUP_HISTORY, _ -> Answer.refusal(503, "job history cannot be read just now"));

        Run failed = cluster.run("backup " + file);

        assertThat(failed.code()).isOne();
        assertThat(failed.err()).contains("job history cannot be read");
        assertThat(file).hasBinaryContent(last);
        assertThat(file.getParent().toFile().list()).hasSize(1);
    }

    @Test
    void aStandInIsLeftOutAndSaidToBe() throws IOException {
        jobs.add(tree(JOB.replace("environmentSecret: train-env, parentPod: parent-0", "workload: {kind: Job}")));

        assertThat(cluster.output("backup " + file))
                .contains("jobs 0 (under way 0)", "Left out: jobs that stand for other controllers' pods 1.");
        assertThat(cluster.output("restore --check " + file)).contains("jobs 0 (under way 0)");
    }

    @Test
    void whatNamedTheOldObjectOfAJobNamesTheNewOne() throws IOException {
        assertThat(cluster.output("restore --replace-usage " + file)).startsWith("Restored");

        assertThat(sent("POST", "batchjobs")).isEqualTo(tree("""
                kind: BatchJob
                metadata: {name: train, namespace: lab, finalizers: [fairlead.dev/usage]}
                spec: {environmentSecret: train-env}"""));
        assertThat(sent("PATCH", "status").path("status")).isEqualTo(tree("""
                {id: 7, observedGeneration: 1, lastAttempt: 2, attempts: [{number: 2}], origin:
                  {uid: old, submitTime: '2030-01-01T00:00:00Z', backupTime: '2030-01-01T00:10:00Z', lastAttempt: 2}}"""));
        assertThat(sent("POST", "secrets").at("/metadata/ownerReferences")).isEqualTo(tree("[{uid: new}]"));
        assertThat(message("STATE").path("usage"))
                .isEqualTo(tree("{running: [new/2], settled: {new/1: 5}, associations: [{member: ann}]}"));
        assertThat(message("STATE").at("/endedJobs/jobs")).isEqualTo(tree("[{id: 6}]"));
        assertThat(message("HISTORY").findValuesAsText("uid")).containsExactly("a", "b");
        assertThat(restore.isEmpty()).isTrue();
    }

    @Test
    void aMessageTooLargeForAConfigMapGoesInPieces() throws IOException {
        byte[] noise = new byte[1_200_000];
        new Random(1).nextBytes(noise);
        String uid = Base64.getEncoder().encodeToString(noise);
        cluster.on(LiveApi.BACKUP_HISTORY, _ -> Answer.of(Map.of("rows", List.of(row(uid)))));
        cluster.output("backup " + file);

        cluster.output("restore --replace-usage " + file);

        assertThat(message("HISTORY").findValuesAsText("uid").equals(List.of(uid)))
                .isTrue();
    }

    @Test
    void aClusterWithJobsOrUsageOfItsOwnIsLeftAlone() throws IOException {
        assertThat(cluster.run("restore " + file).err()).contains("has recorded usage", "--replace-usage");
        jobs.add(tree(JOB));
        assertThat(cluster.run("restore --replace-usage " + file).err())
                .contains("jobs of its own, such as BatchJob lab/train");
        assertThat(cluster.requests("POST")).isEmpty();
    }

    @Test
    void aRefusedJobStopsTheRestoreWhichOnlyTheSameBackupCanFinish() {
        cluster.on("POST .*/batchjobs$", _ -> Answer.refusal(403, "exceeded quota"));
        cluster.on("GET .*/batchjobs/train$", _ -> Answer.refusal(404, "none"));
        cluster.output("backup " + file + ".other");

        assertThat(cluster.run("restore --replace-usage " + file).err())
                .contains("BatchJob lab/train: exceeded quota", "the restore is unfinished");
        assertThat(messages).doesNotContainKey("STATE");
        assertThat(cluster.run("restore " + file + ".other").err()).contains("another backup is unfinished");

        Run finished = cluster.run("restore --skip-refused " + file);
        assertThat(finished.code()).isZero();
        assertThat(finished.err()).contains("not restored: BatchJob lab/train");
        assertThat(restore.isEmpty()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"secrets/env", "..", "100%"})
    void aSecretWithAnImpossibleNameIsAMissingOne(String name) throws IOException {
        jobs.add(tree(JOB.replace("train-env", "'" + name + "'")));
        cluster.on("GET .*/secrets/100", _ -> Answer.refusal(400, "Name parameter invalid"));

        Run run = cluster.run("backup " + file);

        assertThat(run.code()).isZero();
        assertThat(run.out()).contains("jobs 1 (under way 1), environments 0");
        assertThat(run.err()).contains("BatchJob lab/train is saved without its environment", "no Secret " + name);
    }

    @Test
    void numbersAreRaisedFirstAndAJobLearnsOfTheAttemptsThatOnlyHistoryHas() throws IOException {
        lastAttempts = "{\"old\": 5}";

        cluster.output("restore --replace-usage " + file);

        assertThat(cluster.requests("PATCH"))
                .extracting(patch -> patch.body().at("/data/message").asText(patch.name()))
                .containsExactly("READY", "NUMBERS", "HISTORY", "LAST_ATTEMPTS", "status", "STATE");
        assertThat(message("NUMBERS").asLong()).isEqualTo(100);
        assertThat(message("LAST_ATTEMPTS")).isEqualTo(tree("[old]"));
        JsonNode status = sent("PATCH", "status").path("status");
        assertThat(status.at("/origin/lastAttempt").asInt()).isEqualTo(5);
        assertThat(status.path("lastAttempt").asInt()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"POST .*/secrets$", "PATCH .*/status$"})
    void aJobWhoseSecretOrStatusIsRefusedIsTakenOutAgain(String refused) throws IOException {
        cluster.on(refused, _ -> Answer.refusal(403, "not here"));
        cluster.on("(PATCH|DELETE) .*/batchjobs/train$", _ -> Answer.of(Map.of()));

        Run run = cluster.run("restore --replace-usage --skip-refused " + file);

        assertThat(run.code()).isZero();
        assertThat(run.err()).contains("not restored: BatchJob lab/train: ", "not here");
        assertThat(sent("PATCH", "train")).isEqualTo(tree("metadata: {finalizers: null}"));
        assertThat(cluster.requests("DELETE")).extracting(Request::name).containsExactly("train", "fairlead-restore");
        assertThat(message("STATE").at("/usage/running")).isEmpty();
    }

    @Test
    void theJobsOfARefusedNamespaceCanBeSkipped() {
        cluster.on("POST .*/namespaces$", _ -> Answer.refusal(403, "it lacks a label"));
        cluster.on("POST .*/batchjobs$", _ -> Answer.refusal(404, "no namespace lab"));
        cluster.on("GET .*/batchjobs/train$", _ -> Answer.refusal(404, "none"));

        Run run = cluster.run("restore --replace-usage --skip-refused " + file);

        assertThat(run.code()).isZero();
        assertThat(run.err()).contains("it lacks a label", "not restored: BatchJob lab/train: no namespace lab");
    }

    static Stream<Arguments> badFiles() {
        return Stream.of(
                bytes("is not a file that fairlead backup wrote: it is empty", _ -> new byte[0]),
                bytes("is not a file that fairlead backup wrote: it is not gzipped", _ -> "kind: List".getBytes(UTF_8)),
                bytes("is damaged: it is cut short", all -> Arrays.copyOf(all, all.length / 2)),
                bytes("is damaged: it is cut short", all -> Arrays.copyOf(all, all.length - 1)),
                bytes("is damaged: Corrupt GZIP trailer", all -> {
                    all[all.length - 6] ^= 1;
                    return all;
                }),
                text("it does not begin as one does", _ -> "-- PostgreSQL database dump"),
                text("it does not begin as one does", _ -> "{\"kind\": \"List\"}"),
                text("it does not begin as one does", _ -> "[1, 2]"),
                text("it does not begin as one does", _ -> ""),
                text("is a backup of format 2", all -> all.replace("\"fairleadBackup\":1", "\"fairleadBackup\":2")),
                text("is damaged: it is cut short", all -> all.replaceFirst(".*\"end\".*\n", "")),
                text("its last line counts 5 entries", all -> all.replaceFirst(".*\"history\".*\n", "")),
                text("its last line counts 5 entries", all -> all + all),
                text("line 4 cannot be read", all -> all.replace('"' + SECRET + '"', SECRET)),
                text(
                        "line 4 cannot be used, for it lacks metadata.namespace",
                        all -> all.replace("\"namespace\":\"lab\",", "")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badFiles")
    void aBadFileIsRefusedBeforeTheClusterIsAskedAnything(String complaint, UnaryOperator<byte[]> harm)
            throws IOException {
        Files.write(file, harm.apply(Files.readAllBytes(file)));
        int asked = cluster.requests("GET").size();

        Run run = cluster.run("restore --replace-usage " + file);

        assertThat(run.code()).isOne();
        assertThat(run.err())
                .contains(file.toString(), complaint)
                .doesNotContain(SECRET)
                .hasLineCount(1);
        assertThat(cluster.requests("GET")).hasSize(asked);
        assertThat(cluster.requests("POST")).isEmpty();
    }

    /** The ConfigMap of the restore, whose every request is answered at once. */
    private synchronized Answer asPausedOperator(Request request) {
        JsonNode data = request.body().path("data");
        if (request.method().equals("DELETE")) {
            restore.removeAll();
        } else if (request.method().equals("GET") && restore.isEmpty()) {
            return Answer.refusal(404, "none");
        }
        data.forEachEntry(restore::set);
        if (request.method().equals("PATCH")) {
            byte[] piece = Base64.getDecoder()
                    .decode(request.body().at("/binaryData/payload").asText());
            if (piece.length > 1 << 20) {
                return Answer.refusal(422, "too long");
            }
            messages.computeIfAbsent(data.path("message").asText(), _ -> new ByteArrayOutputStream())
                    .writeBytes(piece);
            restore.set("answered", data.path("request"));
            restore.put("reply", data.path("message").asText().equals("LAST_ATTEMPTS") ? lastAttempts : "");
        }
        return Answer.of(Map.of("data", restore.deepCopy()));
    }

    private JsonNode sent(String method, String name) {
        return cluster.requests(method).stream()
                .filter(request -> request.name().equals(name))
                .findFirst()
                .orElseThrow()
                .body();
    }

    private JsonNode message(String name) throws IOException {
        return Json.mapper()
                .readTree(new GZIPInputStream(
                        new ByteArrayInputStream(messages.get(name).toByteArray())));
    }

    private static Object row(String uid) {
        return Map.of("id", 1, "state", "COMPLETED", "detail", Map.of("uid", uid));
    }

    private static Arguments bytes(String complaint, UnaryOperator<byte[]> harm) {
        return Arguments.of(complaint, harm);
    }

    private static Arguments text(String complaint, UnaryOperator<String> harm) {
        return bytes(complaint, all -> {
            var out = new ByteArrayOutputStream();
            try (var in = new GZIPInputStream(new ByteArrayInputStream(all));
                    var zip = new GZIPOutputStream(out)) {
                zip.write(harm.apply(new String(in.readAllBytes(), UTF_8)).getBytes(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return out.toByteArray();
        });
    }
}
