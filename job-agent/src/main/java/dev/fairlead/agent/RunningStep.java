package dev.fairlead.agent;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.request.TimeLimit;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.Step;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/** srun's side of a step that has its nodes: it relays input, output and signals until every task has ended. */
final class RunningStep {
    private static final Duration GRACE = Duration.ofSeconds(30);
    static final int LOST = 128 + 9;

    /** What the nodes of one component run, and where their output goes. Most steps have just one. */
    record Component(Step step, Launch launch, OutputStream out, OutputStream err) {}

    private final List<Component> components;
    private final List<JobNode> nodes;
    private final Channel head;
    private final Console console;
    private final List<Channel> agents = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Integer> exitCodes = new LinkedBlockingQueue<>();

    /** The head is the connection on which the first agent granted the step. */
    RunningStep(List<Component> components, List<JobNode> nodes, Channel head, Console console) {
        this.components = components;
        this.nodes = nodes;
        this.head = head;
        this.console = console;
    }

    /** Returns the worst exit code: that of a signal if any task died of one, and else the highest. */
    int run(AgentConnections connections, TimeLimit limit, boolean killOnBadExit)
            throws IOException, InterruptedException {
        try (StepInputs inputs = new StepInputs(console);
                Closeable _ = hasTerminal() ? console.takeTerminal(this::resize) : null) {
            launch(connections, inputs);
            console.onSignal(this::signal);
            inputs.start();
            return awaitTasks(limit, killOnBadExit);
        }
    }

    private void launch(AgentConnections connections, StepInputs inputs) throws IOException {
        Queue<Channel> unused = new ArrayDeque<>();
        for (Component component : components) {
            inputs.open(component.launch);
            for (Step.Part part : component.step.parts()) {
                unused.add(connections.call(part.node()));
            }
        }
        for (Component component : components) {
            for (Step.Part part : component.step.parts()) {
                Channel agent = unused.remove();
                InputForwarder input = inputs.connect(component.launch, part, agent);
                agent.send(Frame.Kind.LAUNCH, component.launch.toString());
                agents.add(agent);
                Threads.start("node " + part.node(), () -> relay(agent, part, component, input));
            }
        }
    }

    private int awaitTasks(TimeLimit limit, boolean killOnBadExit) throws InterruptedException {
        int tasks = components.stream()
                .mapToInt(component -> component.step.request().tasks())
                .sum();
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
            worst = worse(worst, code);
        }
        agents.forEach(Channel::close);
        return worst;
    }

    static int worse(int one, int other) {
        return weight(other) > weight(one) ? other : one;
    }

    private static int weight(int exitCode) {
        return PosixSignal.behind(exitCode).isPresent() ? 256 + exitCode : exitCode;
    }

    private void relay(Channel agent, Step.Part part, Component component, InputForwarder input) {
        String node = nodes.get(part.node()).name();
        int left = part.tasks().size();
        try (agent) {
            while (left > 0) {
                Frame frame = agent.receive();
                switch (frame.kind()) {
                    case OUTPUT -> print(frame, component.out);
                    case ERROR -> print(frame, component.err);
                    case TAKEN -> input.taken(agent);
                    case EXIT -> {
                        left--;
                        ended(node, frame.number(), Integer.parseInt(frame.text()));
                    }
                    default -> throw new IOException("unexpected " + frame.kind());
                }
            }
        } catch (IOException failure) {
            error(node + ": " + requireNonNullElse(failure.getMessage(), "its agent has gone"));
            exitCodes.addAll(Collections.nCopies(left, LOST));
        }
        agents.remove(agent);
        input.remove(agent);
    }

    private synchronized void print(Frame frame, OutputStream to) throws IOException {
        frame.writeTo(to);
    }

    private void ended(String node, int task, int code) {
        if (code != 0) {
            error(node + ": task " + task + ": "
                    + PosixSignal.behind(code).map(PosixSignal::obituary).orElse("Exited with exit code " + code));
        }
        exitCodes.add(code);
    }

    private void cancel(String cause) throws InterruptedException {
        Component first = components.getFirst();
        error("*** STEP " + first.launch.variables().get("SLURM_JOB_ID") + "."
                + first.step.id() + " CANCELLED " + cause + " ***");
        signal(PosixSignal.TERM);
        Thread.sleep(GRACE);
        signal(PosixSignal.KILL);
    }

    /** Through the first agent, which makes it reach all nodes at once, and whose connections carry no output. */
    private void signal(PosixSignal signal) {
        head.offer(Frame.Kind.SIGNAL, signal.number(), "");
    }

    private void resize(WindowSize size) {
        agents.forEach(agent -> agent.offer(Frame.Kind.RESIZE, 0, size.toString()));
    }

    private boolean hasTerminal() {
        return components.getFirst().launch.terminal() != null;
    }

    /** A terminal that passes every byte as it is does not return to the margin by itself. */
    private void error(String message) {
        System.err.println("srun: error: " + message + (hasTerminal() ? "\r" : ""));
    }
}
