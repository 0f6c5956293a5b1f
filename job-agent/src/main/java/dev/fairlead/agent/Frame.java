package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** One message on a {@link Channel}. What its number and payload mean depends on its kind. */
final class Frame {

    /** A call begins with one of the first four, and what it set up ends when the caller hangs up. */
    enum Kind {
        /** The first agent to another: you are part of this job. */
        JOIN,
        /** srun to the first agent, with StepRequests. The answer is GRANTED with Steps, perhaps after BUSY, or REFUSED. */
        STEP,
        /** srun to a node's agent, with a {@link Launch}. */
        LAUNCH,
        /** To the first agent: requeue or cancel the job. The answer is GRANTED or REFUSED. */
        END,
        BUSY,
        GRANTED,
        REFUSED,
        /** Send the signal of this number to the tasks. */
        SIGNAL,
        /** Input for the tasks; without a payload, its end. The next is sent only after TAKEN. */
        INPUT,
        TAKEN,
        OUTPUT,
        ERROR,
        /** The task of this number has ended, with the code in the payload. */
        EXIT
    }

    private final Kind kind;
    private final int number;
    private final byte[] buffer;
    private final int length;

    Frame(Kind kind, int number, byte[] buffer, int length) {
        this.kind = kind;
        this.number = number;
        this.buffer = buffer;
        this.length = length;
    }

    Kind kind() {
        return kind;
    }

    int number() {
        return number;
    }

    byte[] payload() {
        return Arrays.copyOf(buffer, length);
    }

    String text() {
        return new String(buffer, 0, length, UTF_8);
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(buffer, 0, length);
    }
}
