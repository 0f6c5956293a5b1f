package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.step.Briefing;
import dev.fairlead.step.FilePattern;
import dev.fairlead.step.Lines;
import dev.fairlead.step.MpiType;
import dev.fairlead.step.SlurmVersion;
import dev.fairlead.step.SrunComponent;
import dev.fairlead.step.Step;
import dev.fairlead.step.StepComponent;
import dev.fairlead.step.StepContainer;
import dev.fairlead.step.StepTiming;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** srun inside a job: reads its options, gets a step from the first agent, and runs it. */
final class StepCommand {
    private static final String USAGE = """
            Usage: srun [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM [ARGUMENT...]]...
            Runs tasks on the nodes of this job.

              -n, -N, --ntasks-per-node, -c     how many tasks, on how many nodes, with how many CPUs
              -w, -x, -r, -m cyclic             on which nodes, and in what order
              --het-group                       on which components of a heterogeneous job; by default the first
              --gpus-per-task, --gres, --gpus   which of the job's GPUs they get
              --gpu-bind, --ntasks-per-gpu      which of those each of them sees
              --exact, --overlap, --overcommit  how the step shares the job with others
              -o, -e, -i, --open-mode, -l, -u   their files, with sbatch's patterns, and labels
              --pty                             a terminal for the first task
              --mpi=pmix, --mpi=list            how MPI ranks find each other; Open MPI needs pmix
              --export, -D                      their variables and directory
              -K, -W, -t                        end them all when one fails, after the first ends, or after a time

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
            print(options.has("version") ? SlurmVersion.LINE : USAGE);
            return 0;
        } else if (MpiType.asksForList(options, environment)) {
            print(MpiType.LIST);
            return 0;
        }
        parts.forEach(part -> check(part.options(), part.command()));

        Briefing briefing = paths.briefing();
        AgentConnections connections = new AgentConnections(paths, briefing);
        List<StepComponent> wanted = StepComponent.of(parts, environment, briefing.nodes(), StepCommand::warn);
        for (StepComponent component : wanted) {
            if (component.namesContainer()) {
                new StepContainer(component.options(), environment, paths.scratch("")).require();
            }
        }
        StepTiming timing = StepTiming.of(wanted);
        WindowSize terminal = StepTerminal.of(parts, console, StepCommand::warn);
        MpiType mpi = MpiType.ofStep(wanted);
        List<OutputFiles> opened = new ArrayList<>();
        try (Channel head = connections.call(0)) {
            List<Step> steps = obtain(wanted, head, timing.forRoom());
            List<RunningStep.Component> components = new ArrayList<>();
            for (StepComponent component : wanted) {
                Step own = steps.get(components.size());
                components.add(prepare(component, steps, own, briefing, terminal, mpi, opened));
            }
            return new RunningStep(components, briefing.nodes(), head, console).run(connections, timing);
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
            MpiType mpi,
            List<OutputFiles> opened)
            throws IOException {
        SbatchOptions options = component.options();
        Map<String, String> variables = component.exported();
        variables.put("SLURM_STEP_ID", Integer.toString(own.id()));
        ProcessVariables.addForStep(variables, paths, briefing);
        mpi.prepare(variables);
        Path directory = console.directory().resolve(component.directory());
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
                options.has("label"),
                options.has("unbuffered") || terminal != null,
                terminal,
                mpi);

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
        if (options.get("jobid").filter(id -> !JobIds.isOwn(id, environment)).isPresent()) {
            throw new InvalidRequestException("--jobid: a step can run only in this job");
        }
    }

    private List<Step> obtain(List<StepComponent> wanted, Channel head, @Nullable Duration forRoom)
            throws IOException, InterruptedException {
        String job = environment.getOrDefault("SLURM_JOB_ID", "");
        Lines requests = new Lines();
        wanted.forEach(component -> requests.add("request", component.request()));
        head.send(Frame.Kind.STEP, requests.toString());
        Frame answer = head.receive();
        if (answer.kind() == Frame.Kind.BUSY && (forRoom == null || forRoom.isPositive())) {
            System.err.println(
                    "srun: Job " + job + " step creation temporarily disabled, retrying (Requested nodes are busy)");
            answer = forRoom == null ? head.receive() : requireNonNullElse(receiveWithin(forRoom, head), answer);
            if (answer.kind() == Frame.Kind.GRANTED) {
                System.err.println("srun: Step created for job " + job);
            }
        }
        if (answer.kind() != Frame.Kind.GRANTED) {
            throw new IOException("Unable to create step for job " + job + ": "
                    + (answer.kind() == Frame.Kind.BUSY ? "Requested nodes are busy" : answer.text()));
        }
        return Lines.parse(answer.text()).all("step").stream().map(Step::parse).toList();
    }

    private void print(String lines) throws IOException {
        console.output().write((lines + "\n").getBytes(UTF_8));
    }

    /** Null if nothing comes in time. The connection is then of no more use. */
    private static @Nullable Frame receiveWithin(Duration time, Channel head) throws InterruptedException {
        BlockingQueue<Frame> answers = new ArrayBlockingQueue<>(1);
        Threads.start("step", () -> answers.add(head.receive()));
        return answers.poll(time.toSeconds(), TimeUnit.SECONDS);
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
