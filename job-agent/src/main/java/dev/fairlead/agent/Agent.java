package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The agent's command line, which only the operator, the commands and the launchers in {@code bin/} write. */
public final class Agent {
    private Agent() {}

    public static void main(String[] arguments) throws InterruptedException {
        System.exit(run(new PodPaths(Path.of("/fairlead")), List.of(arguments)));
    }

    static int run(PodPaths paths, List<String> words) throws InterruptedException {
        String verb = words.isEmpty() ? "" : words.getFirst();
        List<String> rest = words.isEmpty() ? words : words.subList(1, words.size());
        try {
            Map<String, String> environment = Launcher.takeEnvironment();
            return switch (verb) {
                case "setup" -> new Setup(paths).run(Path.of(words.get(1)));
                case "hosts" -> Peers.writeHosts(paths, Path.of("/etc/hosts"), Path.of(words.get(1)));
                case "run" -> new NodeAgent(paths, environment).run();
                case "srun" -> new StepCommand(paths, environment, new LocalConsole()).run(rest);
                case "sattach" -> new AttachCommand(paths, environment, new LocalConsole()).run(rest);
                case "exec-srun" -> new ExecCommands(paths, environment).srun(rest);
                case "exec-callers-srun" -> new ExecCommands(paths, environment, true).srun(rest);
                case "exec-sattach" -> new ExecCommands(paths, environment).sattach(rest);
                case "requeue", "cancel" ->
                    askToEnd(paths, verb.equals("requeue") ? Briefing.REQUEUE : Briefing.CANCEL);
                default ->
                    throw new IOException(
                            "usage: agent setup|hosts|run|srun|sattach|exec-srun|exec-callers-srun|exec-sattach|requeue|cancel");
            };
        } catch (IOException | IllegalArgumentException failure) {
            String command = verb.endsWith("srun") ? "srun" : verb.endsWith("sattach") ? "sattach" : "fairlead";
            System.err.println(command + ": error: " + failure.getMessage());
            if (List.of("setup", "hosts", "run").contains(verb)) {
                paths.writeTerminationMessage(String.valueOf(failure.getMessage()));
            }
            return 1;
        }
    }

    private static int askToEnd(PodPaths paths, String how) throws IOException {
        try (Channel head = new AgentConnections(paths, paths.briefing()).call(0)) {
            head.send(Frame.Kind.END, how);
            Frame answer = head.receive();
            if (answer.kind() == Frame.Kind.REFUSED) {
                System.err.println(answer.text());
                return 1;
            }
            return 0;
        }
    }
}
