package dev.fairlead.cli.queue;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.JobStates;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.HostList;
import dev.fairlead.translation.live.RowFilter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What chooses scancel's jobs. As in Slurm, an option that is given twice has its last value. */
final class CancelFilter {
    private final Shell shell;
    private boolean me;
    private @Nullable String users;

    @Parameters(paramLabel = "ID", description = "Jobs, or tasks of arrays.")
    private List<String> jobs = new ArrayList<>();

    @Option(
            names = {"-A", "--account"},
            paramLabel = "ACCOUNT",
            description = "Only in this account.")
    private @Nullable String accounts;

    @Option(
            names = {"-p", "--partition"},
            paramLabel = "NAME",
            description = "Only in this partition.")
    private @Nullable String partitions;

    @Option(
            names = {"-q", "--qos"},
            paramLabel = "QOS",
            description = "Only under this QOS.")
    private @Nullable String qos;

    @Option(
            names = {"-n", "--name", "--jobname"},
            paramLabel = "NAME",
            description = "Only those of this name.")
    private @Nullable String names;

    @Option(
            names = {"-t", "--state"},
            paramLabel = "STATE",
            description = "Only in this state.")
    private @Nullable String states;

    @Option(
            names = {"-w", "--nodelist"},
            paramLabel = "NODES",
            description = "Only on these nodes, or on those in this file.")
    private @Nullable String nodes;

    @Option(
            names = {"-R", "--reservation"},
            paramLabel = "NAME",
            description = "Only in this reservation.")
    private @Nullable String reservations;

    CancelFilter(Shell shell) {
        this.shell = shell;
    }

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            description = "Only those of this user, by name or uid.")
    void users(String given) {
        users = given;
        me = false;
    }

    @Option(names = "--me", description = "Only yours.")
    void me(boolean given) {
        me = given;
    }

    /** As in Slurm, a job that waits for any of several partitions is not in one of them. */
    List<JobRow> rows(ClusterSession session) {
        return session.jobs(LiveApi.JOBS, query(session)).jobs().stream()
                .filter(row -> !row.state().hasEnded())
                .filter(row -> partitions == null
                        || partitions.equals(row.partition())
                        || CommaList.of(partitions).contains(row.partition()))
                .toList();
    }

    /** Whether nothing can set the tasks of this array apart. Otherwise only those that were seen to match are meant. */
    boolean takesAllTasksOf(long job) {
        boolean mayDiffer = states != null
                || nodes != null
                || partitions != null
                || qos != null
                || names != null
                || reservations != null;
        return !mayDiffer && (jobs.isEmpty() || JobIds.of(jobs).contains(Long.toString(job)));
    }

    List<String> idsNotAmong(List<JobRow> rows) {
        return JobIds.of(jobs).stream()
                .filter(id -> rows.stream()
                        .flatMap(new RowFilter(JobQuery.ALL.with(Filter.JOB, id))::apply)
                        .findAny()
                        .isEmpty())
                .toList();
    }

    private JobQuery query(ClusterSession session) {
        if (jobs.stream().anyMatch(id -> id.contains("."))) {
            throw new BadInputException("a step cannot be cancelled alone; end its srun, or name the job");
        }
        // An empty variable in a script must not leave only a wider filter, such as --me.
        if (CommaList.of(reservations).contains("")) {
            throw new BadInputException("--reservation: \"" + reservations + "\" lacks a name");
        } else if (!jobs.isEmpty() && JobIds.of(jobs).isEmpty()) {
            throw new BadInputException("Invalid job id \"" + jobs.getFirst() + "\"");
        }
        JobQuery query = JobStates.narrow(
                JobQuery.ALL
                        .with(Filter.JOB, JobIds.of(jobs))
                        .with(Filter.NODE, hosts())
                        .with(
                                Filter.USER,
                                me ? List.of(session.me()) : new Logins(session).withNames(CommaList.of(users)))
                        .with(Filter.ACCOUNT, CommaList.withLowerCase(accounts))
                        .with(Filter.PARTITION, CommaList.of(partitions))
                        .with(Filter.QOS, CommaList.withLowerCase(qos))
                        .with(Filter.NAME, names == null ? List.of() : List.of(names))
                        .with(Filter.RESERVATION, CommaList.of(reservations)),
                CommaList.of(states));
        if (query.equals(JobQuery.ALL)) {
            throw new BadInputException("No job identification provided");
        }
        return query;
    }

    private List<String> hosts() {
        if (nodes == null) {
            return List.of();
        }
        String list = nodes.contains("/")
                ? TextFile.read(shell.directory().resolve(TextFile.path(nodes)))
                        .replaceAll("#.*", "")
                        .strip()
                        .replaceAll("[\\s,]+", ",")
                : nodes;
        List<String> hosts = HostList.expand(list);
        if (hosts.isEmpty()) {
            throw new BadInputException("--nodelist: \"" + nodes + "\" names no node");
        }
        return List.of(HostList.compress(hosts));
    }
}
