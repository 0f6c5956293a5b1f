package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNull;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.print.JsonOptions;
import dev.fairlead.cli.print.OtherOptions;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.HostList;
import dev.fairlead.step.SlurmVersion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "scontrol",
        description =
                "Shows jobs, nodes, partitions, reservations and settings; holds, releases, requeues and changes jobs; drains nodes.",
        footer = {
            "  scontrol show job 42",
            "  scontrol show hostnames \"$SLURM_JOB_NODELIST\"",
            "  scontrol update JobId=42 TimeLimit=+2:00:00",
            "  scontrol update NodeName=gpu07 State=DRAIN Reason='new fans'"
        })
public final class Scontrol implements Callable<Integer> {
    /** The start of a word stands for the first here that begins so. */
    private static final String COMMANDS =
            "show update hold uhold release requeue requeuehold ping top write wait_job version help";

    private static final String ENTITIES = "job jobid node nodename partition partitionname reservation"
            + " reservationname config hostname hostlist hostlistsorted step license topology federation burstbuffer";
    private static final Map<String, String> REFUSED_COMMANDS = Map.of(
            "create delete", "nodes, partitions and reservations are made and removed by their manifests",
            "reconfigure", "the operator follows the manifests by itself",
            "reboot cancel_reboot power", "Fairlead does not manage machines; drain the node first",
            "shutdown takeover setdebug setdebugflags schedloglevel",
                    "the operator is a Deployment that the chart sets",
            "suspend resume", "a job cannot be suspended; scancel -s STOP and -s CONT stop and continue its processes",
            "completing", "use squeue -t CG",
            "listjobs liststeps listpids pidinfo", "use squeue -w NODE, squeue -s and sstat",
            "getaddrs", "use kubectl get nodes -o wide",
            "token", "there is no slurmrestd, and the commands use your kubeconfig",
            "errnumstr fsdampeningfactor notify", "Fairlead has nothing like it");
    private static final Map<String, String> REFUSED_ENTITIES = Map.of(
            "assoc_mgr", "use sacctmgr show assoc and sshare -l",
            "aliases daemons frontend slurmd", "there is no slurmd; use scontrol show node",
            "bbstat dwstat", "there are no burst buffers");
    /** No partition is hidden, no node is yet to come, and there is no federation. */
    private static final String OTHER_OPTIONS = """
        -a --all
        --hide
        -F --future
        --local
        --federation
        --sibling
        -v --verbose
        -u --uid=: act as another with a context of your kubeconfig that impersonates them
        """;

    private final Shell shell;
    private @Nullable CommandSpec command;

    @Mixin
    private ClusterOptions cluster;

    @Parameters(
            paramLabel = "WORD",
            description =
                    "show job|step|node|partition|reservation|licenses|topology|config|hostnames|hostlist [NAME]; hold, uhold,"
                            + " release, requeue or top IDS; update KEY=VALUE...; write batch_script ID [FILE];"
                            + " wait_job ID; ping")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = {"-d", "--details"},
            description = "What each job has on each node, and which cards are in use.")
    private boolean detailed;

    @Option(
            names = {"-o", "--oneliner"},
            description = "A line for each record.")
    private boolean oneLine;

    @Mixin
    private JsonOptions json = new JsonOptions();

    @Option(
            names = {"-Q", "--quiet"},
            description = "Do not say that nothing was found.")
    private boolean quiet;

    Scontrol(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Spec
    void addOtherOptions(CommandSpec spec) {
        command = spec;
        OtherOptions.add(spec, OTHER_OPTIONS);
    }

    @Override
    public Integer call() {
        Arguments words = Arguments.of(arguments);
        String verb = words.choice(0, "a command", REFUSED_COMMANDS, COMMANDS.split(" ", -1));
        ClusterSession session = cluster.open();
        JobCommands jobs = new JobCommands(session, shell);
        switch (verb) {
            case "show" -> {
                return show(session);
            }
            case "ping" -> {
                return new Ping(session, shell, json).controller();
            }
            case "wait_job" -> {
                return jobs.await(words.after(0));
            }
            case "update" -> update(session, words);
            case "top" -> new TopCommand(session, shell).run(JobIds.of(words.after(0)));
            case "write" -> {
                words.choice(1, "something to write", Map.of("config", "use fairlead backup"), "batch_script");
                jobs.writeScript(arguments.subList(2, arguments.size()));
            }
            case "version" -> shell.out().println(SlurmVersion.LINE);
            case "help" -> requireNonNull(command).commandLine().usage(shell.out());
            case "hold" -> jobs.request(words, "adminhold");
            case "requeuehold" -> jobs.request(words, "adminhold", "requeue");
            default -> jobs.request(words, verb);
        }
        return 0;
    }

    private void update(ClusterSession session, Arguments words) {
        Optional<String> nodes = words.setting("NodeName", "Node");
        if (nodes.isPresent()) {
            new NodeUpdateCommand(session, shell).run(HostList.expand(nodes.get()), words);
        } else {
            new JobUpdateCommand(session, shell).run(words);
        }
    }

    private int show(ClusterSession session) {
        Arguments words = Arguments.of(arguments.stream()
                .flatMap(word -> Stream.of(word.split("=", 2)))
                .toList());
        String what = words.choice(1, "something to show", REFUSED_ENTITIES, ENTITIES.split(" ", -1));
        String name = String.join(",", words.after(1));
        ScontrolShow show = new ScontrolShow(session, shell, json, detailed, oneLine, quiet);
        return switch (what) {
            case "job", "jobid" -> show.jobs(name);
            case "node", "nodename" -> show.nodes(name);
            case "partition", "partitionname" -> show.partitions(name);
            case "reservation", "reservationname" -> show.reservations(name);
            case "step" -> show.steps(name);
            case "license" -> show.licenses(name);
            case "config" -> show.config();
            case "topology" -> show.topology(name);
            case "hostname" ->
                hosts(
                        what,
                        name.isEmpty() ? shell.variable("SLURM_JOB_NODELIST").orElse("") : name);
            case "hostlist", "hostlistsorted" ->
                hosts(
                        what,
                        name.equals("-") ? input() : name.startsWith("/") ? TextFile.read(TextFile.path(name)) : name);
            // Slurm too shows nothing of a federation or a burst buffer where there is none.
            default -> 0;
        };
    }

    private String input() {
        try {
            return TextFile.decode(shell.in().readAllBytes())
                    .replace("\uFEFF", "")
                    .replace('\r', '\n');
        } catch (IOException failure) {
            throw new BadInputException("cannot read the standard input: " + TextFile.causeOf(failure));
        }
    }

    private int hosts(String what, String list) {
        if (list.isEmpty()) {
            throw new BadInputException("host list is empty");
        }
        List<String> names = HostList.expand(list);
        List<String> lines = what.equals("hostname")
                ? names
                : List.of(HostList.compress(what.equals("hostlist") ? names : HostList.sorted(names)));
        lines.forEach(line -> shell.out().println(Printable.of(line)));
        return 0;
    }
}
