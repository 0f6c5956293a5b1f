package dev.fairlead.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.agent.mpi.MpiCoordinator;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.MpiType;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.Step;
import dev.fairlead.step.StepTiming;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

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
    private final AtomicBoolean cancelled = new AtomicBoolean();
    private @Nullable MpiCoordinator mpi;

    /** The head is the connection on which the first agent granted the step. */
    RunningStep(List<Component> components, List<JobNode> nodes, Channel head, Console console) {
        this.components = components;
        this.nodes = nodes;
        this.head = head;
        this.console = console;
    }

    /** Returns the worst exit code: that of a signal if any task died of one, and else the highest, unless MPI has failed. */
    int run(AgentConnections connections, StepTiming timing) throws IOException, InterruptedException {
        try (StepInputs inputs = new StepInputs(console);
                Closeable _ = hasTerminal() ? console.takeTerminal(this::resize) : null) {
            launch(connections, inputs);
            console.onSignal(this::signal);
            inputs.start();
            return awaitTasks(timing);
        }
    }

    private void launch(AgentConnections connections, StepInputs inputs) throws IOException {
        List<Channel> byPlace = new ArrayList<>();
        for (Component component : components) {
            inputs.open(component.launch);
            for (Step.Part part : component.step.parts()) {
                byPlace.add(connections.call(part.node()));
            }
        }
        Launch first = components.getFirst().launch;
        if (first.mpi() != MpiType.NONE) {
            mpi = new MpiCoordinator(
                    first.ranks(nodes),
                    (place, message) -> byPlace.get(place).offerMpi(message),
                    this::error,
                    this::cancelForFailure);
        }
        List<Threads.Work> relays = new ArrayList<>();
        for (Component component : components) {
            for (Step.Part part : component.step.parts()) {
                int place = relays.size();
                Channel agent = byPlace.get(place);
                InputForwarder input = inputs.connect(component.launch, part, agent);
                agent.send(Frame.Kind.LAUNCH, component.launch.toString());
                agents.add(agent);
                relays.add(() -> relay(agent, place, part, component, input));
            }
        }
        // Only now, since what one node says may be passed on to any other.
        for (Threads.Work relay : relays) {
            Threads.start("node", relay);
        }
    }

    private int awaitTasks(StepTiming timing) throws InterruptedException {
        TimeLimit limit = timing.limit();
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
            if (code != 0 && worst == 0 && timing.killOnBadExit() && left > 1) {
                cancelForFailure();
            }
            if (left == tasks && left > 1 && timing.afterFirstExit().isPositive()) {
                killAfter(timing.afterFirstExit());
            }
            worst = worse(worst, code);
        }
        agents.forEach(Channel::close);
        return mpi == null ? worst : mpi.exitCode().orElse(worst);
    }

    static int worse(int one, int other) {
        return weight(other) > weight(one) ? other : one;
    }

    private static int weight(int exitCode) {
        return PosixSignal.behind(exitCode).isPresent() ? 256 + exitCode : exitCode;
    }

    private void relay(Channel agent, int place, Step.Part part, Component component, InputForwarder input) {
        String node = nodes.get(part.node()).name();
        List<Integer> left = new ArrayList<>(part.tasks());
        try (agent) {
            while (!left.isEmpty()) {
                Frame frame = agent.receive();
                switch (frame.kind()) {
                    case OUTPUT -> print(frame, component.out);
                    case ERROR -> print(frame, component.err);
                    case TAKEN -> input.taken(agent);
                    case MPI -> requireNonNull(mpi).receive(place, frame.payload());
                    case EXIT -> {
                        left.remove(Integer.valueOf(frame.number()));
                        ended(node, frame.number(), Integer.parseInt(frame.text()));
                    }
                    default -> throw new IOException("unexpected " + frame.kind());
                }
            }
        } catch (IOException failure) {
            error(node + ": " + requireNonNullElse(failure.getMessage(), "its agent has gone"));
            left.forEach(task -> count(task, LOST));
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
        count(task, code);
    }

    private void count(int task, int code) {
        if (mpi != null) {
            mpi.ended(task, code);
        }
        exitCodes.add(code);
    }

    private void killAfter(Duration time) {
        Threads.start("first exit", () -> {
            Thread.sleep(time);
            error("First task exited " + time.toSeconds() + "s ago");
            signal(PosixSignal.KILL);
        });
    }

    private void cancelForFailure() {
        Threads.start("cancel", () -> cancel("DUE TO TASK FAILURE"));
    }

    private void cancel(String cause) throws InterruptedException {
        if (cancelled.getAndSet(true)) {
            return;
        }
        Component first = components.getFirst();
        error("*** STEP " + first.launch.variables().get("SLURM_JOB_ID") + "." + first.step.id() + " CANCELLED " + cause
                + " ***");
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
