package dev.fairlead.cli.dashboard;

import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "dashboard",
        description = "Shows cards, plan, queue and shares on a read-only page on localhost, until Ctrl-C.",
        footer = {"  fairlead dashboard", "  fairlead dashboard --port 8800 --no-open"})
public final class Dashboard implements Callable<Integer> {
    private static final String NO_BROWSER = "No browser could be started. Open that address in one.";

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Option(names = "--port", paramLabel = "PORT", description = "Default: any that is free.")
    private int port;

    @Option(names = "--no-open", description = "Print the address, and start no browser.")
    private boolean stayInTerminal;

    Dashboard(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() throws InterruptedException {
        if (port < 0 || port > 65_535) {
            throw new BadInputException("--port " + port + ": a port is a number from 1 to 65535");
        }
        ClusterSession session = cluster.open();
        // Fails here, and not in the browser, if the user may not read the live API.
        session.ask(LiveApi.SHARES, ShareTree.class);
        try (PageServer server = new PageServer(port, new ClusterReader(routesOf(session)))) {
            shell.out().println(server.address());
            shell.out().flush();
            if (!stayInTerminal) {
                browse(server.singleUseAddress());
            }
            new CountDownLatch(1).await();
            return 0;
        } catch (IOException failure) {
            throw new BadInputException("--port " + port + ": " + failure.getMessage());
        }
    }

    private static ClusterReader.Routes routesOf(ClusterSession session) {
        return new ClusterReader.Routes() {
            @Override
            public <T> T ask(String route, Class<T> type) {
                session.forgetLiveTimeout();
                return session.ask(route, type);
            }
        };
    }

    /** Through env, which looks for the opener on the user's own PATH. */
    private void browse(URI address) {
        String opener = System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open";
        ProcessBuilder command = new ProcessBuilder("/usr/bin/env", opener, address.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        command.environment().clear();
        command.environment().putAll(shell.environment());
        try {
            var _ = command.start().onExit().thenAccept(ended -> {
                if (ended.exitValue() != 0) {
                    shell.err().println(NO_BROWSER);
                }
            });
        } catch (IOException _) {
            shell.err().println(NO_BROWSER);
        }
    }
}
