package dev.fairlead.operator.mail;

import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.array.TaskSet;
import dev.fairlead.translation.job.Job;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The subject and the plain text of one mail. Whatever a user wrote stays within its line. */
record MailText(String subject, String body) {
    /** Line breaks, and what would reorder the text around it. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

    private static final int LONGEST_IN_SUBJECT = 100;
    private static final int LONGEST_LINE = 1200;

    /**
     * Subjects are built as Slurm's are.
     *
     * @param tasks those that it is about; null for the job as a whole
     * @param headline such as {@code Began, Queued time 00:00:05}
     */
    static MailText of(Job job, @Nullable TaskSet tasks, String headline, @Nullable String nodes, String message) {
        BatchJobStatus status = job.resource().getStatus();
        String id = job.number().orElseThrow() + suffix(job, tasks);
        String kind = job.terms().array() == null ? "" : tasks == null ? "Array Summary " : "Array Task ";
        // A mail program would decode =?UTF-8?Q?...?= in a subject, and so show other text than the name's.
        String name = line(job.jobName(), LONGEST_IN_SUBJECT).replace("=?", "= ?");

        Map<String, @Nullable String> facts = new LinkedHashMap<>();
        facts.put("Job", id);
        facts.put("Name", job.jobName());
        facts.put("BatchJob", job.toString());
        facts.put("User", status.user);
        facts.put("Account", status.account);
        facts.put("Partition", status.partition);
        facts.put("Nodes", nodes);
        facts.put("Message", message.isEmpty() ? null : message);
        if (job.terms().array() != null && tasks == null) {
            job.tasks().byState().forEach((state, some) -> facts.put(state.name(), some.toString()));
        }
        StringBuilder body = new StringBuilder(headline).append("\n\n");
        facts.forEach((label, value) -> {
            if (value != null) {
                body.append(label)
                        .append(": ")
                        .append(line(value, LONGEST_LINE))
                        .append('\n');
            }
        });
        return new MailText("Fairlead " + kind + "Job_id=" + id + " Name=" + name + " " + headline, body.toString());
    }

    private static String suffix(Job job, @Nullable TaskSet tasks) {
        if (job.terms().array() == null) {
            return "";
        }
        if (tasks == null) {
            return "_*";
        }
        return tasks.size() == 1 ? "_" + tasks : "_[" + line(tasks.toString(), LONGEST_IN_SUBJECT) + "]";
    }

    static String line(String text, int longest) {
        String kept = text.codePointCount(0, text.length()) <= longest
                ? text
                : text.substring(0, text.offsetByCodePoints(0, longest)) + "...";
        return UNPRINTABLE.matcher(kept).replaceAll(" ");
    }
}
