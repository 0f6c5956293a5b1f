package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.Lines;
import dev.fairlead.step.StepRequest;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** The first process of a script job's container. It runs srun's tasks, and on the first node the {@link Head} too. */
final class NodeAgent {
    private final PodPaths paths;
    private final Map<String, String> container;
    private final Briefing briefing;
    private final AgentConnections connections;
    private final StepLog log;
    private final LocalSteps steps = new LocalSteps();
    private final Follower follower = new Follower(steps);
    private final OomKills oomKills;
    private final Head head;

    NodeAgent(PodPaths paths, Map<String, String> container) throws IOException {
        this.paths = paths;
        this.container = container;
        this.briefing = paths.briefing();
        this.connections = new AgentConnections(paths, briefing);
        this.log = new StepLog(paths);
        this.oomKills = new OomKills(paths.cgroup());
        this.head = new Head(paths, briefing, steps, oomKills);
    }

    int run() throws IOException, InterruptedException {
        // On a terminal, these keys are meant for the script.
        Signals.handle("INT", () -> {});
        Signals.handle("TERM", briefing.rank() == 0 ? head::terminate : follower::terminate);
        try (Closeable _ = connections.answer(this::serve)) {
            if (briefing.rank() == 0) {
                return head.run(connections, new Script(paths, briefing, container), log);
            }
            follower.awaitRelease();
            return 0;
        } finally {
            steps.killAll();
        }
    }

    private void serve(Channel caller) throws IOException, InterruptedException {
        Frame first = caller.receive();
        switch (first.kind()) {
            case JOIN -> follower.follow(caller);
            case STEP ->
                head.leases()
                        .lease(
                                Lines.parse(first.text()).all("request").stream()
                                        .map(StepRequest::parse)
                                        .toList(),
                                caller);
            case LAYOUT -> head.leases().describe(first.number(), caller);
            case ATTACH -> steps.attach(first.number(), caller);
            case END -> head.endOnRequest(first.text(), caller);
            case OUT_OF_MEMORY -> {
                head.noteOutOfMemory();
                caller.send(Frame.Kind.GRANTED, "");
            }
            case LAUNCH -> {
                Launch launch = Launch.parse(first.text());
                int step = launch.steps().getFirst().id();
                var memory = new StepOomWatch(oomKills, container.get("SLURM_JOB_ID") + "." + step, connections);
                steps.run(step, new LocalTasks(launch, caller, briefing, container, log, memory));
            }
            default -> throw new IOException("a call cannot begin with " + first.kind());
        }
    }
}
