package dev.fairlead.agent;

import static java.util.Objects.requireNonNull;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.StepEvent;
import dev.fairlead.step.Variables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Job 42, with a real agent for each of its nodes n0, n1 and so on, whose pods are folders and share a home. */
final class LoopbackJob implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    private final Path root;
    private final List<Process> agents = new ArrayList<>();

    /** The job has two tasks on each node. */
    LoopbackJob(Path root, int nodes, String script) throws IOException {
        this.root = root;
        Files.createDirectories(home());
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        StringBuilder peers = new StringBuilder();
        for (int rank = 0; rank < nodes; rank++) {
            layOut(rank, nodes, port);
            peers.append("127.0.0.%d n%d #%s\n".formatted(rank + 1, rank, PodTls.createKey(pod(rank))));
        }
        executable(pod(0).annotation("script"), script);
        order("");
        for (int rank = 0; rank < nodes; rank++) {
            Files.writeString(pod(rank).annotation("peers"), peers);
            agents.add(command(rank, List.of("run"))
                    .redirectErrorStream(true)
                    .redirectOutput(home().resolve("log" + rank).toFile())
                    .start());
        }
    }

    /** The agent, with its pod's folder as the first argument. */
    public static void main(String[] arguments) throws InterruptedException {
        System.exit(Agent.run(
                new PodPaths(Path.of(arguments[0])), List.of(arguments).subList(1, arguments.length)));
    }

    static void eventually(Runnable assertion) {
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (true) {
            try {
                assertion.run();
                return;
            } catch (AssertionError failure) {
                if (Instant.now().isAfter(deadline)) {
                    throw failure;
                }
                LockSupport.parkNanos(20_000_000);
            }
        }
    }

    Path home() {
        return root.resolve("home");
    }

    PodPaths pod(int rank) {
        return new PodPaths(root.resolve("pod" + rank).resolve("fairlead"));
    }

    Process agent(int rank) {
        return agents.get(rank);
    }

    /** Those of a pod's container. */
    Map<String, String> variables(int rank) throws IOException {
        int nodes = pod(rank).briefing().nodes().size();
        return Map.of(
                "PATH",
                "/usr/bin:/bin",
                "SLURM_JOB_ID",
                "42",
                "SLURM_NNODES",
                Integer.toString(nodes),
                "SLURM_JOB_NUM_NODES",
                Integer.toString(nodes),
                "SLURM_NTASKS",
                Integer.toString(2 * nodes),
                "SLURMD_NODENAME",
                "n" + rank);
    }

    /** One of the agent's commands, as an exec in that pod would run it. */
    ProcessBuilder command(int rank, List<String> words) throws IOException {
        String launcher = pod(rank).programs().resolve("bin/agent").toString();
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(launcher), words.stream()).toList());
        builder.environment().clear();
        builder.environment().putAll(variables(rank));
        return builder;
    }

    /** Replaces the operator's orders. */
    void order(String orders) throws IOException {
        Files.move(
                Files.writeString(pod(0).annotation("next"), orders),
                pod(0).annotation("orders"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** A file in the home; empty if there is none. {@code log0} is the first pod's log. */
    String read(String name) {
        return read(home().resolve(name));
    }

    List<StepEvent> events(int rank) {
        return read(pod(rank).stepLog())
                .lines()
                .flatMap(line -> StepEvent.parse(line).stream())
                .toList();
    }

    /** How the step of this name ended on that node. */
    StepEvent.Ended ended(int rank, String name) {
        List<StepEvent> events = events(rank);
        String step = began(rank, name).step();
        return events.stream()
                .filter(event ->
                        event instanceof StepEvent.Ended && event.step().equals(step))
                .map(StepEvent.Ended.class::cast)
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " has not ended: " + events));
    }

    StepEvent.Began began(int rank, String name) {
        return events(rank).stream()
                .filter(event ->
                        event instanceof StepEvent.Began began && began.name().equals(name))
                .map(StepEvent.Began.class::cast)
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " has not begun: " + read("log" + rank)));
    }

    @Override
    public void close() {
        for (Process agent : agents) {
            Signals.withDescendants(agent.toHandle()).forEach(ProcessHandle::destroyForcibly);
            agent.onExit().join();
        }
    }

    private void layOut(int rank, int nodes, int port) throws IOException {
        PodPaths pod = pod(rank);
        for (String folder : List.of("job", "run", "steps", "agent/bin", "../dev", "../sys/fs/cgroup")) {
            Files.createDirectories(pod.root().resolve(folder).normalize());
        }
        List<JobNode> all = IntStream.range(0, nodes)
                .mapToObj(each -> new JobNode("n" + each, 2, 2, 0))
                .toList();
        Files.writeString(
                pod.annotation("briefing"),
                new Briefing(
                                rank,
                                all,
                                port,
                                List.of(),
                                home().toString(),
                                null,
                                null,
                                null,
                                false,
                                null,
                                false,
                                false,
                                null,
                                List.of())
                        .toString());
        Files.writeString(pod.scratch("environment"), Variables.pack(Map.of("EXPORTED", "by sbatch")));
        Path agent = pod.programs().resolve("bin/agent");
        executable(agent, """
                #!/bin/sh
                cat /proc/$$/environ >'%1$s/run/variables'.$$
                exec env _JAVA_SR_SIGNUM=62 '%2$s/bin/java' -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms2m -Xmn1m \\
                  -XX:-UsePerfData --enable-native-access=ALL-UNNAMED -Dfairlead.environment='%1$s/run/variables'.$$ \\
                  -cp '%3$s' %4$s '%1$s' "$@"
                """.formatted(
                        pod.root(),
                        System.getProperty("java.home"),
                        requireNonNull(System.getProperty("java.class.path")),
                        LoopbackJob.class.getName()));
        for (String name : List.of("srun", "sattach")) {
            executable(agent.resolveSibling(name), "#!/bin/sh\nexec '%s' %s \"$@\"\n".formatted(agent, name));
        }
    }

    private static void executable(Path file, String text) throws IOException {
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }

    private static String read(Path file) {
        try {
            return Files.exists(file) ? Files.readString(file) : "";
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
