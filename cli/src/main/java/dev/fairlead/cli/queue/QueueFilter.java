package dev.fairlead.cli.queue;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.JobStates;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.LiveClient;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.OptionalValue;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.HostList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose squeue's jobs. As in Slurm, one that is given twice has its last value. */
final class QueueFilter {
    private final Shell shell;
    private boolean me;
    private @Nullable String users;

    @Option(
            names = {"-j", "--jobs"},
            arity = "0..1",
            preprocessor = OptionalValue.class,
            paramLabel = "IDS",
            description = "Only these jobs, such as 12,14_3.")
    private String jobs = "";

    @Option(names = "--notme", description = "Only those of others.")
    private boolean notMe;

    @Option(
            names = {"-A", "--account"},
            paramLabel = "ACCOUNTS",
            description = "Only in these accounts.")
    private @Nullable String accounts;

    @Option(
            names = {"-p", "--partition"},
            paramLabel = "NAMES",
            description = "Only in these partitions.")
    private @Nullable String partitions;

    @Option(
            names = {"-q", "--qos"},
            paramLabel = "QOS",
            description = "Only under these QOS.")
    private @Nullable String qos;

    @Option(
            names = {"-n", "--name"},
            paramLabel = "NAMES",
            description = "Only those of these names, in any letter case.")
    private @Nullable String names;

    @Option(
            names = {"-t", "--states"},
            paramLabel = "STATES",
            description = "Only in these states, such as PD,R; or all.")
    private @Nullable String states;

    @Option(
            names = {"-w", "--nodelist"},
            paramLabel = "NODES",
            description = "Only on these nodes.")
    private @Nullable String nodes;

    @Option(
            names = {"-R", "--reservation"},
            paramLabel = "NAME",
            description = "Only in this reservation.")
    private @Nullable String reservation;

    @Option(
            names = {"-L", "--licenses"},
            paramLabel = "NAMES",
            description = "Only those that ask for one of these licences.")
    private @Nullable String licenses;

    QueueFilter(Shell shell) {
        this.shell = shell;
    }

    @Option(
            names = {"-u", "--user", "--users"},
            paramLabel = "USERS",
            description = "Only those of these users, by name or uid.")
    void users(String given) {
        users = given;
        me = false;
    }

    @Option(names = "--me", description = "Only yours.")
    void me(boolean given) {
        me = given;
    }

    /** The states count where none is given. */
    JobQuery ofJobs(ClusterSession session, Logins logins, List<String> usualStates) {
        JobQuery query = common(session, logins)
                .with(Filter.ACCOUNT, CommaList.withLowerCase(accounts))
                .with(Filter.QOS, CommaList.withLowerCase(qos))
                .with(Filter.RESERVATION, CommaList.of(reservation));
        if (names != null) {
            query = query.with(Filter.NAME, CommaList.of(names)).with(JobQuery.Flag.ANY_CASE);
        }
        return JobStates.narrow(
                licenses == null ? query : query.with(JobQuery.Flag.DETAIL),
                states == null ? usualStates : CommaList.of(states));
    }

    /** The part that holds for steps too. */
    JobQuery common(ClusterSession session, Logins logins) {
        return JobQuery.ALL
                .with(Filter.JOB, JobIds.of(jobs))
                .with(Filter.USER, me ? List.of(session.me()) : logins.withNames(CommaList.of(users)))
                .with(Filter.PARTITION, CommaList.of(partitions))
                .with(Filter.NODE, hosts());
    }

    /** What a query cannot say. */
    Predicate<JobFacts> rest(ClusterSession session) {
        List<String> wanted = CommaList.of(licenses);
        Predicate<JobFacts> others = ofOthers(session);
        return job -> others.test(job)
                && (wanted.isEmpty()
                        || CommaList.of(job.option("licenses")).stream()
                                .anyMatch(each -> wanted.contains(each.split(":", 2)[0])));
    }

    Predicate<JobFacts> ofOthers(ClusterSession session) {
        String mine = notMe ? session.myShortName() : null;
        return job -> !job.row().owner().equals(mine);
    }

    boolean allowsPartition(String partition) {
        return partitions == null || CommaList.of(partitions).contains(partition);
    }

    Predicate<StepLine> onNodes() {
        Set<String> hosts = Set.copyOf(HostList.expand(String.join(",", hosts())));
        return line -> hosts.isEmpty()
                || HostList.expand(line.step().nodeList()).stream().anyMatch(hosts::contains);
    }

    /** For an empty answer, which a misspelt node would otherwise pass for. */
    void requireNodes(ClusterSession session) {
        if (nodes == null) {
            return;
        }
        Set<String> unknown = new HashSet<>(HostList.expand(String.join(",", hosts())));
        try {
            session.ask(LiveApi.CLUSTER, ClusterView.class).nodes().stream()
                    .map(NodeRow::name)
                    .forEach(unknown::remove);
        } catch (LiveClient.Unavailable _) {
            return;
        }
        if (!unknown.isEmpty()) {
            throw new BadInputException("Invalid node name " + HostList.compress(HostList.sorted(unknown)));
        }
    }

    private List<String> hosts() {
        return nodes == null
                ? List.of()
                : List.of(
                        nodes.equals("localhost")
                                ? shell.variable("SLURMD_NODENAME").orElse(nodes)
                                : nodes);
    }
}
