package dev.fairlead.cli.access;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobLookup;
import dev.fairlead.cli.shell.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "port-forward",
        description = "Makes ports of a running job reachable on this machine, until the job ends or Ctrl-C.",
        footer = {
            "  fairlead port-forward 42 8888",
            "  fairlead port-forward jupyter 9000:8888 :6006",
            "  fairlead port-forward --node=gpu02 43_7 8265"
        })
public final class PortForward implements Callable<Integer> {
    private static final Pattern PORTS = Pattern.compile("(?:(\\d{0,5}):)?(\\d{1,5})");
    private static final int HIGHEST_PORT = 65_535;

    private record Ports(int local, int remote) {}

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Parameters(index = "0", paramLabel = "JOB", description = "Its id, that of a task, or the name of one of yours.")
    private String job = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "[LOCAL:]PORT",
            description = "A port in the job. It is the same here unless LOCAL is given; :PORT takes a free one.")
    private List<String> ports = new ArrayList<>();

    @Option(
            names = {"-w", "--node"},
            paramLabel = "NAME",
            description = "In place of the job's first node.")
    private @Nullable String node;

    @Option(names = "--address", paramLabel = "ADDRESS", description = "Where to listen, in place of 127.0.0.1.")
    private String address = "127.0.0.1";

    PortForward(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() throws IOException {
        List<Ports> wanted = ports.stream().map(PortForward::parse).toList();
        ClusterSession session = cluster.open();
        JobRow row = JobLookup.running(session, job);
        RunningPod pod = RunningPod.of(session, row, node);
        List<PortListener> listeners = new ArrayList<>();
        try {
            for (Ports pair : wanted) {
                listeners.add(new PortListener(shell, address, pair.local, pod, pair.remote));
            }
            // So that a refusal comes now, and not at a browser's first request.
            pod.prepareToForward();
            for (PortListener listener : listeners) {
                listener.start();
                shell.out().println(Printable.of(listener + " of job " + row.label() + " on " + pod.node()));
            }
            shell.out().flush();
            pod.awaitEnd();
        } finally {
            for (PortListener listener : listeners) {
                listener.close();
            }
        }
        shell.err().println("fairlead: job " + row.label() + " no longer runs there");
        return 0;
    }

    private static Ports parse(String text) {
        Matcher given = PORTS.matcher(text);
        if (given.matches()) {
            int remote = Integer.parseInt(given.group(2));
            int local = given.group(1) == null ? remote : Integer.parseInt("0" + given.group(1));
            if (remote > 0 && Math.max(local, remote) <= HIGHEST_PORT) {
                return new Ports(local, remote);
            }
        }
        throw new BadInputException("\"" + text + "\" is not a port from 1 to 65535, such as 8888 or 9000:8888");
    }
}
