package dev.fairlead.cli.accounting;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.JobStates;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.translation.live.EligibleTimes;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin that says which jobs sacct shows: whose, when and in which states. */
final class JobSelection {
    private static final String EVERYONE = "-1";

    /** By how much this machine's clock may be ahead of the operator's, whose present is the one that counts. */
    private static final long CLOCK_SKEW = 300;

    /** What was found. */
    record Found(JobList list, List<HistoryLine> jobs, TimeWindow window) {}

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "IDS",
            description = "These jobs, whoever's and whenever. JOB.STEP is just that step.")
    private List<String> jobs = new ArrayList<>();

    @Option(
            names = {"-u", "--user", "--uid"},
            split = ",",
            paramLabel = "USER",
            description = "Those of these users, by name or uid.")
    private List<String> users = new ArrayList<>();

    @Option(
            names = {"-g", "--gid", "--group"},
            split = ",",
            paramLabel = "GROUP",
            description = "Only those whose owners have one of these as their first group.")
    private List<String> groups = new ArrayList<>();

    @Option(
            names = {"-s", "--state"},
            split = ",",
            paramLabel = "STATE",
            description =
                    "Those that were in these states between -S and -E. Without -E, PD and R count at -S, or else now.")
    private List<String> states = new ArrayList<>();

    @Option(
            names = {"-S", "--starttime"},
            paramLabel = "TIME",
            description = "Not those that had ended before, such as 2030-01-31 or now-2days.")
    private @Nullable String since;

    @Option(
            names = {"-E", "--endtime"},
            paramLabel = "TIME",
            description = "Not those that became eligible after.")
    private @Nullable String until;

    @Option(
            names = {"-D", "--duplicates"},
            description = "Every attempt, and not only the latest.")
    private boolean duplicates;

    @Mixin
    private JobFilters filters = new JobFilters();

    private boolean everyone;

    /** As in Slurm, the later of this and -u prevails. */
    @Option(
            names = {"-a", "--allusers"},
            description = "Everyone's jobs.")
    void everyone(boolean given) {
        everyone = given;
        if (given) {
            users.clear();
        }
    }

    List<StepSelection> named() {
        return StepSelection.parse(jobs);
    }

    Predicate<HistoryLine> steps() {
        return filters.ofSteps();
    }

    /** A listing by time leaves out what was never eligible, as Slurm's does, unless it is to be complete. */
    Found find(ClusterSession session, Logins logins, Shell shell, boolean withSteps, boolean complete) {
        Optional<Set<SlurmState>> wanted = wantedStates();
        Predicate<JobFacts> allowed = filters.ofJobs();
        ZonedDateTime now = ZonedDateTime.now(shell.clock());
        // Slurm looks at one moment by default, but hardly any job ends just then.
        boolean atOneMoment = wanted.filter(some -> some.stream().noneMatch(SlurmState::hasEnded))
                .isPresent();
        TimeWindow asked = TimeWindow.of(since, until, !jobs.isEmpty(), atOneMoment, now);
        boolean isPresent = since == null && jobs.isEmpty() && asked.until() == null;
        JobQuery query = filters.narrow(JobQuery.ALL)
                .with(Filter.JOB, JobIds.of(jobs))
                .with(Filter.USER, logins.withNames(owners(session)))
                .with(JobQuery.Flag.DUPLICATES)
                .between(asked.since() - (isPresent && atOneMoment ? CLOCK_SKEW : 0), asked.until());
        JobList list = session.jobs(LiveApi.HISTORY, withSteps ? query.with(JobQuery.Flag.STEPS) : query);
        requireLogins(list, logins);
        Supplier<TimeWindow> moment = () ->
                isPresent ? new TimeWindow(list.now(), null) : TimeWindow.of(since, until, !jobs.isEmpty(), true, now);
        TimeWindow window = atOneMoment ? moment.get() : asked;
        Optional<Map<SlurmState, TimeWindow>> windows = wanted.map(some ->
                some.stream().collect(toMap(state -> state, state -> state.hasEnded() ? asked : moment.get())));
        EligibleTimes eligible = new EligibleTimes(list.jobs());
        Spelling spelling = Spelling.of(shell);
        boolean evenIfNeverEligible = complete || !jobs.isEmpty() || !states.isEmpty();
        List<HistoryLine> found = list.jobs().stream()
                .map(row -> new HistoryLine(new JobFacts(row, list.now(), spelling), null, eligible.of(row), null))
                .filter(line -> allowed.test(line.job()) && isInGroups(line.row(), logins))
                .filter(line -> windows.map(some -> some.entrySet().stream()
                                .anyMatch(each -> each.getValue().sawIn(each.getKey(), line)))
                        .orElseGet(() -> evenIfNeverEligible || window.meets(line)))
                .toList();
        List<HistoryLine> shown = duplicates ? found : latestOfEach(found);
        return new Found(
                new JobList(list.now(), shown.stream().map(HistoryLine::row).toList(), list.warnings()), shown, window);
    }

    /** Empty if any will do. A state that only Slurm has adds nothing to the set. */
    private Optional<Set<SlurmState>> wantedStates() {
        Set<String> names = JobStates.narrow(JobQuery.ALL, states).values(Filter.STATE);
        return states.isEmpty() || states.stream().anyMatch("all"::equalsIgnoreCase)
                ? Optional.empty()
                : Optional.of(Stream.of(SlurmState.values())
                        .filter(state -> names.contains(state.name()))
                        .collect(toSet()));
    }

    private List<String> owners(ClusterSession session) {
        if (users.contains(EVERYONE)) {
            return List.of();
        }
        return everyone || !jobs.isEmpty() || !users.isEmpty() || filters.namesNodes() ? users : List.of(session.me());
    }

    /** Uids and groups come from Identities. Where none tells them, an empty answer would mislead. */
    private void requireLogins(JobList list, Logins logins) {
        for (String user : users) {
            if (user.matches("\\d{1,10}")
                    && logins.withNames(List.of(user)).size() == 1
                    && list.jobs().stream().noneMatch(row -> row.owner().equals(user))) {
                throw new BadInputException("--user: no Identity that you may read has the uid " + user);
            }
        }
        if (!groups.isEmpty()
                && !list.jobs().isEmpty()
                && list.jobs().stream()
                        .allMatch(row -> logins.uidIfKnown(row.owner()).isEmpty())) {
            throw new BadInputException(
                    "--group: no Identity that you may read gives the owners of these jobs a group");
        }
    }

    private boolean isInGroups(JobRow row, Logins logins) {
        return groups.isEmpty() || groups.contains(logins.gid(row.user())) || groups.contains(logins.group(row.user()));
    }

    /** Of each job or task the latest attempt that matched, unless it has waited or ended otherwise since. */
    private static List<HistoryLine> latestOfEach(List<HistoryLine> lines) {
        Map<String, TaskSet> unstarted = new HashMap<>();
        Map<String, Integer> latest = new HashMap<>();
        for (HistoryLine line : lines) {
            JobDetail detail = line.job().detail();
            if (detail.attempt() == 0) {
                unstarted.merge(detail.uid(), tasksOf(line), TaskSet::plus);
            } else {
                latest.merge(detail.uid() + "_" + line.row().tasks(), detail.attempt(), Math::max);
            }
        }
        return lines.stream()
                .filter(line -> {
                    JobDetail detail = line.job().detail();
                    TaskSet since = unstarted.getOrDefault(detail.uid(), TaskSet.NONE);
                    return detail.attempt() == 0
                            || (latest.getOrDefault(
                                                    detail.uid() + "_"
                                                            + line.row().tasks(),
                                                    0)
                                            == detail.attempt()
                                    && since.and(tasksOf(line)).isEmpty());
                })
                .toList();
    }

    private static TaskSet tasksOf(HistoryLine line) {
        return TaskSet.parse(requireNonNullElse(line.row().tasks(), "0"));
    }
}
