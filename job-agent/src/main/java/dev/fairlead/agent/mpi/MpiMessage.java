package dev.fairlead.agent.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * What srun, a node's agent and that node's {@link PmixServer} tell each other about the ranks of one step.
 *
 * @param data bytes, one to a character
 */
record MpiMessage(Kind kind, int rank, int number, String text, String data) {
    enum Kind {
        /** The rank has initialised its library. */
        JOINED,
        FINALIZED,
        /** Its connection has closed before it finalized. */
        LOST,
        /** End the step, with the number as its exit code and the text as the cause. */
        ABORT,
        /**
         * The ranks on the sender's node have reached a fence, and bring the data. The text lists who takes part, and is
         * empty for all. From srun: so have those of every node, and the data is the last part of what they brought.
         */
        FENCE,
        /** From srun: an earlier part of the next fence's data. */
        FENCE_PART,
        /** Asks for what the rank has published. From srun, the number is the node that asks. */
        FETCH,
        /** The answer, for the node of this number. The text is PMIx's status. */
        FETCHED,
        /** A line for srun's standard error. */
        NOTICE,
        /** To the PMIx server, with the {@link RankLayout}. It answers with VARIABLES for each rank, or with ABORT. */
        START,
        VARIABLES
    }

    /** The number of a fence, which says whose it is. */
    static final int OF_PMI = 1;

    static final int OF_PMIX = 2;

    private static final int LARGEST_FIELD = 15 << 20;

    static MpiMessage about(Kind kind, int rank) {
        return new MpiMessage(kind, rank, 0, "", "");
    }

    static MpiMessage saying(Kind kind, int rank, String text) {
        return new MpiMessage(kind, rank, 0, text, "");
    }

    static MpiMessage abort(int rank, int exitCode, String cause) {
        return new MpiMessage(Kind.ABORT, rank, exitCode, cause, "");
    }

    static MpiMessage parse(byte[] bytes) throws IOException {
        return read(new DataInputStream(new ByteArrayInputStream(bytes)));
    }

    static MpiMessage read(DataInputStream in) throws IOException {
        int kind = in.readUnsignedByte();
        if (kind >= Kind.values().length) {
            throw new IOException("an MPI message of the unknown kind " + kind);
        }
        return new MpiMessage(
                Kind.values()[kind],
                in.readInt(),
                in.readInt(),
                new String(field(in), UTF_8),
                new String(field(in), ISO_8859_1));
    }

    private static byte[] field(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > LARGEST_FIELD) {
            throw new IOException("an MPI message of " + length + " bytes");
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    @SuppressWarnings("EnumOrdinal") // Both ends run the same jar.
    byte[] bytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            byte[] words = text.getBytes(UTF_8);
            out.writeByte(kind.ordinal());
            out.writeInt(rank);
            out.writeInt(number);
            out.writeInt(words.length);
            out.write(words);
            out.writeInt(data.length());
            out.write(data.getBytes(ISO_8859_1));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }
}
