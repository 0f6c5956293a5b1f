package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.ExecClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Someone who runs srun or sattach in a {@link LoopbackJob}. The command runs in this JVM, which is quick. */
final class Caller {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final OutputStream keyboard;
    private final ExecClient client;
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    private interface Command {
        int run(Console console) throws IOException, InterruptedException;
    }

    private Caller(LoopbackJob job, Command command) throws IOException {
        Pipe typed = Pipe.open();
        Pipe there = Pipe.open();
        Pipe back = Pipe.open();
        keyboard = Channels.newOutputStream(typed.sink());
        client = new ExecClient(Channels.newOutputStream(there.sink()));
        ExecConsole console = new ExecConsole(job.home(), Channels.newOutputStream(back.sink()), _ -> {});
        console.listen(Channels.newInputStream(there.source()), ExecClient.SILENCE);
        client.resize(30, 100);
        Thread relay = Threads.start(
                "relay",
                () -> client.relay(
                        Channels.newInputStream(typed.source()), Channels.newInputStream(back.source()), screen));
        complete(() -> {
            try (var _ = back.sink()) {
                return command.run(console);
            } finally {
                relay.join();
            }
        });
    }

    /** The options are separated by spaces. The step overlaps others. */
    static Caller srun(LoopbackJob job, String options, String... command) throws IOException {
        List<String> words = new ArrayList<>(List.of(("--overlap " + options).split(" ", -1)));
        words.addAll(List.of(command));
        return new Caller(job, console -> new StepCommand(job.pod(0), job.variables(0), console).run(words));
    }

    static Caller sattach(LoopbackJob job, String arguments) throws IOException {
        List<String> words = List.of(arguments.split(" ", -1));
        return new Caller(job, console -> new AttachCommand(job.pod(0), job.variables(0), console).run(words));
    }

    ExecClient client() {
        return client;
    }

    Caller type(String text) throws IOException {
        keyboard.write(text.getBytes(UTF_8));
        return this;
    }

    Caller endInput() throws IOException {
        keyboard.close();
        return this;
    }

    String screen() {
        return screen.toString(UTF_8);
    }

    /** Waits for its end. The cause of a {@link CompletionException} is what the command would complain of. */
    int exitCode() {
        return exitCode.join();
    }

    /** Waits for its end, and returns the lines that it printed. */
    List<String> lines() {
        exitCode();
        return screen().lines().toList();
    }

    private void complete(Callable<Integer> command) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                exitCode.complete(command.call());
            } catch (Exception failure) {
                exitCode.completeExceptionally(failure);
            }
        });
    }
}
