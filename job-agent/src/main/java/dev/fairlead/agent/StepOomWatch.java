package dev.fairlead.agent;

import java.io.IOException;
import java.util.function.Consumer;

/** Tells of the processes that are killed for their memory on this node while one step runs. */
final class StepOomWatch {
    private final OomKills kills;
    private final String step;
    private final AgentConnections connections;
    private final long atStart;

    /** The step is such as {@code 42.0}. */
    StepOomWatch(OomKills kills, String step, AgentConnections connections) {
        this.kills = kills;
        this.step = step;
        this.connections = connections;
        this.atStart = kills.total();
    }

    /** To be called before srun hears of the task's end, so that the first agent knows before the script can end. */
    synchronized void afterTask(Consumer<String> reportError) {
        long count = kills.claimAfter(atStart);
        if (count > 0) {
            reportError.accept(OomKills.describe(count, step));
            try (Channel head = connections.call(0)) {
                head.send(Frame.Kind.OUT_OF_MEMORY, "");
                head.receive();
            } catch (IOException failure) {
                reportError.accept("error: the job's first agent was not told of that: " + failure.getMessage());
            }
        }
    }
}
