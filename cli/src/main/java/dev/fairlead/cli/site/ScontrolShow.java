package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.api.live.ReservationRow;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.JobStates;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.print.JsonOptions;
import dev.fairlead.cli.print.ShowRecord;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.cli.queue.JobJson;
import dev.fairlead.cli.queue.RunningSteps;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.HostList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code scontrol show}. Each method takes the name that was given, which may be empty, and returns the exit code. */
record ScontrolShow(
        ClusterSession session, Shell shell, JsonOptions options, boolean detailed, boolean oneLine, boolean quiet) {

    int jobs(String name) {
        JobList list = session.jobs(
                LiveApi.JOBS,
                JobQuery.ALL
                        .with(JobQuery.Filter.JOB, JobIds.of(name))
                        .inAnyState()
                        .with(JobQuery.Flag.DETAIL));
        Spelling spelling = Spelling.of(shell);
        List<JobFacts> jobs = JobFacts.of(list, spelling).toList();
        Logins logins = new Logins(session);
        if (wantsJson(jobs, name)) {
            JobJson json = new JobJson(form(), logins);
            return printJson(json.json(), json.answer(list.now()), "jobs", jobs, JobFacts::row, json::of);
        } else if (jobs.isEmpty() && !name.isEmpty()) {
            if (!quiet) {
                shell.err().println("slurm_load_jobs error: Invalid job id specified");
            }
            return 1;
        }
        return print(jobs.stream().map(job -> JobRecord.of(job, logins, detailed)), "Job", name);
    }

    int steps(String name) {
        RunningSteps steps = RunningSteps.find(session, shell, name.isEmpty() ? List.of() : CommaList.of(name));
        if (options.isWanted()) {
            steps.print(form());
            return 0;
        }
        return print(steps.records(new Logins(session)).stream(), "Job step", name);
    }

    int nodes(String name) {
        ClusterView view = view();
        List<String> named = HostList.expand(name);
        Set<String> missing = new HashSet<>(named);
        List<SiteNode> nodes = SiteNode.of(view, Spelling.of(shell)).stream()
                .filter(node -> named.isEmpty() || missing.contains(node.row().name()))
                .toList();
        if (wantsJson(nodes, name)) {
            SiteJson json = new SiteJson(form());
            return printJson(json.json(), json.updated(view.now()), "nodes", nodes, SiteNode::row, json::node);
        }
        int code = print(nodes.stream().map(node -> SiteRecords.node(node, detailed)), "Node", name);
        nodes.forEach(node -> missing.remove(node.row().name()));
        return nodes.isEmpty() || missing.isEmpty()
                ? code
                : print(Stream.empty(), "Node", HostList.compress(HostList.sorted(List.copyOf(missing))));
    }

    int partitions(String name) {
        ClusterView view = view();
        Policy policy = session.rules().policy();
        List<PartitionRow> rows = view.partitions().stream()
                .filter(row -> (name.isEmpty() || name.equals(row.name()))
                        && policy.partitions().containsKey(row.name()))
                .sorted(Comparator.comparing(row -> !row.isDefault()))
                .toList();
        if (wantsJson(rows, name)) {
            SiteJson json = new SiteJson(form());
            return printJson(
                    json.json(),
                    json.updated(view.now()),
                    "partitions",
                    rows,
                    row -> row,
                    row -> json.partition(row, policy));
        }
        return print(
                rows.stream()
                        .map(row -> SiteRecords.partition(
                                row, requireNonNull(policy.partitions().get(row.name())), policy)),
                "Partition",
                name);
    }

    int reservations(String name) {
        ClusterView view = view();
        List<ReservationRow> rows = view.reservations().stream()
                .filter(row -> name.isEmpty() || name.equals(row.name()))
                .toList();
        if (wantsJson(rows, name)) {
            SiteJson json = new SiteJson(form());
            return printJson(
                    json.json(),
                    json.updated(view.now()),
                    "reservations",
                    rows,
                    row -> row,
                    row -> json.reservation(row, view));
        }
        Spelling spelling = Spelling.of(shell);
        return print(rows.stream().map(row -> SiteRecords.reservation(row, view, spelling)), "Reservation", name);
    }

    int licenses(String name) {
        JobList list = session.jobs(
                LiveApi.JOBS,
                JobStates.narrow(JobQuery.ALL, List.of("PD", "R", "CG")).with(JobQuery.Flag.DETAIL));
        List<License> licenses = License.all(session.rules().policy().licenses(), list).stream()
                .filter(each -> name.isEmpty() || name.equals(each.name()))
                .toList();
        if (options.isWanted()) {
            SlurmJson json = form();
            json.print(new SiteJson(json)
                    .updated(list.now())
                    .setRows("licenses", json.rows(licenses, each -> each.objectIn(json))));
        } else {
            licenses.forEach(each -> shell.out()
                    .println(Printable.of("LicenseName=" + each.name()) + (oneLine ? " " : "\n    ") + each.counts()));
        }
        return 0;
    }

    /** As in Slurm, a name that matches nothing is no failure. */
    int topology(String name) {
        new TopologyListing(view(), shell).print(name, options);
        return 0;
    }

    /** Slurm has only text of it, and prints that whatever is asked. */
    int config() {
        Map<String, Object> config = ConfigTable.of(session.rules());
        if (options.isWanted() && !form().isExact()) {
            Documents.printJson(config, shell.out());
        } else {
            long now = shell.clock().instant().getEpochSecond();
            shell.out().println("Configuration data as of " + Spelling.of(shell).time(now, ""));
            config.forEach((key, value) -> shell.out().printf("%-23s = %s%n", key, value));
        }
        return 0;
    }

    /** A name that matches nothing is an empty list in Slurm's form, and otherwise an error. */
    private boolean wantsJson(List<?> rows, String name) {
        return options.isWanted() && (name.isEmpty() || !rows.isEmpty() || form().isExact());
    }

    private static <R> int printJson(
            SlurmJson json,
            SlurmObject answer,
            String key,
            List<R> rows,
            Function<R, Object> own,
            Function<R, SlurmObject> slurms) {
        json.printList(answer, key, json.rows(rows, own, slurms));
        return 0;
    }

    private int print(Stream<ShowRecord> records, String kind, String name) {
        List<ShowRecord> all = records.toList();
        all.forEach(record -> shell.out().print(record.text(oneLine)));
        if (all.isEmpty() && !quiet) {
            shell.out()
                    .println(
                            name.isEmpty()
                                    ? "No " + kind.toLowerCase(Locale.ROOT) + "s in the system"
                                    : kind + " " + Printable.of(name) + " not found");
        }
        return all.isEmpty() && !name.isEmpty() ? 1 : 0;
    }

    private ClusterView view() {
        return session.ask(LiveApi.CLUSTER, ClusterView.class);
    }

    private SlurmJson form() {
        return options.form("scontrol", shell);
    }
}
