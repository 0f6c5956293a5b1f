package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("What the job needs and what it runs. Fields are named after sbatch's options.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(value = JobSyntax.SCRIPT_OR_COMMAND, message = JobSyntax.SCRIPT_OR_COMMAND_HINT)
@ValidationRule(value = JobSyntax.ONE_MEMORY, message = JobSyntax.ONE_MEMORY_HINT, fieldPath = ".memory")
@ValidationRule(value = JobSyntax.ONE_CPU_COUNT, message = JobSyntax.ONE_CPU_COUNT_HINT, fieldPath = ".cpusPerGpu")
@ValidationRule(value = JobSyntax.WHOLE_OR_SHARED, message = JobSyntax.ONE_GPU_MODE_HINT, fieldPath = ".gres")
@ValidationRule(value = JobSyntax.ONLY_WITH_SCRIPT, message = JobSyntax.ONLY_WITH_SCRIPT_HINT)
@ValidationRule(value = JobSyntax.STDIN, message = JobSyntax.STDIN_HINT, fieldPath = ".stdin")
@ValidationRule(value = JobSyntax.COMPONENTS, message = JobSyntax.COMPONENTS_HINT, fieldPath = ".components")
@ValidationRule(value = JobSyntax.PREFER, message = JobSyntax.PREFER_HINT, fieldPath = ".prefer")
@ValidationRule(value = JobSyntax.ONE_PREFERENCE, message = JobSyntax.ONE_PREFERENCE_HINT, fieldPath = ".switches")
@Frozen(except = {"timeLimit", "partition", "qos", "comment", "workload"})
public final class BatchJobSpec implements Cloneable {
    public enum OpenMode {
        @JsonProperty("Append")
        APPEND,
        @JsonProperty("Truncate")
        TRUNCATE
    }

    @JsonPropertyDescription("The name that Slurm's commands and SLURM_JOB_NAME show. Default: metadata.name.")
    @Size(max = 1024)
    public @Nullable String jobName;

    @JsonPropertyDescription("The user who owns the job. Default: the job belongs to its namespace.")
    @Size(max = 253)
    public @Nullable String user;

    @JsonPropertyDescription("The Account to charge. Default: that of the user or namespace.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String account;

    @JsonPropertyDescription(
            "The Partition to run in, or several joined by commas, of which the first that can start the job is"
                    + " used. Default: the default Partition.")
    @Size(max = 1024)
    @ValidationRule(value = JobSyntax.NAMES, message = "must be a name, or names joined by commas, such as gpu,debug")
    public @Nullable String partition;

    @JsonPropertyDescription("The Qos to run under. Default: that of the user or Account.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String qos;

    @JsonPropertyDescription("The Reservation to run in: on its nodes, and within its window.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String reservation;

    @JsonPropertyDescription("A number that is subtracted from the job's priority.")
    @ValidationRule(value = "self >= 0 && self <= 2147483645", message = "must be from 0 to 2147483645, such as 100")
    public @Nullable Integer nice;

    @JsonPropertyDescription(
            "How long the job may run, in Slurm's forms (90, 4:00:00, 2-12) or with units (4h, 90s). Default: the"
                    + " Partition's.")
    @ValidationRule(value = Syntax.TIME, message = Syntax.TIME_HINT)
    public @Nullable IntOrString timeLimit;

    @JsonPropertyDescription(
            "The shortest time limit that the job accepts, if a shorter limit lets it start sooner (--time-min).")
    @ValidationRule(value = Syntax.TIME, message = Syntax.TIME_HINT)
    public @Nullable IntOrString timeMin;

    @JsonPropertyDescription("How many nodes, or a range such as 2-4. Default: as few as hold the tasks.")
    @ValidationRule(value = JobSyntax.NODES, message = "must be a count or a rising range, such as 2 or \"2-4\"")
    public @Nullable IntOrString nodes;

    @JsonPropertyDescription("How many tasks in all (--ntasks). Default: one on each node.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer tasks;

    @JsonPropertyDescription("Tasks on each node (--ntasks-per-node).")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer tasksPerNode;

    @JsonPropertyDescription("Tasks for each GPU (--ntasks-per-gpu).")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer tasksPerGpu;

    @JsonPropertyDescription("CPUs for each task. Default: 1.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer cpusPerTask;

    @JsonPropertyDescription("CPUs for each GPU.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer cpusPerGpu;

    @JsonPropertyDescription("The fewest CPUs on each node (--mincpus).")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer minCpus;

    @JsonPropertyDescription(
            "Memory on each node, such as 16Gi, or \"all\" for all of it (--mem=0). Default: the Partition's.")
    @ValidationRule(value = JobSyntax.NODE_MEMORY, message = Syntax.MEMORY_HINT + ", or all")
    public @Nullable IntOrString memory;

    @JsonPropertyDescription("Memory for each CPU, such as 2Gi.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString memoryPerCpu;

    @JsonPropertyDescription("Memory for each GPU, such as 64Gi.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString memoryPerGpu;

    @JsonPropertyDescription(
            "Scratch space in $TMPDIR on each node, such as 100Gi. It is requested as ephemeral storage,"
                    + " and the job fails if it writes more there. Default: none is set aside, and there is no limit.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString tmp;

    @JsonPropertyDescription("Generic resources on each node, as name[:type][:count]: gpu:h100:4, shard:4, mps:50, or a"
            + " NodeProfile's own. vram:32G asks for cards of at least that size.")
    @Size(max = 16)
    @ValidationRule(value = JobSyntax.GRES, message = JobSyntax.GRES_HINT)
    @ValidationRule(value = JobSyntax.ONE_GPU_MODE, message = JobSyntax.ONE_GPU_MODE_HINT)
    public List<@Size(max = 128) String> gres = List.of();

    @JsonPropertyDescription("Whole GPUs for the job as a whole, as [type:]count.")
    @ValidationRule(value = JobSyntax.GPUS, message = JobSyntax.GPUS_HINT)
    public @Nullable IntOrString gpus;

    @JsonPropertyDescription("Whole GPUs on each node, as [type:]count.")
    @ValidationRule(value = JobSyntax.GPUS, message = JobSyntax.GPUS_HINT)
    public @Nullable IntOrString gpusPerNode;

    @JsonPropertyDescription("Whole GPUs for each task, as [type:]count.")
    @ValidationRule(value = JobSyntax.GPUS, message = JobSyntax.GPUS_HINT)
    public @Nullable IntOrString gpusPerTask;

    @JsonPropertyDescription("Take all CPUs and GPUs of each node, and share it with no other job.")
    public @Nullable Boolean exclusive;

    @JsonPropertyDescription("Share the job's nodes only with jobs of the same owner (--exclusive=user).")
    public @Nullable Boolean exclusiveUser;

    @JsonPropertyDescription("Node features that the job needs, such as ib&(a100|h100).")
    @Size(max = 1024)
    public @Nullable String constraint;

    @JsonPropertyDescription("Node features that the job prefers. If it can start on such nodes at once, they are used"
            + " instead of constraint.")
    @Size(max = 1024)
    public @Nullable String prefer;

    @JsonPropertyDescription("Nodes that the job must have, as a host list such as gpu[01-02].")
    @Size(max = 4096)
    public @Nullable String nodeList;

    @JsonPropertyDescription("Nodes that the job must not have, as a host list.")
    @Size(max = 4096)
    public @Nullable String exclude;

    @JsonPropertyDescription("A level of the topology, such as rack. All the job's nodes must be in one domain of that"
            + " level: here, in one rack.")
    @Size(max = 317)
    public @Nullable String topologyRequired;

    @JsonPropertyDescription("A preferred placement, as LEVEL[:COUNT][@TIME]. With rack:2@30m, the job waits up to 30"
            + " minutes for nodes in at most two racks. Default: a COUNT of 1, and the SchedulingPolicy's"
            + " defaultPatience as TIME.")
    @Size(max = 400)
    public @Nullable String topologyPreferred;

    @JsonPropertyDescription(
            "Like topologyPreferred for the finest level, in the form of Slurm's --switches: COUNT[@TIME],"
                    + " such as 1 or 2@30:00.")
    public @Nullable IntOrString switches;

    @JsonPropertyDescription(
            "Places the nodes in groups, as [LEVEL:]SIZE. With rack:4, each group of four consecutive nodes"
                    + " is in one rack. Default: the finest level as LEVEL.")
    public @Nullable IntOrString segment;

    @JsonPropertyDescription(
            "The components of a heterogeneous job. Each has its own resource fields, which the job itself"
                    + " must then leave unset. They start and end together, each on its own nodes. The script runs on"
                    + " the first node of the first component.")
    @Size(min = 2, max = JobComponent.MOST)
    public List<JobComponent> components = List.of();

    @JsonPropertyDescription("Licences of the SchedulingPolicy that the job holds while it runs, such as matlab:2.")
    @Size(max = 1024)
    @ValidationRule(value = Syntax.LICENSES, message = Syntax.LICENSES_HINT)
    public @Nullable String licenses;

    @JsonPropertyDescription(
            "Run the job once for each index, such as 0-99, 1,3,5 or 0-999:10. A suffix such as %4 limits"
                    + " how many tasks run at once. The greatest index is 100000.")
    @ValidationRule(value = JobSyntax.ARRAY, message = JobSyntax.ARRAY_HINT)
    public @Nullable IntOrString array;

    @JsonPropertyDescription(
            "The jobs to wait for, such as afterok:prepare. A term is singleton, or one of after, afterany,"
                    + " afterok, afternotok and aftercorr followed by job numbers or names of BatchJobs in this"
                    + " namespace. Join terms with a comma to need all, or with ? to need any one.")
    @Size(max = 16384)
    @ValidationRule(value = JobSyntax.DEPENDENCY, message = JobSyntax.DEPENDENCY_HINT)
    public @Nullable String dependency;

    @JsonPropertyDescription(
            "Cancel the job once its dependency can no longer be met (--kill-on-invalid-dep). Default: as the"
                    + " SchedulingPolicy says.")
    public @Nullable Boolean killOnInvalidDependency;

    @JsonPropertyDescription("Do not start before this time: 2030-01-31T18:00:00Z, or now+2h, counted from submission.")
    @Size(max = 64)
    @ValidationRule(value = JobSyntax.MOMENT, message = JobSyntax.MOMENT_HINT)
    public @Nullable String begin;

    @JsonPropertyDescription(
            "End the job if it is still waiting when it can no longer finish by this time. The format is"
                    + " that of begin.")
    @Size(max = 64)
    @ValidationRule(value = JobSyntax.MOMENT, message = JobSyntax.MOMENT_HINT)
    public @Nullable String deadline;

    @JsonPropertyDescription("Submit the job on hold. The annotation fairlead.dev/request=release releases it.")
    public @Nullable Boolean hold;

    @JsonPropertyDescription("Never run the job a second time: end it when its node fails or it is preempted.")
    public @Nullable Boolean noRequeue;

    @JsonPropertyDescription("How often the job, or each task of an array, may be requeued. Default: 20.")
    @ValidationRule(value = "self >= 0 && self <= 10000", message = "must be from 0 to 10000, such as 3")
    public @Nullable Integer maxRestarts;

    @JsonPropertyDescription("Delete the job and its pods this long after it ends. Default: never. Leave it unset under"
            + " GitOps, which would create and run the job again.")
    @ValidationRule(value = "self >= 0 && self <= 2147483647", message = "must be a number of seconds, such as 86400")
    public @Nullable Integer ttlSecondsAfterFinished;

    @JsonPropertyDescription("The container image. Default: that of the template, or else the Partition's.")
    @Size(max = 1024)
    public @Nullable String image;

    @JsonPropertyDescription(
            "A batch script, which runs once, on the job's first node. Without a #! line, /bin/sh runs it.")
    @Size(max = 200000)
    public @Nullable String script;

    @JsonPropertyDescription("The script's arguments: $1, $2 and so on.")
    @Size(max = 4096)
    public List<String> scriptArguments = List.of();

    @JsonPropertyDescription("Where the script or command starts (--chdir). Default: the image's working directory.")
    @Size(max = 4096)
    @ValidationRule(value = Syntax.ABSOLUTE_PATH, message = Syntax.ABSOLUTE_PATH_HINT)
    public @Nullable String workingDirectory;

    @JsonPropertyDescription("A file for the script's output, with sbatch's patterns, such as slurm-%j.out. The pod's"
            + " log has the output in any case. Default: no file.")
    @Size(min = 1, max = 4096)
    public @Nullable String output;

    @JsonPropertyDescription(
            "A file for the script's standard error, with the same patterns as output. Default: the output file.")
    @Size(min = 1, max = 4096)
    public @Nullable String error;

    @JsonPropertyDescription("A file for the script's standard input, with the same patterns as output. Default: none.")
    @Size(min = 1, max = 4096)
    public @Nullable String input;

    @JsonPropertyDescription("Whether the output and error files are emptied first or appended to. Default: Truncate.")
    public @Nullable OpenMode openMode;

    @JsonPropertyDescription(
            "A signal to send before the time limit and on preemption, as [B:]SIGNAL[@SECONDS], such as"
                    + " USR1@120. It goes to srun's tasks, or with B: only to the script. Default: 60 as SECONDS.")
    @Size(max = 32)
    @ValidationRule(value = JobSyntax.SIGNAL, message = JobSyntax.SIGNAL_HINT)
    public @Nullable String signal;

    @JsonPropertyDescription("A Secret in the job's namespace whose key \"environment\" holds variables for the script,"
            + " each as NAME=value and a zero byte, as env -0 prints them. Pods wait for it to exist. Unless you may"
            + " read that Secret, its name must be the job's, followed by -env.")
    @Size(min = 1, max = 253)
    public @Nullable String environmentSecret;

    @JsonPropertyDescription("The SHA-256 of the variables in environmentSecret, in hex. The job fails if the Secret's"
            + " content does not match.")
    @Size(max = 64)
    @ValidationRule(value = "self.matches('^[0-9a-f]{64}$')", message = "must be 64 hex digits, as sha256sum prints")
    public @Nullable String environmentSha256;

    @JsonPropertyDescription("The machine that the job was submitted on, for SLURM_SUBMIT_HOST.")
    @Size(max = 253)
    public @Nullable String submitHost;

    @JsonPropertyDescription("The directory that the job was submitted in, for SLURM_SUBMIT_DIR.")
    @Size(max = 4096)
    public @Nullable String submitDirectory;

    @JsonPropertyDescription(
            "Give the script a terminal, and start it once someone has attached and sent a line, as srun --pty does.")
    public @Nullable Boolean interactive;

    @JsonPropertyDescription(
            "Have the script read its input from the first client that attaches, as srun does. The input"
                    + " ends when that client disconnects.")
    public @Nullable Boolean stdin;

    @JsonPropertyDescription(
            "For a job that is submitted from inside another job: the pod, in this namespace, whose service"
                    + " account submits it. The new job may then set user to the owner of that pod's job.")
    @Size(min = 1, max = 253)
    public @Nullable String parentPod;

    @JsonPropertyDescription(
            "When to send mail, if the cluster has a mail server. An array sends one mail of each type,"
                    + " unless ArrayTasks is among them. Default: never.")
    @Size(max = 16)
    public List<MailType> mailType = List.of();

    @JsonPropertyDescription(
            "Who gets that mail: up to 8 addresses or user names, joined by commas. Default: the owner.")
    @Size(max = MailSyntax.LONGEST_RECIPIENTS)
    @ValidationRule(
            value = "self.matches(r'^" + MailSyntax.RECIPIENTS + "$')",
            message = "must be up to 8 addresses or user names joined by commas, such as alice@example.org")
    public @Nullable String mailUser;

    @JsonPropertyDescription("Any text, which squeue and sacct show.")
    @Size(max = 1024)
    public @Nullable String comment;

    @JsonPropertyDescription(
            "A program and its arguments, which run on every node of the job. No shell reads them, but $(NAME) is"
                    + " replaced as in any pod.")
    @Size(max = 1024)
    public List<String> command = List.of();

    @JsonPropertyDescription("Environment variables. Fairlead's own SLURM_* and GPU variables take precedence.")
    @Size(max = 1024)
    public Map<String, String> env = Map.of();

    @JsonPropertyDescription(
            "A pod template for everything else, such as volumes and tolerations. Its first container runs"
                    + " the job. CPUs, memory and GPUs come from this spec, not from the template.")
    // The schema bounds its depth. The type stays free, since a number too large for an int must fail this job alone.
    @SchemaFrom(type = PodTemplateSpec.class)
    public @Nullable ObjectNode template;

    @JsonPropertyDescription("The pods of another controller, such as a Kubernetes Job, that this job represents in the"
            + " queue. Such a job has no script or command. Only the operator writes this field.")
    public @Nullable WorkloadSpec workload;

    /** A copy that shares the values of the fields. */
    public BatchJobSpec copy() {
        try {
            return (BatchJobSpec) clone();
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
