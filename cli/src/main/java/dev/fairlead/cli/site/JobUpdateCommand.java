package dev.fairlead.cli.site;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobRequests;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.translation.job.JobField;
import dev.fairlead.translation.job.UpdateRequest;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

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
        Map<JobField, String> fields = JobKeys.fieldsOf(settings, ZonedDateTime.now(shell.clock()));
        List<String> complaints = new ArrayList<>();
        chosen.forEach((id, query) -> update(id, query, fields, complaints));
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
            JobFacts.ids(List.of(ids.get()))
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

    private void update(String id, JobQuery query, Map<JobField, String> fields, List<String> complaints) {
        Map<Long, List<JobRow>> byJob = rowsOf(query);
        if (byJob.isEmpty()) {
            complaints.add(
                    id.isEmpty()
                            ? "No jobs with name '" + String.join("", query.values(Filter.NAME)) + "'"
                            : "Invalid job id specified for job " + id);
        }
        byJob.forEach((number, rows) -> {
            boolean whole = rows.getFirst().tasks() == null
                    || id.equals(number.toString())
                    || (id.isEmpty() && isAllThatIsLeft(rows));
            String tasks = whole ? "" : tasksOf(rows) + " ";
            send(rows.getFirst(), tasks + UpdateRequest.textOf(fields), fields.containsKey(JobField.TIME_LIMIT))
                    .ifPresent(cause -> complaints.add("job " + (id.isEmpty() ? number : id) + ": " + cause));
        });
    }

    private Map<Long, List<JobRow>> rowsOf(JobQuery query) {
        return session.jobs(LiveApi.JOBS, query).jobs().stream()
                .collect(groupingBy(JobRow::id, TreeMap::new, toList()));
    }

    /** Some tasks of an array may have been given another name. */
    private boolean isAllThatIsLeft(List<JobRow> rows) {
        long id = rows.getFirst().id();
        List<JobRow> all =
                rowsOf(JobQuery.ALL.with(Filter.JOB, Long.toString(id))).getOrDefault(id, rows);
        return tasksOf(all).minus(tasksOf(rows)).isEmpty();
    }

    private static TaskSet tasksOf(List<JobRow> rows) {
        return TaskSet.parse(rows.stream().map(JobRow::tasks).collect(joining(",")));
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
