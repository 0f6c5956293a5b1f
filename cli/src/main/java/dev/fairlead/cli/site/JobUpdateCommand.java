package dev.fairlead.cli.site;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.When;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobRequests;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.translation.job.JobField;
import dev.fairlead.translation.job.UpdateRequest;
import dev.fairlead.translation.slurm.Quantities;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code scontrol update} of jobs. It asks the operator, and so leaves their specs as they are. */
record JobUpdateCommand(ClusterSession session, Shell shell) {
    void run(Arguments words) {
        Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        settings.putAll(words.settings());
        List<String> plain = new ArrayList<>(words.after(0));
        if (plain.size() >= 2 && plain.getFirst().matches("(?i)job(id)?")) {
            plain.removeFirst();
            settings.put("JobId", plain.removeFirst());
        }
        for (String word : plain) {
            if (JobKeys.isKnown(word) && !word.matches("(?i)nice|ResetAccrueTime")) {
                throw new BadInputException(word + " needs a value, as in " + word + "=VALUE");
            }
            settings.put(word, word.equalsIgnoreCase("nice") ? "100" : "");
        }
        Map<String, JobQuery> chosen = chosenBy(settings);
        if (settings.isEmpty()) {
            throw new BadInputException("No changes specified");
        }
        ZonedDateTime now = ZonedDateTime.now(shell.clock());
        Instant end = take(settings, "EndTime").map(text -> endOf(text, now)).orElse(null);
        Map<JobField, String> fields = JobKeys.fieldsOf(settings, now);
        if (end != null && fields.containsKey(JobField.TIME_LIMIT)) {
            throw new BadInputException("give either TimeLimit or EndTime");
        }
        List<String> complaints = new ArrayList<>();
        chosen.forEach((id, query) -> update(id, query, fields, end, complaints));
        if (!complaints.isEmpty()) {
            throw new BadInputException(complaints);
        }
    }

    /** Takes the settings that choose jobs out. Jobs that are chosen by name have no id. */
    private static Map<String, JobQuery> chosenBy(Map<String, String> settings) {
        Map<String, JobQuery> chosen = new LinkedHashMap<>();
        Optional<String> ids = take(settings, "JobId").or(() -> take(settings, "Job"));
        Optional<String> user = take(settings, "UserID");
        if (ids.isPresent()) {
            JobIds.of(ids.get())
                    .forEach(id ->
                            chosen.put(id, JobQuery.ALL.with(Filter.JOB, id).inAnyState()));
        } else {
            take(settings, "JobName")
                    .or(() -> take(settings, "Name"))
                    .ifPresent(name -> chosen.put(
                            "",
                            JobQuery.ALL
                                    .with(Filter.NAME, name)
                                    .with(Filter.USER, user.stream().toList())));
        }
        if (chosen.isEmpty()) {
            throw new BadInputException("update takes JobId=, JobName= or NodeName=; partitions and reservations are"
                    + " changed in their manifests");
        }
        return chosen;
    }

    private static Optional<String> take(Map<String, String> settings, String key) {
        return Optional.ofNullable(settings.remove(key));
    }

    private static Instant endOf(String text, ZonedDateTime now) {
        try {
            Instant end = When.parse(text, now).from(now.toInstant());
            if (end.isBefore(now.toInstant())) {
                throw new InvalidRequestException(text + " has passed");
            }
            return end;
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at("EndTime");
        }
    }

    private void update(
            String id, JobQuery query, Map<JobField, String> fields, @Nullable Instant end, List<String> complaints) {
        Map<Long, List<JobRow>> byJob = new JobRequests(session).rowsByJob(query);
        if (byJob.isEmpty()) {
            complaints.add(
                    id.isEmpty()
                            ? "No jobs with name '" + String.join("", query.values(Filter.NAME)) + "'"
                            : JobIds.unknown(id));
        }
        if (end != null) {
            byJob.values().stream()
                    .flatMap(List::stream)
                    .filter(row -> row.tasks() == null || !row.state().hasEnded())
                    .forEach(row -> endAt(end, row, fields)
                            .ifPresent(cause -> complaints.add("job " + row.label() + ": " + cause)));
            return;
        }
        byJob.forEach((number, rows) -> {
            boolean whole = rows.getFirst().tasks() == null
                    || id.equals(number.toString())
                    || (id.isEmpty() && isAllThatIsLeft(rows));
            String tasks = whole ? "" : JobRequests.tasksOf(rows) + " ";
            send(rows.getFirst(), tasks + UpdateRequest.textOf(fields), fields.containsKey(JobField.TIME_LIMIT))
                    .ifPresent(cause -> complaints.add("job " + (id.isEmpty() ? number : id) + ": " + cause));
        });
    }

    /** Gives one job or task the time limit that ends it then. Returns the refusal. */
    private Optional<String> endAt(Instant end, JobRow row, Map<JobField, String> others) {
        if (row.state() != SlurmState.RUNNING || row.start() == null) {
            return Optional.of("it is not running, so it has no EndTime to change; give the TimeLimit");
        }
        Map<JobField, String> fields = new EnumMap<>(JobField.class);
        fields.putAll(others);
        fields.put(
                JobField.TIME_LIMIT, Quantities.ofTime(new TimeLimit(Math.max(1, end.getEpochSecond() - row.start()))));
        return send(row, (row.tasks() == null ? "" : row.tasks() + " ") + UpdateRequest.textOf(fields), true);
    }

    /** Some tasks of an array may have been given another name. */
    private boolean isAllThatIsLeft(List<JobRow> rows) {
        long id = rows.getFirst().id();
        List<JobRow> all = new JobRequests(session)
                .rowsByJob(JobQuery.ALL.with(Filter.JOB, Long.toString(id)))
                .getOrDefault(id, rows);
        return JobRequests.tasksOf(all).minus(JobRequests.tasksOf(rows)).isEmpty();
    }

    /** Returns the refusal. Only the admission policy knows who may extend a job, so that is tried first. */
    private Optional<String> send(JobRow job, String changes, boolean mayExtend) {
        try {
            return new JobRequests(session)
                    .send(JobRequests.pathOf(job), (mayExtend ? "extend " : "update ") + changes);
        } catch (KubeException refused) {
            return mayExtend && refused.isForbidden() ? send(job, changes, false) : Optional.of(refused.sentence());
        }
    }
}
