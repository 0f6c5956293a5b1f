package dev.fairlead.step;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** What an {@link ExecClient} and the agent's command send each other, on that command's standard input and output. */
public final class ExecMessage {
    public static final int LARGEST_PAYLOAD = 1 << 16;

    /** Each is sent as its first letter. */
    public enum Kind {
        /** The client is still there. */
        HEARTBEAT,
        /** Without a payload, the end of the input. The next is sent only after TAKEN. */
        INPUT,
        TAKEN,
        /** One byte, the signal's number. */
        SIGNAL,
        /** Rows and columns, in two bytes each. */
        RESIZE,
        OUTPUT,
        /** A piece of the caller's variables, as {@link Variables#pack} has them. One without a payload ends them. */
        VARIABLES
    }

    private final Kind kind;
    private final byte[] payload;

    public ExecMessage(Kind kind, byte... payload) {
        this.kind = kind;
        this.payload = payload;
    }

    /** Throws EOFException when the other side has gone. */
    public static ExecMessage readFrom(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        int letter = in.readUnsignedByte();
        for (Kind kind : Kind.values()) {
            if (kind.name().charAt(0) == letter) {
                int length = in.readInt();
                if (length < 0 || length > LARGEST_PAYLOAD) {
                    throw new IOException("a message of " + length + " bytes");
                }
                byte[] payload = new byte[length];
                in.readFully(payload);
                return new ExecMessage(kind, payload);
            }
        }
        throw new IOException("a message of the unknown kind " + letter);
    }

    public Kind kind() {
        return kind;
    }

    public byte[] payload() {
        return payload;
    }

    /** Several threads may write to one stream. */
    public void writeTo(OutputStream out) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(1 + Integer.BYTES + payload.length)
                .put((byte) kind.name().charAt(0))
                .putInt(payload.length)
                .put(payload);
        synchronized (out) {
            out.write(bytes.array());
            out.flush();
        }
    }
}
