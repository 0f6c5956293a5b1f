package dev.fairlead.agent;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.Exports;
import dev.fairlead.step.FilePattern;
import dev.fairlead.step.Lines;
import dev.fairlead.step.SrunComponent;
import dev.fairlead.step.Step;
import dev.fairlead.step.StepComponent;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** srun inside a job: reads its options, gets a step from the first agent, and runs it. */
final class StepCommand {
    /** Those that would change what runs if they were passed over. */
    private static final List<String> REFUSED =
            List.of("multi-prog", "task-prolog", "task-epilog", "prolog", "epilog", "bcast", "container");

    private static final String USAGE = """
            Usage: srun [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM [ARGUMENT...]]...
            Runs tasks on the nodes of this job.

              -n, -N, --ntasks-per-node, -c     how many tasks, on how many nodes, with how many CPUs
              -w, -x, -r, -m cyclic             on which nodes, and in what order
              --het-group                       on which components of a heterogeneous job; by default the first
              --gpus-per-task, --gres, --gpus   which of the job's GPUs they see
              --exact, --overlap, --overcommit  how the step shares the job with others
              -o, -e, -i, --open-mode, -l, -u   their files, with sbatch's patterns, and labels
              --pty                             a terminal for the first task
              --export, -D                      their variables and directory
              -K, -t                            end them all when one fails, or after a time

            Examples:
              srun python train.py
              srun --exact -n 1 --gres=gpu:1 ./evaluate &""";

    private final PodPaths paths;
    private final Map<String, String> environment;
    private final Console console;

    StepCommand(PodPaths paths, Map<String, String> environment, Console console) {
        this.paths = paths;
        this.environment = environment;
        this.console = console;
    }

    int run(List<String> arguments) throws IOException, InterruptedException {
        List<SrunComponent> parts = SrunComponent.parse(arguments);
        SbatchOptions options = parts.getLast().options();
        if (options.has("help") || options.has("usage") || options.has("version")) {
            System.out.println(
                    options.has("version")
                            ? "fairlead " + StepCommand.class.getPackage().getImplementationVersion()
                            : USAGE);
            return 0;
        }
        parts.forEach(part -> check(part.options(), part.command()));

        Briefing briefing = paths.briefing();
        AgentConnections connections = new AgentConnections(paths, briefing);
        List<StepComponent> wanted = StepComponent.of(parts, environment, briefing.nodes(), StepCommand::warn);
        TimeLimit limit = parts.stream()
                .map(part -> requireNonNullElse(part.options().request().timeLimit(), TimeLimit.UNLIMITED))
                .reduce(TimeLimit.UNLIMITED, TimeLimit::min);
        WindowSize terminal = StepTerminal.of(parts, console, StepCommand::warn);
        boolean killOnBadExit = !options.get("kill-on-bad-exit")
                .orElse(environment.getOrDefault("SLURM_KILL_BAD_EXIT", "0"))
                .equals("0");
        List<OutputFiles> opened = new ArrayList<>();
        try (Channel head = connections.call(0)) {
            List<Step> steps = obtain(wanted, head, options.has("immediate"));
            List<RunningStep.Component> components = new ArrayList<>();
            for (StepComponent component : wanted) {
                components.add(prepare(component, steps, steps.get(components.size()), briefing, terminal, opened));
            }
            return new RunningStep(components, briefing.nodes(), head, console).run(connections, limit, killOnBadExit);
        } finally {
            for (OutputFiles files : opened) {
                files.close();
            }
        }
    }

