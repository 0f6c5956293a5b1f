package dev.fairlead.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Where someone types Slurm's commands: a shell with the packaged command line, in a home that the nodes share. */
public record Workstation(Path home, Path kubeconfig) {
    public static final String SHARED = "/tmp/fairlead-shared";

    /** The spec of a partition whose jobs have bash and see the homes. */
    public static final String PARTITION =
            "image: 'fairlead/shell:1', sharedVolumes: [{mountPath: %s, hostPath: %s}]".formatted(SHARED, SHARED);

    /** For a user with an ordinary user's roles in the test's namespace, and these besides. */
    public static Workstation of(Cluster cluster, String user, String... roles) {
        cluster.user(user, "fairlead-user");
        cluster.user(user, roles);
        return open(cluster, user);
    }

    /** For alice, who has the uid 2001 and can submit to main, a {@link #PARTITION}. */
    public static Workstation ofResearcher(Cluster cluster) {
        cluster.apply("Partition", "main", PARTITION);
        cluster.apply("Identity", "alice", "uid: 2001, groups: [{name: users, gid: 100}, {name: lab, gid: 300}]");
        return of(cluster, "alice");
    }

    public static Workstation ofAdministrator(Cluster cluster) {
        return open(cluster, "");
    }

    private static Workstation open(Cluster cluster, String user) {
        JsonNode config = Api.parse(cluster.kubectl().run("config", "view", "--minify", "--flatten", "--output=json"));
        ((ObjectNode) config.at("/contexts/0/context")).put("namespace", cluster.namespace());
        ((ObjectNode) config.at("/users/0/user")).put("as", user);
        try {
            Path home = Files.createDirectories(Path.of(SHARED, cluster.namespace(), user.isEmpty() ? "admin" : user));
            Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
            Path file = Files.writeString(Files.createTempFile("e2e", ".kubeconfig"), config.toString());
            cluster.afterwards(() ->
                    Command.run("rm", "-rf", file.toString(), home.getParent().toString()));
            return new Workstation(home, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns what the line of shell printed, and fails the test if it fails. */
    public String run(String line) {
        return attempt(line).orFail();
    }

    public Command attempt(String line) {
        return Command.run(words(line), "");
    }

    public List<String> words(String line) {
        return List.of(
                "env",
                // A run that was started with & or nohup ignores signals, which no shell can undo.
                "--default-signal",
                "-i",
                "-C",
                home.toString(),
                "HOME=" + home,
                "KUBECONFIG=" + kubeconfig,
                "TZ=UTC",
                "FAIRLEAD_LIVE_TIMEOUT=60", // a busy machine must not pass for a firewall
                "PATH=" + Checkout.file("target/fairlead/bin") + ":/usr/bin:/bin",
                "bash",
                "-o",
                "pipefail",
                "-c",
                line);
    }

    /** Submits the script, and returns its job. */
    public Job sbatch(String options, String script) {
        String id = Command.run(words("sbatch --parsable " + options), script).orFail();
        String namespace = home.getParent().getFileName().toString();
        return Api.list(Api.FAIRLEAD + "/namespaces/" + namespace + "/batchjobs").stream()
                .filter(job -> job.at("/status/id").asText().equals(id))
                .map(job -> new Job(namespace, job.at("/metadata/name").asText()))
                .findFirst()
                .orElseThrow();
    }

    /** A file in the home; empty if there is none. */
    public String read(String name) {
        try {
            return Files.exists(home.resolve(name)) ? Files.readString(home.resolve(name)) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String outputOf(Job job) {
        return read("slurm-" + job.status("id") + ".out");
    }
}
