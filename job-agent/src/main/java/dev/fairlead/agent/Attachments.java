package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Those who follow one step's tasks on this node with sattach. The tasks never wait for them. */
final class Attachments {
    /** The output that a newcomer is shown first: the ends of the last few writes. */
    private static final int RECENT_WRITES = 32;

    private static final int RECENT_BYTES_OF_A_WRITE = 1024;
    private static final int LARGEST_BACKLOG = 1 << 20;

    private final Deque<Frame> recent = new ArrayDeque<>();
    private final List<Frame> exits = new ArrayList<>();
    private final List<Attachment> attached = new ArrayList<>();
    private boolean ended;

    private static final class Attachment {
        final Deque<Frame> backlog = new ArrayDeque<>();
        long bytes;
        boolean isLosing;

        void add(Frame frame) {
            backlog.add(frame);
            bytes += frame.length();
        }
    }

    /** Sends to it until the result is closed or the step has ended, and then hangs up. */
    synchronized Closeable add(Channel sattach, boolean hasTerminal) {
        Attachment attachment = new Attachment();
        attachment.add(frame(Frame.Kind.GRANTED, hasTerminal ? 1 : 0, ""));
        recent.forEach(attachment::add);
        exits.forEach(attachment::add);
        attached.add(attachment);
        Thread sender = Threads.start("sattach", () -> {
            try (sattach) {
                for (Frame frame = next(attachment); frame != null; frame = next(attachment)) {
                    sattach.send(frame.kind(), frame.number(), frame.payload(), 0, frame.length());
                }
            }
        });
        return () -> {
            remove(attachment);
            sender.interrupt();
        };
    }

    /** Takes what one task prints, as OUTPUT or as ERROR. */
    OutputStream stream(Frame.Kind kind, int rank) {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                printed(kind, rank, bytes, offset, offset + length);
            }
        };
    }

    synchronized void exited(int rank, int status) {
        Frame exit = frame(Frame.Kind.EXIT, rank, Integer.toString(status));
        exits.add(exit);
        for (Attachment attachment : attached) {
            attachment.add(exit);
        }
        notifyAll();
    }

    synchronized void end() {
        ended = true;
        notifyAll();
    }

    private synchronized void printed(Frame.Kind kind, int rank, byte[] bytes, int from, int to) {
        int start = Math.max(from, to - RECENT_BYTES_OF_A_WRITE);
        if (start > from) {
            recent.clear(); // so that what is kept has no gap
            while (start < to && bytes[start - 1] != '\n') {
                start++;
            }
        } else if (recent.size() == RECENT_WRITES) {
            recent.removeFirst();
        }
        recent.add(new Frame(kind, rank, Arrays.copyOfRange(bytes, start, to), to - start));

        for (Attachment attachment : attached) {
            boolean isFull = attachment.bytes >= LARGEST_BACKLOG || (attachment.isLosing && attachment.bytes > 0);
            if (!isFull) {
                attachment.add(new Frame(kind, rank, Arrays.copyOfRange(bytes, from, to), to - from));
            } else if (!attachment.isLosing) {
                attachment.add(frame(Frame.Kind.BUSY, 0, ""));
            }
            attachment.isLosing = isFull;
            notifyAll();
        }
    }

    private synchronized @Nullable Frame next(Attachment attachment) throws InterruptedException {
        while (attachment.backlog.isEmpty() && !ended) {
            wait();
        }
        Frame frame = attachment.backlog.poll();
        attachment.bytes -= frame == null ? 0 : frame.length();
        return frame;
    }

    private synchronized void remove(Attachment attachment) {
        attached.remove(attachment);
    }

    private static Frame frame(Frame.Kind kind, int number, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new Frame(kind, number, bytes, bytes.length);
    }
}
