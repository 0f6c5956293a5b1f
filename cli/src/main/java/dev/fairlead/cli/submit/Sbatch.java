package dev.fairlead.cli.submit;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.shell.SelfParsing;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.SbatchOptions;
import java.util.List;
import java.util.ListIterator;
import picocli.CommandLine.Command;

@Command(
        name = "sbatch",
        customSynopsis = "sbatch [OPTION...] [: OPTION...]... [SCRIPT [ARGUMENT...]]",
        description = {
            "Submits a batch script, from a file or standard input. Options come from its #SBATCH lines, then SBATCH_* variables, then the command line.",
            "A colon, or the line #SBATCH hetjob, begins another component of a heterogeneous job.",
            "",
            "  Resources  -N, -n, -c, --ntasks-per-node, --mem, --mem-per-cpu, --gres, -G, --gpus-per-task, -C, -w, -x, --exclusive",
            "  Queue      -p, -A, -q, -t, --time-min, -a, -d, -b, --deadline, -H, --nice, --reservation, --no-requeue",
            "  Running    -J, -o, -e, -i, --open-mode, -D, --export, --signal, --container-image, --wrap",
            "  Answer     --parsable, -W (wait for the end), --test-only",
            "  Cluster    --kubeconfig, --context, --namespace; with --test-only, --from PATH",
            ""
        },
        footer = {
            "  sbatch --gres=gpu:h100:2 -t 4:00:00 train.sh",
            "  sbatch --container-image=python:3 --wrap='python -V'",
            "  sbatch --test-only --from /etc/slurm train.sh"
        })
public final class Sbatch implements SelfParsing {
    private final Shell shell;

    Sbatch(Shell shell) {
        this.shell = shell;
    }

    @Override
    public int run(List<String> arguments) {
        ListIterator<String> rest = arguments.listIterator();
        List<SbatchOptions> commandLine = ComponentOptions.parseLeading(rest);
        SbatchOptions given = ComponentOptions.carryOver(commandLine).getLast();
        if (given.has("wrap") && rest.hasNext()) {
            throw new BadInputException("Script arguments not permitted with --wrap option");
        }
        JobScript script = given.has("wrap")
                ? JobScript.wrapping(given.get("wrap").orElseThrow())
                : JobScript.read(rest.hasNext() ? rest.next() : "-", shell.directory(), shell.in());
        List<SbatchOptions> written = script.components();
        for (SbatchOptions component : written) {
            for (String option : List.of("kubeconfig", "context", "from")) {
                if (component.has(option)) {
                    throw new BadInputException(component.placeOf(option) + " can be given only on the command line");
                }
            }
        }
        JobOptions all = JobOptions.of(
                ComponentOptions.merge(written, SbatchOptions.ofEnvironment(shell.environment()), commandLine));
        SbatchOptions options = all.whole();

        NewJob job = new NewJob(shell, all, script, arguments.subList(rest.nextIndex(), arguments.size()));
        job.spec()
                .putIfAbsent(
                        "output", job.spec().textNode(job.spec().has("array") ? "slurm-%A_%a.out" : "slurm-%j.out"));
        if (options.has("test-only")) {
            return job.test("sbatch");
        }
        NewJob.Submitted submitted = job.submit();
        if (options.has("parsable") || !options.has("quiet")) {
            shell.out().println(options.has("parsable") ? submitted.id() : "Submitted batch job " + submitted.id());
            shell.out().flush();
        }
        return options.has("wait")
                ? submitted.await(_ -> false).map(JobStatus::commandExitCode).orElse(1)
                : 0;
    }
}
