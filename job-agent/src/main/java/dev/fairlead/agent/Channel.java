package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A connection that carries frames. Nothing is queued, so a slow reader slows the writer and memory stays bounded. */
final class Channel implements Closeable {
    private static final int LARGEST_PAYLOAD = 16 << 20;
    private static final int BUFFER = 1 << 14;

    private final DataInputStream in;
    private final DataOutputStream out;
    private final Closeable socket;
    private byte[] received = new byte[BUFFER];

    Channel(InputStream in, OutputStream out, Closeable socket) {
        this.in = new DataInputStream(new BufferedInputStream(in, BUFFER));
        this.out = new DataOutputStream(new BufferedOutputStream(out, BUFFER));
        this.socket = socket;
    }

    void send(Frame.Kind kind, String text) throws IOException {
        send(kind, 0, text);
    }

    void send(Frame.Kind kind, int number, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        send(kind, number, bytes, 0, bytes.length);
    }

    synchronized void send(Frame.Kind kind, int number, byte[] bytes, int offset, int length) throws IOException {
        out.writeUTF(kind.name());
        out.writeInt(number);
        out.writeInt(length);
        out.write(bytes, offset, length);
        out.flush();
    }

    /** For a peer that may have gone, in which case the reader finds out. */
    void offer(Frame.Kind kind, int number, String text) {
        try {
            send(kind, number, text);
        } catch (IOException gone) {
            close();
        }
    }

    /** Likewise. */
    void offerMpi(byte[] message) {
        try {
            send(Frame.Kind.MPI, 0, message, 0, message.length);
        } catch (IOException gone) {
            close();
        }
    }

    /** The frame's payload holds until the next call. One thread calls this. */
    Frame receive() throws IOException {
        Frame.Kind kind = Frame.Kind.valueOf(in.readUTF());
        int number = in.readInt();
        int length = in.readInt();
        if (length < 0 || length > LARGEST_PAYLOAD) {
            throw new IOException("a message of " + length + " bytes");
        }
        received = received.length < length ? new byte[length] : received;
        in.readFully(received, 0, length);
        return new Frame(kind, number, received, length);
    }

    /** Each write is one frame. */
    OutputStream stream(Frame.Kind kind) {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                send(kind, 0, bytes, offset, length);
            }
        };
    }

    @Override
    @SuppressWarnings("EmptyCatch") // It is closed, or was broken already.
    public void close() {
        try {
            socket.close();
        } catch (IOException _) {
        }
    }
}
