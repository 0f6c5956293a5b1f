package dev.fairlead.plugin.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.StepEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows a pod's step log. It keeps the file open, so the last lines can be read after the kubelet has removed it. */
final class StepLogReader implements AutoCloseable {
    private static final int LONGEST_LINE = 1 << 16;

    /** Far more than the lines of all the steps that are kept. A job can write without end. */
    private static final long MOST_BYTES = 4 << 20;

    private final Path file;
    private @Nullable FileChannel channel;
    private long position;
    private boolean inLongLine;

    /** Takes the kubelet's folder of all pods. */
    StepLogReader(Path pods, String podUid) {
        file = pods.resolve(podUid)
                .resolve("volumes/kubernetes.io~empty-dir")
                .resolve(StepEvent.VOLUME)
                .resolve(StepEvent.FILE);
    }

    /** Passes on the events of the whole lines that have been added since the last call. */
    void read(Consumer<StepEvent> events) {
        if (channel == null) {
            channel = UntrustedFile.open(file).orElse(null);
        }
        FileChannel open = channel;
        if (open == null) {
            return;
        }
        try {
            long end = Math.min(open.size(), MOST_BYTES);
            long before = -1;
            while (before < position && position < end) {
                before = position;
                ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(end - position, LONGEST_LINE));
                int count = open.read(bytes, position);
                position += lines(bytes.array(), count, events);
            }
        } catch (IOException unreadable) {
            // The next sample tries again from the same place.
        }
    }

    /** Returns how many bytes are done with. */
    private int lines(byte[] bytes, int count, Consumer<StepEvent> events) {
        int start = 0;
        for (int at = 0; at < count; at++) {
            if (bytes[at] == '\n') {
                if (!inLongLine) {
                    StepEvent.parse(new String(bytes, start, at - start, UTF_8)).ifPresent(events);
                }
                inLongLine = false;
                start = at + 1;
            }
        }
        if (start == 0 && count == LONGEST_LINE) {
            inLongLine = true;
            return count;
        }
        return start;
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException onlyRead) {
            // Nothing was written that could be lost.
        }
    }
}
