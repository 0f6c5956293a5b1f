package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNull;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.step.SlurmVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
        name = "sacctmgr",
        description =
                "Shows accounts, users and QOS. add, modify and delete change nothing: they print the change to make in the manifests.",
        footer = {
            "  sacctmgr show assoc tree format=account,user,share,maxjobs,qos",
            "  sacctmgr show qos",
            "  sacctmgr add user ada account=vision fairshare=2"
        })
public final class Sacctmgr implements Callable<Integer> {
    private static final Map<String, String> REFUSED_VERBS = Map.of(
            "archive dump load", "use fairlead backup, restore and import",
            "clear reconfigure shutdown", "there is no slurmdbd, and the operator follows the manifests by itself");
    private static final Map<String, String> REFUSED_ENTITIES = Map.of(
            "configuration", "use scontrol show config",
            "coordinator", "Kubernetes' RBAC says who may do what",
            "event instance transaction", "Kubernetes' Events and audit log have what happened",
            "job", "use sacct",
            "problem runawayjobs", "use fairlead doctor",
            "reservation", "use scontrol show reservation",
            "resource", "use scontrol show licenses",
            "stats", "use sdiag",
            "federation wckeys", "Fairlead has none");

    private final Shell shell;

    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private RuledLayout layout = new RuledLayout();

    @Parameters(
            paramLabel = "WORD",
            description =
                    "show, add, modify, delete or ping; account, association, user, qos, cluster or tres; names; KEY=VALUE.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = {"-s", "--associations"},
            description = "With users or accounts, their associations too.")
    private boolean withAssociations;

    @Option(
            names = {"-i", "--immediate", "-Q", "--quiet", "-r", "--readonly", "-v", "--verbose"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    Sacctmgr(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        List<String> given = arguments.stream()
                .filter(word -> !word.matches("(?i)where|set"))
                .toList();
        Arguments words = Arguments.of(given);
        String verb = words.choice(
                0,
                "a verb",
                REFUSED_VERBS,
                "show",
                "list",
                "add",
                "create",
                "modify",
                "update",
                "delete",
                "remove",
                "ping",
                "version",
                "help");
        switch (verb) {
            case "ping" -> {
                return new Ping(cluster.open(), shell, layout.json()).database();
            }
            case "version" -> shell.out().println(SlurmVersion.LINE);
            case "help" -> requireNonNull(spec).commandLine().usage(shell.out());
            case "show", "list" -> show(entityOf(words), given);
            default -> explainChange(verb, entityOf(words), words);
        }
        return 0;
    }

    private static String entityOf(Arguments words) {
        return words.choice(
                1, "an entity", REFUSED_ENTITIES, "association", "account", "user", "qos", "cluster", "tres");
    }

    private void show(String entity, List<String> given) {
        List<String> words = new ArrayList<>(given);
        Arguments.of(given).plain().subList(0, 2).forEach(words::remove);
        SacctmgrListing listing = new SacctmgrListing(cluster.open(), shell, layout, withAssociations);
        switch (entity) {
            case "association" -> listing.associations(words);
            case "qos" -> listing.qos(words);
            case "cluster" -> listing.cluster(words);
            case "tres" -> listing.tres(words);
            default -> listing.owners(words, entity.equals("user"));
        }
    }

    private void explainChange(String verb, String entity, Arguments words) {
        if (entity.equals("cluster") || entity.equals("tres")) {
            throw new BadInputException(
                    "a " + entity + " cannot be changed; the cluster's limits are on the Account root");
        }
        List<String> names = Stream.concat(
                        words.after(1).stream().flatMap(word -> Stream.of(word.split(",", -1))),
                        words.list("name", "names").stream())
                .toList();
        shell.out().print(new ManifestChange(verb, entity, names, words).text());
        throw new BadInputException(
                "nothing was changed: policy is in manifests, and that is the change to make there");
    }
}
