package dev.fairlead.dependency;

import dev.fairlead.array.TaskSet;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Which of a job's waiting tasks its dependency lets start. Only {@code aftercorr} tells tasks apart.
 *
 * @param never tasks for which it can no longer be met
 * @param obstacle what the others wait for, as a sentence; empty if all are ready
 */
public record Readiness(TaskSet ready, TaskSet never, String obstacle) {

    /** The other jobs, as the dependent job sees them. */
    public interface Jobs {
        Optional<Predecessor> find(String numberOrName);

        /** An earlier job of the same name and owner that has not ended, if there is one. */
        Optional<String> unfinishedNamesake();
    }

    public static Readiness of(Dependency dependency, TaskSet tasks, Jobs jobs, Instant now) {
        List<Readiness> terms = dependency.terms().stream()
                .map(term -> of(term, tasks, jobs, now))
                .toList();
        TaskSet ready = dependency.any() ? TaskSet.NONE : tasks;
        TaskSet never = dependency.any() ? tasks : TaskSet.NONE;
        for (Readiness term : terms) {
            ready = dependency.any() ? ready.plus(term.ready) : ready.and(term.ready);
            never = dependency.any() ? never.and(term.never) : never.plus(term.never);
        }
        TaskSet blocked = tasks.minus(ready);
        TaskSet hopeful = blocked.minus(never);
        String obstacle = terms.stream()
                .filter(term -> hopeful.isEmpty()
                        ? !blocked.and(term.never).isEmpty()
                        : !hopeful.minus(term.ready).minus(term.never).isEmpty())
                .map(Readiness::obstacle)
                .findFirst()
                .orElse("");
        return new Readiness(ready, never, obstacle);
    }

    private static Readiness of(Dependency.Term term, TaskSet tasks, Jobs jobs, Instant now) {
        Answers answer = new Answers(term, tasks);
        if (term.type() == Dependency.Type.SINGLETON) {
            return jobs.unfinishedNamesake()
                    .map(job -> answer.notYet("job " + job + ", of the same name and owner, has not ended"))
                    .orElseGet(answer::met);
        }
        Predecessor job = jobs.find(term.job()).orElse(null);
        if (job == null) {
            return answer.notYet("there is no job " + term.job() + " yet");
        }
        if (term.task().isPresent()) {
            job = job.only(TaskSet.of(Math.min(term.task().getAsInt(), TaskSet.MAX_INDEX + 1)));
            if (job.tasks().isEmpty()) {
                return answer.never("job " + term.job() + " has no such task");
            }
        }
        return switch (term.type()) {
            case AFTER -> answer.afterStart(job, now);
            case AFTERANY, SINGLETON -> job.hasEnded() ? answer.met() : answer.notEnded();
            case AFTEROK -> answer.afterSuccess(job);
            case AFTERNOTOK -> answer.afterFailure(job);
            case AFTERCORR -> job.array() ? answer.afterCorresponding(job) : answer.afterSuccess(job);
        };
    }

    private record Answers(Dependency.Term term, TaskSet tasks) {
        Readiness afterStart(Predecessor job, Instant now) {
            if (job.began() == null || !job.waiting().isEmpty()) {
                return notYet("job " + term.job() + " has not started");
            }
            Instant due = job.began().plus(term.delay());
            return now.isBefore(due) ? notYet("the delay ends at " + due) : met();
        }

        Readiness afterSuccess(Predecessor job) {
            if (!job.unsuccessful().isEmpty()) {
                return never("job " + term.job() + " did not succeed");
            }
            return job.hasEnded() ? met() : notEnded();
        }

        Readiness afterFailure(Predecessor job) {
            if (!job.hasEnded()) {
                return notEnded();
            }
            return job.unsuccessful().isEmpty() ? never("job " + term.job() + " succeeded") : met();
        }

        /** A task whose index the other job lacks waits for the whole array to succeed. */
        Readiness afterCorresponding(Predecessor job) {
            Readiness single = new Answers(term, tasks.minus(job.tasks())).afterSuccess(job);
            return new Readiness(
                    tasks.and(job.succeeded()).plus(single.ready),
                    tasks.and(job.unsuccessful()).plus(single.never),
                    term + " needs the matching tasks of job " + term.job() + " to succeed.");
        }

        Readiness met() {
            return new Readiness(tasks, TaskSet.NONE, "");
        }

        Readiness notEnded() {
            return notYet("job " + term.job() + " has not ended");
        }

        Readiness notYet(String cause) {
            return new Readiness(TaskSet.NONE, TaskSet.NONE, "Waiting for " + term + ": " + cause + ".");
        }

        Readiness never(String cause) {
            return new Readiness(TaskSet.NONE, tasks, term + " can never be met: " + cause + ".");
        }
    }
}
