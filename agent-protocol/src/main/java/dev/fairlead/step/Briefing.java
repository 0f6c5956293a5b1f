package dev.fairlead.step;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator tells the agent of one pod, beyond the variables of its container.
 *
 * @param port on which the agents of a job listen for each other
 * @param directory where the script starts; null for the image's own
 * @param output a pattern for a file; null for none, as with {@code error} and {@code input}
 * @param notes for the top of the pod's log
 */
public record Briefing(
        int rank,
        List<JobNode> nodes,
        int port,
        List<String> arguments,
        @Nullable String directory,
        @Nullable String output,
        @Nullable String error,
        @Nullable String input,
        boolean append,
        @Nullable Warning warning,
        boolean mayRequeue,
        boolean interactive,
        @Nullable String environmentSha256,
        List<String> notes) {

    /** What an agent writes as its container's termination message when the job has asked to be requeued. */
    public static final String REQUEUE = "fairlead: requeue";

    /** Likewise when it has asked to be cancelled. */
    public static final String CANCEL = "fairlead: cancel";

    /** Likewise when the kernel has killed one of the job's processes for its memory, on any of its nodes. */
    public static final String OUT_OF_MEMORY = "fairlead: out of memory";

    public static Briefing parse(String text) {
        Lines lines = Lines.parse(text);
        String warning = lines.find("warning");
        return new Briefing(
                lines.number("rank"),
                lines.all("node").stream().map(JobNode::parse).toList(),
                lines.number("port"),
                lines.all("argument"),
                lines.find("directory"),
                lines.find("output"),
                lines.find("error"),
                lines.find("input"),
                lines.flag("append"),
                warning == null ? null : Warning.parse(warning),
                lines.flag("mayRequeue"),
                lines.flag("interactive"),
                lines.find("environmentSha256"),
                lines.all("note"));
    }

    public JobNode node() {
        return nodes.get(rank);
    }

    @Override
    public String toString() {
        return new Lines()
                .add("rank", rank)
                .addAll("node", nodes)
                .add("port", port)
                .addAll("argument", arguments)
                .add("directory", directory)
                .add("output", output)
                .add("error", error)
                .add("input", input)
                .add("append", append)
                .add("warning", warning)
                .add("mayRequeue", mayRequeue)
                .add("interactive", interactive)
                .add("environmentSha256", environmentSha256)
                .addAll("note", notes)
                .toString();
    }
}
