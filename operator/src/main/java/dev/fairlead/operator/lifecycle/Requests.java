package dev.fairlead.operator.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.JobState;
import dev.fairlead.api.RequestReceipt;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.array.TaskSet;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.schedule.Reason;
import dev.fairlead.step.Orders;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.job.UpdateRequest;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the request in a job's annotation: {@code VERB [TASKS] [#ANYTHING]}. The receipt is stored in the same
 * write as the effect, so a value is carried out once; the part after # makes a repeated request a new one.
 *
 * <p>An annotation does not say who wrote it, so the verb does. The admission policy fairlead-holds lets only an
 * administrator write adminhold, and release or uhold while an administrator holds any task; and only
 * someone who may extend jobs write extend.
 */
final class Requests {
    private static final Pattern REQUEST = Pattern.compile(
            "\\s*(cancel|hold|uhold|adminhold|release|urelease|requeue|signal\\s+(\\w+)(?:\\s+(batch|full))?)(?:\\s+([^\\s#]+))?\\s*(?:#.*)?");

    private static final Pattern ACCESS = Pattern.compile("\\s*access\\s+([^\\s#]+)\\s*(?:#.*)?");

    /** The admission policy lets a pod's service account write to another's job only with this after the #. */
    private static final Pattern FROM_POD = Pattern.compile("#pod=(\\S*)");

    private static final String EVENT = "Request";

    private Requests() {}

    static void carryOut(@Nullable String value, StatusDraft draft, Job job, Observation observed) {
        if (value == null) {
            draft.status.request = null;
        } else if (draft.status.request == null || !draft.status.request.value.equals(value)) {
            RequestReceipt receipt = new RequestReceipt();
            receipt.value = value;
            try {
                if (FROM_POD.matcher(value).results().anyMatch(pod -> !observed.runsForOwner(pod.group(1)))) {
                    throw new IllegalArgumentException("it comes from a pod that is of no job of this job's owner");
                }
                receipt.message = perform(value, draft, job, observed);
                receipt.accepted = true;
            } catch (UpdateStep.PartlyCarriedOut partly) {
                receipt.message = String.valueOf(partly.getMessage());
            } catch (IllegalArgumentException refusal) {
                receipt.message = notCarriedOut(String.valueOf(refusal.getMessage()));
            }
            draft.status.request = receipt;
            draft.events.add(new JobEvent(!receipt.accepted, EVENT, receipt.message));
        }
    }

    /** Turns the answer in a status that is yet to be stored into a refusal. */
    static void refuse(Lifecycle.Step step, String cause) {
        RequestReceipt receipt = requireNonNull(step.status().request);
        receipt.accepted = false;
        receipt.message = notCarriedOut(cause);
        step.events()
                .replaceAll(event -> event.reason().equals(EVENT) ? new JobEvent(true, EVENT, receipt.message) : event);
    }

    private static String notCarriedOut(String cause) {
        return "Not carried out: " + cause + ".";
    }

