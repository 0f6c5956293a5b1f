package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Gives a process its own pid as SLURM_TASK_PID, and srun's umask. Only the process can know its pid before its program
 * starts, so a shell sets both and then becomes the program.
 */
final class TaskPid {
    private static final String SHELL = "/bin/sh";
    private static final String ENV = "/usr/bin/env";
    private static final String SCRIPT =
            "export SLURM_TASK_PID=$$; [ -z \"${SLURM_UMASK-}\" ] || umask \"$SLURM_UMASK\"; exec \"$@\"";

    /** A shell would drop, change or act on these, so they go round it, as arguments of env. None holds a secret. */
    private static final Pattern KEPT_FROM_SHELL =
            Pattern.compile("BASH_FUNC_.*|LD_.*|LC_.*|PS[124]|IFS|OPTIND|SHELLOPTS|BASHOPTS");

    private static final Pattern SHELL_NAME = Pattern.compile("[A-Za-z_]\\w*");
    private static final int LONGEST_FIRST_LINE = 256;

    private TaskPid() {}

    /**
     * The command to run instead, whose program is given by its path; the variables are changed to suit. It is the same
     * command, and the variable is unset, where a shell would lose something or blur the reason for a failure.
     */
    static List<String> around(List<String> command, Map<String, String> variables) {
        variables.remove("SLURM_TASK_PID");
        List<String> aside = new ArrayList<>();
        for (String name : variables.keySet()) {
            if (KEPT_FROM_SHELL.matcher(name).matches()) {
                aside.add(name);
            } else if (!SHELL_NAME.matcher(name).matches()) {
                return command;
            }
        }
        String program = command.getFirst();
        if (!willStart(program) || (!aside.isEmpty() && (program.contains("=") || !new File(ENV).canExecute()))) {
            return command;
        }
        List<String> wrapped = new ArrayList<>(List.of(SHELL, "-c", SCRIPT, "fairlead"));
        if (!aside.isEmpty()) {
            wrapped.add(ENV);
            for (String name : aside) {
                wrapped.add(name + "=" + variables.remove(name));
            }
        }
        wrapped.addAll(command);
        return wrapped;
    }

    private static boolean willStart(String program) {
        if (!new File(program).canExecute()) {
            return false;
        }
        try (InputStream file = new FileInputStream(program)) {
            String start = new String(file.readNBytes(LONGEST_FIRST_LINE), UTF_8);
            return !start.startsWith("#!")
                    || new File(start.substring(2).stripLeading().split("[ \t\n]", 2)[0]).canExecute();
        } catch (IOException unreadable) {
            return false;
        }
    }
}