    /** Files are written by appending, so components that name the same one do not overwrite each other. */
    private RunningStep.Component prepare(
            StepComponent component,
            List<Step> steps,
            Step own,
            Briefing briefing,
            @Nullable WindowSize terminal,
            List<OutputFiles> opened)
            throws IOException {
        SbatchOptions options = component.options();
        Map<String, String> variables = variables(options, component.environment());
        variables.put("SLURM_STEP_ID", Integer.toString(own.id()));
        Path directory = console.directory().resolve(options.get("chdir").orElse(""));
        boolean append =
                options.get("open-mode").map(mode -> mode.startsWith("a")).orElse(briefing.append());
        String output = options.get("output").map(StepCommand::fileNamed).orElse(null);
        String error = options.get("error").map(StepCommand::fileNamed).orElse(output);
        String input = options.get("input")
                .filter(given -> !given.equalsIgnoreCase("all"))
                .map(StepCommand::fileNamed)
                .orElse(null);
        Launch launch = new Launch(
                steps,
                options.get("job-name").orElse(component.command().getFirst().replaceFirst(".*/", "")),
                component.command(),
                variables,
                directory.toString(),
                environment.getOrDefault("PATH", ""),
                perTask(output),
                perTask(error),
                input,
                append,
                options.has("label") || environment.containsKey("SLURM_LABELIO"),
                options.has("unbuffered") || terminal != null,
                terminal);

        OutputFiles files = new OutputFiles(directory, append, fault -> System.err.println("srun: " + fault));
        opened.add(files);
        OutputStream out = output == null || perTask(output) != null ? console.output() : files.open(output, variables);
        OutputStream err = error == null || perTask(error) != null
                ? new FileOutputStream(FileDescriptor.err)
                : files.open(error, variables);
        return new RunningStep.Component(own, launch, out, err);
    }

    private void check(SbatchOptions options, List<String> command) {
        if (command.isEmpty()) {
            throw new InvalidRequestException("No command given to execute.");
        }
        REFUSED.stream().filter(options::has).findFirst().ifPresent(option -> {
            throw new InvalidRequestException("--" + option + " is not supported inside a job");
        });
        if (options.get("jobid")
                .filter(id -> !JobIds.isOwn(id, environment))
                .isPresent()) {
            throw new InvalidRequestException("--jobid: a step can run only in this job");
        }
        if (options.get("mpi").filter(type -> !type.equals("none")).isPresent()) {
            warn("--mpi is ignored: the tasks get SLURM_* variables, and there is no PMI or PMIx server");
        }
        options.others().keySet().stream()
                .filter(option -> option.contains("container-"))
                .forEach(option -> warn(
                        "--" + option + " is ignored: tasks run in the job's container, whose image sbatch chooses"));
    }

    private List<Step> obtain(List<StepComponent> wanted, Channel head, boolean atOnce) throws IOException {
        String job = environment.getOrDefault("SLURM_JOB_ID", "");
        Lines requests = new Lines();
        wanted.forEach(component -> requests.add("request", component.request()));
        head.send(Frame.Kind.STEP, requests.toString());
        Frame answer = head.receive();
        if (answer.kind() == Frame.Kind.BUSY && !atOnce) {
            System.err.println(
                    "srun: Job " + job + " step creation temporarily disabled, retrying (Requested nodes are busy)");
            answer = head.receive();
            System.err.println("srun: Step created for job " + job);
        }
        if (answer.kind() != Frame.Kind.GRANTED) {
            throw new IOException("Unable to create step for job " + job + ": "
                    + (answer.kind() == Frame.Kind.BUSY ? "Requested nodes are busy" : answer.text()));
        }
        return Lines.parse(answer.text()).all("step").stream().map(Step::parse).toList();
    }

    /** Slurm's own always go along. Beside ALL, a variable that is set keeps its value, as srun's manual says. */
    private static Map<String, String> variables(SbatchOptions options, Map<String, String> environment) {
        Exports exports =
                Exports.parse(options.get("export").orElse(environment.getOrDefault("SLURM_EXPORT_ENV", "ALL")));
        Map<String, String> variables = exports.from(environment);
        environment.forEach((name, value) -> {
            if (exports.all() || name.startsWith("SLURM")) {
                variables.put(name, value);
            }
        });
        return variables;
    }

    private static String fileNamed(String given) {
        return given.equalsIgnoreCase("none") ? "/dev/null" : given;
    }

    private static @Nullable String perTask(@Nullable String pattern) {
        return pattern != null && new FilePattern(pattern).isPerTask() ? pattern : null;
    }

    private static void warn(String warning) {
        System.err.println("srun: Warning: " + warning);
    }
}