    private static String perform(String value, StatusDraft draft, Job job, Observation observed) {
        if (UpdateRequest.isOne(value)) {
            return UpdateStep.carryOut(UpdateRequest.parse(value), draft, job, observed);
        }
        Matcher access = ACCESS.matcher(value);
        if (access.matches()) {
            draft.podToOpen = AccessRequest.podToOpen(access.group(1), job, draft, observed);
            return "Opened pod " + access.group(1) + " to the job's owner.";
        }
        Matcher request = REQUEST.matcher(value);
        if (!request.matches()) {
            throw new IllegalArgumentException(
                    "a request is cancel, hold, uhold, adminhold, release, urelease, requeue or signal NAME, with an array's tasks if you like, as in 'cancel 3-5'; update FIELD=VALUE; or access POD");
        }
        TaskSet tasks = request.group(4) == null ? draft.terms.tasks() : chosen(request.group(4), draft);
        if (request.group(2) != null) {
            if (!job.isScript()) {
                throw new IllegalArgumentException("only a job with a script takes signals"
                        + job.workload()
                                .map(workload -> ", and this one stands in for " + nameOf(workload))
                                .orElse(""));
            }
            Orders.Target target = Orders.Target.valueOf(
                    requireNonNullElse(request.group(3), "steps").toUpperCase(Locale.ROOT));
            return report("Signalled", draft.signal(tasks, PosixSignal.parse(request.group(2)), target), draft);
        }
        return switch (request.group(1)) {
            case "cancel" -> {
                EndCause cancel = new EndCause(Event.CANCEL, EndReason.NONE, "The job was cancelled.");
                yield report("Cancelled", draft.apply(tasks, cancel), draft);
            }
            case "requeue" -> {
                job.workload().ifPresent(workload -> requirePodsToReturn(workload, draft));
                yield requeue(tasks, draft);
            }
            case "hold" -> hold(tasks, draft);
            case "uhold" -> {
                draft.holds.release(tasks);
                yield hold(tasks, draft);
            }
            case "adminhold" -> {
                draft.holds.holdAsAdministrator(tasks);
                yield report("Held", tasks, draft);
            }
            case "urelease" -> releaseAsOwner(tasks, draft);
            default -> report("Released", draft.release(tasks), draft);
        };
    }

    private static String hold(TaskSet tasks, StatusDraft draft) {
        draft.holds.hold(tasks, Reason.JOB_HELD_USER, "Held until it is released.");
        return report("Held", tasks, draft);
    }

    private static String releaseAsOwner(TaskSet tasks, StatusDraft draft) {
        TaskSet bound = tasks.and(draft.holds.byAdministrator());
        if (!bound.isEmpty()) {
            throw new IllegalArgumentException(
                    draft.terms.array() == null
                            ? "an administrator holds the job"
                            : "an administrator holds " + bound.size() + " of those tasks; name only the others");
        }
        return report("Released", draft.release(tasks), draft);
    }

    private static void requirePodsToReturn(WorkloadSpec workload, StatusDraft draft) {
        if (!workload.replacesPods()) {
            throw new IllegalArgumentException("nothing would make the pods of " + nameOf(workload) + " again");
        }
        if (draft.tasks().haveAllFinished()) {
            throw new IllegalArgumentException("the job has ended; resume " + nameOf(workload)
                    + " or create it again, and its pods will be a new job");
        }
    }

    private static String nameOf(WorkloadSpec workload) {
        return workload.kind() + " " + workload.name();
    }

    private static String requeue(TaskSet tasks, StatusDraft draft) {
        // Some checks are made only of a new job, such as that of who submitted it.
        if (draft.status.lastAttempt == null
                && !draft.tasks().outcomes().finishedAs(JobState.FAILED).isEmpty()) {
            throw new IllegalArgumentException("the job was refused and never ran; submit it anew");
        }
        if (tasks.minus(draft.outOfRestarts()).isEmpty()) {
            throw new IllegalArgumentException(
                    draft.terms.maxRestarts() == 0
                            ? "the job's spec does not allow a requeue"
                            : "its " + draft.terms.maxRestarts() + " restarts (spec.maxRestarts) are used up");
        }
        return report(
                "Requeued",
                draft.apply(tasks, new EndCause(Event.REQUEUE, EndReason.NONE, "Requeued on request.")),
                draft);
    }

    private static TaskSet chosen(String text, StatusDraft draft) {
        if (draft.terms.array() == null) {
            throw new IllegalArgumentException("it names tasks, and the job is not an array");
        }
        TaskSet tasks = TaskSet.parse(text).and(draft.terms.tasks());
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("the array has none of those tasks");
        }
        return tasks;
    }

    private static String report(String done, TaskSet tasks, StatusDraft draft) {
        if (tasks.isEmpty()) {
            return "There was nothing to do.";
        }
        return done + (draft.terms.array() == null ? " the job." : " " + tasks.size() + " of the array's tasks.");
    }
}
