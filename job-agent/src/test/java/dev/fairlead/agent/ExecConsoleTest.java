package dev.fairlead.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.step.ExecClient;
import dev.fairlead.step.PosixSignal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExecConsoleTest {
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private final ExecConsole console =
            new ExecConsole(Path.of("/"), OutputStream.nullOutputStream(), exitCode::complete);

    @Test
    void aCallerThatFallsSilentHasHungUp() throws IOException {
        Pipe pipe = Pipe.open();
        try (var _ = pipe.sink()) {
            console.listen(Channels.newInputStream(pipe.source()), Duration.ofMillis(20));

            assertThat(exitCode.join()).isEqualTo(129);
        }
    }

    @Test
    void anInterruptEndsACommandThatHasNoStepYet() throws IOException {
        Pipe pipe = Pipe.open();
        try (OutputStream toCommand = Channels.newOutputStream(pipe.sink())) {
            console.listen(Channels.newInputStream(pipe.source()), Duration.ofHours(1));
            new ExecClient(toCommand).signal(PosixSignal.parse("INT"));

            assertThat(exitCode.join()).isEqualTo(130);
        }
    }
}
