package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.Lines;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.StepRequest;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** The first process of a script job's container. It runs srun's tasks, and on the first node the {@link Head} too. */
final class NodeAgent {
    private final PodPaths paths;
    private final Map<String, String> container;
    private final Briefing briefing;
    private final AgentConnections connections;
    private final Set<LocalTasks> steps = ConcurrentHashMap.newKeySet();
    private final CountDownLatch released = new CountDownLatch(1);
    private final Head head;

    NodeAgent(PodPaths paths, Map<String, String> container) throws IOException {
        this.paths = paths;
        this.container = container;
        this.briefing = paths.briefing();
        this.connections = new AgentConnections(paths, briefing);
        this.head = new Head(paths, briefing, this::tasks);
    }

    int run() throws IOException, InterruptedException {
        // On a terminal, these keys are meant for the script.
        Signals.handle("INT", () -> {});
        Signals.handle("TERM", briefing.rank() == 0 ? head::terminate : this::windUp);
        try (Closeable _ = connections.answer(this::serve)) {
            if (briefing.rank() == 0) {
                return head.run(connections, new Script(paths, briefing, container));
            }
            released.await();
            return 0;
        } finally {
            Signals.send(PosixSignal.KILL, tasks());
        }
    }

    private void serve(Channel caller) throws IOException, InterruptedException {
        Frame first = caller.receive();
        switch (first.kind()) {
            case JOIN -> follow(caller);
            case STEP ->
                head.lease(
                        Lines.parse(first.text()).all("request").stream()
                                .map(StepRequest::parse)
                                .toList(),
                        caller);
            case END -> head.endOnRequest(first.text(), caller);
            case LAUNCH -> {
                LocalTasks tasks = new LocalTasks(Launch.parse(first.text()), caller, briefing, container);
                steps.add(tasks);
                try {
                    tasks.run();
                } finally {
                    steps.remove(tasks);
                }
            }
            default -> throw new IOException("a call cannot begin with " + first.kind());
        }
    }

    /** The job is over when the first agent hangs up. */
    private void follow(Channel first) throws IOException {
        try {
            first.send(Frame.Kind.GRANTED, "");
            while (true) {
                Signals.send(new PosixSignal(first.receive().number()), tasks());
            }
        } finally {
            released.countDown();
        }
    }

    /** The kubelet's KILL follows if the tasks take too long. */
    private void windUp() {
        Signals.send(PosixSignal.TERM, tasks());
        Threads.start("wind up", () -> {
            while (!steps.isEmpty()) {
                Thread.sleep(Head.TICK);
            }
            released.countDown();
        });
    }

    private List<ProcessHandle> tasks() {
        return steps.stream().flatMap(step -> step.processes().stream()).toList();
    }
}
