package dev.fairlead.agent;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.request.TimeLimit;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.Step;
import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** srun's side of a step that has its nodes: it relays input, output and signals until every task has ended. */
final class RunningStep {
    private static final Duration GRACE = Duration.ofSeconds(30);
    private static final int LOST = 128 + 9;

    /** What the nodes of one component run, and where their output goes. Most steps have just one. */
    record Component(Step step, Launch launch, OutputStream out, OutputStream err) {}

    private final List<Component> components;
    private final List<JobNode> nodes;
    private final List<Channel> agents = new CopyOnWriteArrayList<>();
    private final Semaphore inputTaken = new Semaphore(0);
    private final BlockingQueue<Integer> exitCodes = new LinkedBlockingQueue<>();

    RunningStep(List<Component> components, List<JobNode> nodes) {
        this.components = components;
        this.nodes = nodes;
    }

    /** Returns the worst exit code: that of a signal if any task died of one, and else the highest. */
    int run(AgentConnections connections, TimeLimit limit, boolean killOnBadExit)
            throws IOException, InterruptedException {
        Queue<Channel> unused = new ArrayDeque<>();
        int tasks = 0;
        for (Component component : components) {
            tasks += component.step.request().tasks();
            for (Step.Part part : component.step.parts()) {
                unused.add(connections.call(part.node()));
            }
        }
        agents.addAll(unused);
        for (Component component : components) {
            for (Step.Part part : component.step.parts()) {
                Channel agent = unused.remove();
                agent.send(Frame.Kind.LAUNCH, component.launch.toString());
                Threads.start("node " + part.node(), () -> relay(agent, part, component));
            }
        }
        for (String name : List.of("HUP", "INT", "TERM", "USR1", "USR2")) {
            Signals.handle(name, () -> signal(PosixSignal.parse(name)));
        }
        if (components.stream().anyMatch(component -> component.launch.forwardsInput())) {
            InputStream in = takeInput();
            Threads.start("input", () -> forwardInput(in));
        }
        if (!limit.isUnlimited()) {
            Threads.start("time limit", () -> {
                Thread.sleep(Duration.ofSeconds(limit.seconds()));
                cancel("DUE TO TIME LIMIT");
            });
        }

        int worst = 0;
        for (int left = tasks; left > 0; left--) {
            int code = exitCodes.take();
            if (code != 0 && worst == 0 && killOnBadExit && left > 1) {
                Threads.start("cancel", () -> cancel("DUE TO TASK FAILURE"));
            }
            worst = weight(code) > weight(worst) ? code : worst;
        }
        agents.forEach(Channel::close);
        return worst;
    }

    private static int weight(int exitCode) {
        return PosixSignal.behind(exitCode).isPresent() ? 256 + exitCode : exitCode;
    }

    private void relay(Channel agent, Step.Part part, Component component) {
        String node = nodes.get(part.node()).name();
        int left = part.tasks().size();
        try (agent) {
            while (left > 0) {
                Frame frame = agent.receive();
                switch (frame.kind()) {
                    case OUTPUT -> print(frame, component.out);
                    case ERROR -> print(frame, component.err);
                    case TAKEN -> inputTaken.release();
                    case EXIT -> {
                        left--;
                        ended(node, frame.number(), Integer.parseInt(frame.text()));
                    }
                    default -> throw new IOException("unexpected " + frame.kind());
                }
            }
        } catch (IOException failure) {
            System.err.println(
                    "srun: error: " + node + ": " + requireNonNullElse(failure.getMessage(), "its agent has gone"));
            exitCodes.addAll(Collections.nCopies(left, LOST));
        }
        agents.remove(agent);
        inputTaken.release();
    }

    private synchronized void print(Frame frame, OutputStream to) throws IOException {
        frame.writeTo(to);
    }

    private void ended(String node, int task, int code) {
        if (code != 0) {
            System.err.println("srun: error: " + node + ": task " + task + ": "
                    + PosixSignal.behind(code).map(PosixSignal::obituary).orElse("Exited with exit code " + code));
        }
        exitCodes.add(code);
    }

    /** As in Slurm, what is there already is srun's, however soon the tasks end. */
    private static InputStream takeInput() throws IOException {
        InputStream in = new BufferedInputStream(new FileInputStream(FileDescriptor.in), 1 << 16);
        if (in.available() > 0) {
            in.mark(1);
            in.read();
            in.reset();
        }
        return in;
    }

    private void forwardInput(InputStream in) throws IOException, InterruptedException {
        byte[] buffer = new byte[1 << 16];
        for (int count = 0; count >= 0 && !agents.isEmpty(); ) {
            count = in.read(buffer);
            int sent = 0;
            for (Channel agent : List.copyOf(agents)) {
                try {
                    agent.send(Frame.Kind.INPUT, 0, buffer, 0, Math.max(0, count));
                    sent++;
                } catch (IOException itsTasksHaveEnded) {
                    agents.remove(agent);
                }
            }
            inputTaken.acquire(sent);
        }
    }

    private void cancel(String cause) throws InterruptedException {
        Component first = components.getFirst();
        System.err.println("srun: error: *** STEP " + first.launch.variables().get("SLURM_JOB_ID") + "."
                + first.step.id() + " CANCELLED " + cause + " ***");
        signal(PosixSignal.TERM);
        Thread.sleep(GRACE);
        signal(PosixSignal.KILL);
    }

    private void signal(PosixSignal signal) {
        agents.forEach(agent -> agent.offer(Frame.Kind.SIGNAL, signal.number(), ""));
    }
}
