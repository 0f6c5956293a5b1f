package dev.fairlead.agent;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Copies one input to the agents of some nodes, as fast as the slowest of them takes it. */
final class InputForwarder {
    private final Set<Channel> agents = new HashSet<>();
    private final Set<Channel> awaited = new HashSet<>();

    synchronized void add(Channel agent) {
        agents.add(agent);
    }

    /** On its TAKEN. */
    synchronized void taken(Channel agent) {
        awaited.remove(agent);
        notifyAll();
    }

    synchronized void remove(Channel agent) {
        agents.remove(agent);
        taken(agent);
    }

    /** The rank is that of one task, or {@link TaskInputs#ALL}. */
    void start(InputStream input, int rank) {
        Threads.start("input", () -> {
            byte[] buffer = new byte[1 << 16];
            for (int count = 0; count >= 0 && awaitRoom(); ) {
                count = read(input, buffer);
                for (Channel agent : expectAll()) {
                    try {
                        agent.send(Frame.Kind.INPUT, rank, buffer, 0, Math.max(0, count));
                    } catch (IOException itsTasksHaveEnded) {
                        remove(agent);
                    }
                }
            }
        });
    }

    /** Tasks would wait for ever on an input that neither comes nor ends. */
    private static int read(InputStream input, byte[] buffer) {
        try {
            return input.read(buffer);
        } catch (IOException failure) {
            return -1;
        }
    }

    /** False if nobody is left to take more. */
    private synchronized boolean awaitRoom() throws InterruptedException {
        while (!awaited.isEmpty()) {
            wait();
        }
        return !agents.isEmpty();
    }

    private synchronized List<Channel> expectAll() {
        awaited.addAll(agents);
        return List.copyOf(agents);
    }
}
