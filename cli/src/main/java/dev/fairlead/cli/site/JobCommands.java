package dev.fairlead.cli.site;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobRequests;
import dev.fairlead.cli.shell.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The commands of scontrol that take jobs, but for update and top. */
record JobCommands(ClusterSession session, Shell shell) {
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** Sends these requests in turn to the jobs that the words after the command name. */
    void request(Arguments words, String... requests) {
        for (String key : words.settings().keySet()) {
            if (!key.matches("(?i)job(id)?|(job)?name")) {
                throw new BadInputException(key + "= is not supported here; give job ids, or JobName=");
            }
        }
        boolean onlyRunning = words.has("incomplete") && List.of(requests).contains("requeue");
        List<String> ids = new ArrayList<>(JobIds.of(Stream.concat(
                        words.after(0).stream().filter(word -> !onlyRunning || !word.equalsIgnoreCase("incomplete")),
                        words.setting("JobId", "Job").stream())
                .toList()));
        words.setting("JobName", "Name").ifPresent(name -> {
            List<JobRow> rows = rowsOf(JobQuery.ALL.with(Filter.NAME, name));
            if (rows.isEmpty()) {
                throw new BadInputException("No jobs with name '" + name + "'");
            }
            rows.forEach(row -> ids.add(row.tasks() == null ? row.label() : row.id() + "_[" + row.tasks() + "]"));
        });
        List<String> chosen = onlyRunning ? ids.stream().flatMap(this::running).toList() : ids;
        if (ids.isEmpty() || !chosen.isEmpty()) {
            Stream.of(requests).forEach(request -> send(request, chosen));
        }
    }

    private void send(String verb, List<String> ids) {
        if (ids.isEmpty()) {
            throw new BadInputException("name the jobs to " + verb.replace("adminhold", "hold"));
        }
        JobRequests requests = new JobRequests(session);
        List<String> complaints = new ArrayList<>();
        for (String id : ids) {
            Map<Long, List<JobRow>> byJob =
                    requests.rowsByJob(JobQuery.ALL.with(Filter.JOB, id).inAnyState());
            byJob.forEach((number, rows) -> requests.send(verb, rows, id.equals(number.toString()))
                    .ifPresent(cause -> complaints.add("job " + id + ": " + cause)));
            if (byJob.isEmpty()) {
                complaints.add(JobIds.unknown(id));
            }
        }
        if (!complaints.isEmpty()) {
            throw new BadInputException(complaints);
        }
    }

    /** {@code write batch_script JOB [FILE]}. The live API has no scripts, so it takes the right to read the job. */
    void writeScript(List<String> words) {
        if (words.isEmpty() || words.size() > 2) {
            throw new BadInputException("write batch_script takes a job, and then perhaps a file or -");
        }
        String script = scriptOf(words.getFirst());
        String file = words.size() == 2 ? words.getLast() : "slurm-" + words.getFirst() + ".sh";
        if (file.equals("-")) {
            shell.out().print(Shell.hasTerminal() ? printable(script) : script);
            return;
        }
        try {
            Files.writeString(shell.directory().resolve(TextFile.path(file)), script);
        } catch (IOException failure) {
            throw new BadInputException("cannot write " + file + ": " + TextFile.causeOf(failure));
        }
        shell.out().println(Printable.of("batch script for job " + words.getFirst() + " written to " + file));
    }

    /** Waits while the job's pods start, and returns the exit code. */
    int await(List<String> words) {
        if (words.size() != 1) {
            throw new BadInputException("wait_job takes one job");
        }
        String id = words.getFirst();
        List<JobRow> rows = known(id);
        while (rows.stream().anyMatch(row -> row.state() == SlurmState.PENDING && row.nodeList() != null)) {
            LockSupport.parkNanos(PAUSE.toNanos());
            rows = known(id);
        }
        boolean ready = rows.stream().anyMatch(row -> row.state() == SlurmState.RUNNING);
        shell.err()
                .println("scontrol: " + (ready ? "Nodes are ready for job " + id : "Job " + id + " no longer running"));
        return ready ? 0 : 1;
    }

    private String scriptOf(String id) {
        JsonNode script;
        try {
            script =
                    session.kube().get(JobRequests.pathOf(known(id).getFirst())).at("/spec/script");
        } catch (KubeException refused) {
            if (refused.isForbidden()) {
                throw new BadInputException("job script retrieval failed: Access/permission denied");
            }
            throw refused;
        }
        if (!script.isTextual()) {
            throw new BadInputException("job script retrieval failed: job " + id + " has no script");
        }
        return script.asText();
    }

    private static String printable(String script) {
        return script.lines()
                .map(line -> Stream.of(line.split("\t", -1)).map(Printable::of).collect(joining("\t", "", "\n")))
                .collect(joining());
    }

    private Stream<String> running(String id) {
        return known(id).stream()
                .filter(row -> row.state() == SlurmState.RUNNING)
                .map(JobRow::label);
    }

    private List<JobRow> known(String id) {
        List<JobRow> rows = rowsOf(JobQuery.ALL.with(Filter.JOB, JobIds.of(id)).inAnyState());
        if (rows.isEmpty() || JobIds.of(id).size() != 1) {
            throw new BadInputException(JobIds.unknown(id));
        }
        return rows;
    }

    private List<JobRow> rowsOf(JobQuery query) {
        return session.jobs(LiveApi.JOBS, query).jobs();
    }
}
