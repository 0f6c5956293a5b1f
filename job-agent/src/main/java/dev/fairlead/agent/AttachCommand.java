package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.Lines;
import dev.fairlead.step.Step;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** sattach: follows the tasks of a running step and gives them its input. They do not notice when it goes. */
final class AttachCommand {
    private final PodPaths paths;
    private final Briefing briefing;
    private final Map<String, String> environment;
    private final Console console;
    private final InputForwarder input = new InputForwarder();
    private final BlockingQueue<Integer> exitCodes = new LinkedBlockingQueue<>();
    private final Set<String> openLines = new HashSet<>();

    AttachCommand(PodPaths paths, Map<String, String> environment, Console console) throws IOException {
        this.paths = paths;
        this.briefing = paths.briefing();
        this.environment = environment;
        this.console = console;
    }

    /** Returns the exit code that the step's srun does. */
    int run(List<String> arguments) throws IOException, InterruptedException {
        AttachOptions options = AttachOptions.parse(arguments);
        AgentConnections connections = new AgentConnections(paths, briefing);
        List<Step.Part> parts = layout(options, connections);
        int tasks = parts.stream().mapToInt(part -> part.tasks().size()).sum();
        if (options.layout()) {
            printLayout(parts, tasks);
            return 0;
        }
        options.filters().forEach((filter, task) -> {
            if (task >= tasks) {
                throw new InvalidRequestException(filter + ": step " + options.name() + " has no task " + task);
            }
        });

        List<Channel> agents = new ArrayList<>();
        for (Step.Part part : parts) {
            agents.add(connections.call(part.node()));
            agents.getLast().send(Frame.Kind.ATTACH, options.step(), "");
            input.add(agents.getLast());
        }
        WindowSize size = options.terminal() ? console.window() : null;
        if (options.terminal() && (size == null || agents.getFirst().receive().number() == 0)) {
            throw new InvalidRequestException(
                    "--pty: " + (size == null ? "the input is no terminal" : "the step was started without it"));
        }
        try (Closeable _ = size == null ? null : console.takeTerminal(changed -> resize(agents, changed))) {
            if (size != null) {
                resize(agents, size);
            }
            int width = Integer.toString(tasks - 1).length();
            for (int place = 0; place < parts.size(); place++) {
                Channel agent = agents.get(place);
                Step.Part part = parts.get(place);
                Threads.start("node", () -> exitCodes.add(relay(agent, part, options, width)));
            }
            input.start(console.input(), options.filters().getOrDefault(AttachOptions.INPUT, TaskInputs.ALL));
            int worst = 0;
            for (int left = parts.size(); left > 0; left--) {
                worst = RunningStep.worse(worst, exitCodes.take());
            }
            return worst;
        }
    }

    private List<Step.Part> layout(AttachOptions options, AgentConnections connections) throws IOException {
        if (!JobIds.isOwn(options.job(), environment)) {
            throw new InvalidRequestException("step " + options.name() + " is not of this job");
        }
        try (Channel head = connections.call(0)) {
            head.send(Frame.Kind.LAYOUT, options.step(), "");
            Frame answer = head.receive();
            if (answer.kind() != Frame.Kind.GRANTED) {
                throw new IOException("step " + options.name() + " is not running");
            }
            return Lines.parse(answer.text()).all("step").stream()
                    .flatMap(step -> Step.parse(step).parts().stream())
                    .toList();
        }
    }

    private void printLayout(List<Step.Part> parts, int tasks) throws IOException {
        List<String> names = parts.stream().map(this::nodeOf).toList();
        StringBuilder text = new StringBuilder("Job step layout:\n");
        text.append("\t" + tasks + " tasks, " + parts.size() + " nodes (" + HostList.compress(names) + ")\n\n");
        for (int place = 0; place < parts.size(); place++) {
            List<Integer> ranks = parts.get(place).tasks();
            text.append("\tNode " + place + " (" + names.get(place) + "), " + ranks.size() + " task(s): "
                    + ranks.stream().map(String::valueOf).collect(joining(" ")) + "\n");
        }
        console.output().write(text.toString().getBytes(UTF_8));
    }

    /** Returns the worst exit code of the node's tasks. An agent hangs up at once if they had all ended before. */
    private int relay(Channel agent, Step.Part part, AttachOptions options, int width) {
        int worst = 0;
        boolean heard = false;
        try (agent) {
            for (int left = part.tasks().size(); left > 0; heard = true) {
                Frame frame = agent.receive();
                switch (frame.kind()) {
                    case OUTPUT -> print(frame, AttachOptions.OUTPUT, console.output(), options, width);
                    case ERROR -> print(frame, AttachOptions.ERROR, System.err, options, width);
                    case TAKEN -> input.taken(agent);
                    case BUSY ->
                        System.err.println(
                                "sattach: error: output of " + nodeOf(part) + " came too fast, and some is left out");
                    case EXIT -> {
                        left--;
                        worst = RunningStep.worse(worst, Integer.parseInt(frame.text()));
                    }
                    default -> {}
                }
            }
        } catch (IOException failure) {
            if (heard) {
                System.err.println("sattach: error: " + nodeOf(part) + ": the step was killed, or its agent has gone");
                worst = RunningStep.worse(worst, RunningStep.LOST);
            }
        }
        input.remove(agent);
        return worst;
    }

    private synchronized void print(Frame frame, String filter, OutputStream to, AttachOptions options, int width)
            throws IOException {
        if (!options.passes(filter, frame.number())) {
            return;
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        String stream = filter + frame.number();
        boolean isOpen = openLines.remove(stream);
        for (byte next : frame.payload()) {
            if (!isOpen && options.label()) {
                text.writeBytes(OutputCopier.label(frame.number(), width).getBytes(UTF_8));
            }
            text.write(next);
            isOpen = next != '\n';
        }
        if (isOpen) {
            openLines.add(stream);
        }
        text.writeTo(to);
    }

    private static void resize(List<Channel> agents, WindowSize size) {
        agents.getFirst().offer(Frame.Kind.RESIZE, 0, size.toString());
    }

    private String nodeOf(Step.Part part) {
        return briefing.nodes().get(part.node()).name();
    }
}
