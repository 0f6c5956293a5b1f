package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** One message on a {@link Channel}. What its number and payload mean depends on its kind. */
final class Frame {

    /** A call begins with one of the first seven, and what it set up ends when the caller hangs up. */
    enum Kind {
        /** The first agent to another: you are part of this job. */
        JOIN,
        /** srun to the first agent, with StepRequests. The answer is GRANTED with Steps, perhaps after BUSY, or REFUSED. */
        STEP,
        /** srun to a node's agent, with a {@link Launch}. */
        LAUNCH,
        /** To the first agent: requeue or cancel the job. The answer is GRANTED or REFUSED. */
        END,
        /** sattach to the first agent, for the step of this number. The answer is GRANTED with Steps, or REFUSED. */
        LAYOUT,
        /** sattach to a node's agent, for the step of this number. GRANTED has the number 1 if it has a terminal. */
        ATTACH,
        /** An agent to the first: a process of a step was killed for its memory. The answer is GRANTED. */
        OUT_OF_MEMORY,
        /** To srun: the step must wait. To sattach: output is left out, since it does not keep up. */
        BUSY,
        GRANTED,
        REFUSED,
        /** The first agent to another: find the processes of the step of this number. The answer is CLOCK. */
        PREPARE,
        /** A question for the time, and its answer in microseconds. */
        CLOCK,
        /**
         * srun to the first agent: send the signal of this number to my step. That one to another: send it to those
         * that you have prepared, at the time in the payload.
         */
        SIGNAL,
        /** Another agent to the first: my kubelet has sent TERM. */
        TERMINATED,
        /** With the new {@link WindowSize} of the step's terminal. */
        RESIZE,
        /** Input for the task of this number, or all; without a payload, its end. The next is sent only after TAKEN. */
        INPUT,
        TAKEN,
        /** Between srun and a node, about the ranks of an MPI program. */
        MPI,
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

    int length() {
        return length;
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
