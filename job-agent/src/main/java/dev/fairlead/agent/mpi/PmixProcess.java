package dev.fairlead.agent.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.Variables;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The agent's hold on a step's {@link PmixServer}. That is a process of its own because the image's libpmix needs the
 * image's C library and not the agent's, can serve only once in a process, and must not take the agent with it.
 */
final class PmixProcess {
    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(5);
    private static final Set<String> PASSED_ON = Set.of("LD_LIBRARY_PATH", "TMPDIR", "HOME");

    private final Process process;
    private final DataInputStream in;
    private final Consumer<MpiMessage> srun;
    private final Map<Integer, Map<String, String>> variables = new HashMap<>();
    private volatile boolean closed;

    /** Returns when the server is ready for the node's ranks. */
    PmixProcess(RankLayout layout, int node, String program, Map<String, String> task, Consumer<MpiMessage> srun)
            throws IOException {
        this.srun = srun;
        this.process = start(PmixLibraries.find(program, task), task);
        this.in = new DataInputStream(process.getInputStream());
        Thread.ofPlatform().name("pmix errors").daemon().start(this::relayErrors);
        send(new MpiMessage(MpiMessage.Kind.START, 0, node, layout.toString(), ""));
        try {
            while (variables.size() < layout.nodes().get(node).ranks().size()) {
                MpiMessage message = MpiMessage.read(in);
                if (message.kind() != MpiMessage.Kind.VARIABLES) {
                    throw new IOException(message.text());
                }
                variables.put(message.rank(), Variables.unpack(message.text()));
            }
        } catch (IOException failure) {
            close();
            throw failure instanceof EOFException ? new IOException("the PMIx server did not start", failure) : failure;
        }
        Thread.ofPlatform().name("pmix").daemon().start(this::relay);
    }

    private static Process start(List<String> libraries, Map<String, String> task) throws IOException {
        if (libraries.isEmpty()) {
            throw new IOException("no libpmix.so.2 was found in the image");
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:CICompilerCount=1",
                "-XX:-UsePerfData",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-Xms2m",
                "-Xmn1m",
                "-Xmx256m",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                PmixServer.class.getName()));
        command.addAll(libraries);
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.clear();
        environment.put("MALLOC_ARENA_MAX", "1");
        // These two work between any versions, and need no daemon.
        environment.put("PMIX_MCA_gds", "hash");
        environment.put("PMIX_MCA_psec", "native");
        // It would wait a second before it tells of a lost rank, in which another could abort and get the blame.
        environment.put("PMIX_MCA_pmix_event_caching_window", "0");
        task.forEach((name, value) -> {
            if (PASSED_ON.contains(name) || name.startsWith("PMIX_")) {
                environment.put(name, value);
            }
        });
        try {
            return builder.start();
        } catch (IOException failure) {
            throw new IOException("the PMIx server needs an image with glibc: " + failure.getMessage(), failure);
        }
    }

    Map<String, String> variables(int rank) {
        return variables.getOrDefault(rank, Map.of());
    }

    @SuppressWarnings("EmptyCatch") // The thread that reads from it reports its end.
    synchronized void send(MpiMessage message) {
        try {
            OutputStream out = process.getOutputStream();
            out.write(message.bytes());
            out.flush();
        } catch (IOException _) {
        }
    }

    /** The server removes its files and ends when its input does. */
    void close() {
        closed = true;
        Thread.ofPlatform().name("pmix end").daemon().start(() -> {
            try {
                process.getOutputStream().close();
                if (!process.waitFor(TIME_TO_CLEAN_UP)) {
                    process.destroyForcibly();
                }
            } catch (IOException | InterruptedException failure) {
                process.destroyForcibly();
            }
        });
    }

    private void relay() {
        try {
            while (true) {
                MpiMessage message = MpiMessage.read(in);
                srun.accept(message);
                if (message.kind() == MpiMessage.Kind.FINALIZED) {
                    // Only now may the rank go on, so that srun hears of this before it hears of the task's end.
                    send(message);
                }
            }
        } catch (IOException failure) {
            if (!closed) {
                srun.accept(MpiMessage.abort(-1, 1, "the PMIx server has ended"));
            }
        }
    }

    @SuppressWarnings("EmptyCatch") // It has ended.
    private void relayErrors() {
        try (BufferedReader errors = process.errorReader(UTF_8)) {
            for (String line = errors.readLine(); line != null; line = errors.readLine()) {
                srun.accept(MpiMessage.saying(MpiMessage.Kind.NOTICE, -1, "PMIx: " + line));
            }
        } catch (IOException _) {
        }
    }
}
