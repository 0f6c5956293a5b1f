package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.ExecMessage;
import dev.fairlead.step.Variables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** The variables of an srun in salloc's shell, which may have changed since the job was submitted with them. */
record CallerVariables(Map<String, String> caller) {

    /** What salloc sets and a user may unset, so that a step does not inherit it. */
    private static final Pattern SHAPES_A_STEP = Pattern.compile("SLURM_(NTASKS\\w*|NPROCS|CPUS_PER_\\w+|MEM_PER_\\w+"
            + "|GPUS|GPUS_PER_\\w+|TRES_\\w+|DISTRIBUTION|OVERCOMMIT)");

    private static final Pattern SLURMS = Pattern.compile("SRUN_.*|SLURM_(?!FAIRLEAD_).*");

    static CallerVariables readFrom(InputStream fromCaller) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        while (true) {
            ExecMessage piece = ExecMessage.readFrom(fromCaller);
            if (piece.kind() != ExecMessage.Kind.VARIABLES) {
                throw new IOException("the caller sent " + piece.kind() + " before its variables");
            } else if (piece.payload().length == 0) {
                return new CallerVariables(Variables.unpack(packed.toString(UTF_8)));
            }
            packed.writeBytes(piece.payload());
        }
    }

    /** The caller's, if the job has it too. */
    Path directory(Path ofTheJob) {
        Path wanted = Path.of(caller.getOrDefault("PWD", ofTheJob.toString()));
        if (Files.isDirectory(wanted) && Files.isExecutable(wanted)) {
            return wanted;
        }
        System.err.println("srun: Warning: cannot enter " + wanted + ", so the step starts in " + ofTheJob);
        return ofTheJob;
    }

    /** Makes the same changes to the variables that the script began with. */
    void applyTo(Map<String, String> variables, Map<String, String> container, PodPaths paths) throws IOException {
        Map<String, String> before = Variables.merge(container, paths.exportedVariables());
        Map<String, String> now = Variables.merge(container, caller);
        variables.keySet().removeIf(name -> before.containsKey(name) && !now.containsKey(name));
        now.forEach((name, value) -> {
            if (!value.equals(before.get(name))) {
                variables.put(name, name.equals("PATH") ? paths.programs().resolve("bin") + ":" + value : value);
            }
        });

        if (caller.containsKey("SLURM_JOB_NODELIST")) {
            variables.keySet().removeIf(name -> SHAPES_A_STEP.matcher(name).matches());
        }
        caller.forEach((name, value) -> {
            // The caller may know its job as 43_7.
            if (SLURMS.matcher(name).matches() && !Variables.isOfOneNode(name) && !name.equals("SLURM_JOB_ID")) {
                variables.put(name, value);
            }
        });
    }
}
