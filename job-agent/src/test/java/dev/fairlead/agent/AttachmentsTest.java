package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AttachmentsTest {
    @Test
    void aTaskDoesNotWaitForAnSattachThatReadsNothingWhichIsToldOfTheGapAndTheEnd() throws IOException {
        Attachments attachments = new Attachments();
        Pipe pipe = Pipe.open();
        Channel agentsEnd =
                new Channel(InputStream.nullInputStream(), Channels.newOutputStream(pipe.sink()), pipe.sink());
        byte[] lines = "0123456789\n".repeat(1000).getBytes(UTF_8);
        List<Frame.Kind> heard = new ArrayList<>();
        try (var _ = attachments.add(agentsEnd, false);
                OutputStream task = attachments.stream(Frame.Kind.OUTPUT, 0);
                Channel sattach = new Channel(
                        Channels.newInputStream(pipe.source()), OutputStream.nullOutputStream(), pipe.source())) {
            for (int write = 0; write < 1000; write++) {
                task.write(lines);
            }
            attachments.exited(0, 3);

            while (!heard.contains(Frame.Kind.EXIT)) {
                heard.add(sattach.receive().kind());
            }
        }
        assertThat(heard).hasSizeLessThan(200).endsWith(Frame.Kind.OUTPUT, Frame.Kind.BUSY, Frame.Kind.EXIT);
    }
}
