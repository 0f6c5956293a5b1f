package dev.fairlead.api;

/** The CEL rules of a BatchJob alone. See {@link Syntax}. */
final class JobSyntax {
    static final String NAMES = "self.matches(r'^" + Syntax.NAME_PATTERN + "(," + Syntax.NAME_PATTERN + ")*$')";

    static final String NODES =
            "type(self) == int ? " + Syntax.COUNT + " : self.matches(r'^[1-9]\\d{0,5}(-[1-9]\\d{0,5})?$')"
                    + " && (!self.contains('-') || int(self.split('-', 2)[0]) <= int(self.split('-', 2)[1]))";

    static final String NODE_MEMORY =
            "type(self) == string && (self == 'all' || self.matches(" + Syntax.QUANTITY_PATTERN + "))";

    static final String GPUS = "type(self) == int ? self >= 0 && self <= 1000000"
            + " : self.matches(r'^([\\w.+-]+:)?\\d{1,6}(,[\\w.+-]+:\\d{1,6})*$')";
    static final String GPUS_HINT = "must be a count, with a type if you like, such as 4 or h100:4";

    /** A type has a letter in it or a count after it, which refuses gpu:-1, gpu:1.5 and gpu:2:a100. */
    private static final String ONE_GRES =
            "[A-Za-z][\\w.-]*(:(\\d[\\d.]*)?[A-Za-z_][\\w.+-]*|:\\d+)?(:\\d{1,12}([kKmMgGtT]i?B?)?)?";

    static final String GRES = "self.all(g, g.matches(r'^" + ONE_GRES + "$'))";

    static final String GRES_HINT =
            "each entry must be name[:type][:count], such as gpu:h100:4, shard:4, mps:50 or vram:32G";

    static final String ONE_GPU_MODE =
            "['gpu', 'shard', 'mps'].filter(m, self.exists(g, g == m || g.startsWith(m + ':'))).size() <= 1";
    static final String WHOLE_OR_SHARED = "!(has(self.gpus) || has(self.gpusPerNode) || has(self.gpusPerTask))"
            + " || !has(self.gres) || !self.gres.exists(g, g.matches('^(shard|mps)(:|$)'))";
    static final String ONE_GPU_MODE_HINT =
            "a job takes whole GPUs, shards or MPS, never two of these: ask for one, such as gres: [mps:50]";

    /** Since a script and a command are frozen, a job can neither gain nor lose its workload. */
    static final String SCRIPT_OR_COMMAND = "has(self.workload) ? !has(self.script) && !has(self.command)"
            + " : (has(self.script) && size(self.script) > 0) != (has(self.command) && size(self.command) > 0)";

    static final String SCRIPT_OR_COMMAND_HINT =
            "needs either script or command, not both, such as command: [python, train.py]";

    static final String ONLY_WITH_SCRIPT = "has(self.script) || !(has(self.scriptArguments) || has(self.output)"
            + " || has(self.error) || has(self.input) || has(self.openMode) || has(self.signal)"
            + " || has(self.environmentSecret) || has(self.interactive))";
    static final String ONLY_WITH_SCRIPT_HINT =
            "scriptArguments, output, error, input, openMode, signal, interactive and"
                    + " environmentSecret need a script, such as script: srun python train.py";

    static final String STDIN = "!has(self.stdin) || (has(self.script) && !has(self.input) && !has(self.interactive))";
    static final String STDIN_HINT = "needs a script, and cannot go with input or interactive";

    static final String COMPONENTS = "!has(self.components) || !(has(self.array) || has(self.nodes) || has(self.tasks)"
            + " || has(self.tasksPerNode) || has(self.tasksPerGpu) || has(self.cpusPerTask) || has(self.cpusPerGpu)"
            + " || has(self.minCpus) || has(self.memory) || has(self.memoryPerCpu) || has(self.memoryPerGpu)"
            + " || has(self.gres) || has(self.gpus) || has(self.gpusPerNode) || has(self.gpusPerTask)"
            + " || has(self.exclusive) || has(self.constraint) || has(self.nodeList) || has(self.exclude))";
    static final String COMPONENTS_HINT = "a job with components is no array, and asks for resources only within"
            + " them, such as components: [{cpusPerTask: 4}, {nodes: 2, gpusPerNode: 8}]";

    static final String ONE_PREFERENCE = "!has(self.switches) || !has(self.topologyPreferred)";
    static final String ONE_PREFERENCE_HINT = "set only one of switches and topologyPreferred, such as switches: 1";

    static final String PREFER = "!has(self.prefer) || !has(self.components)";
    static final String PREFER_HINT = "cannot go with components; give each of them a constraint";

    static final String SIGNAL =
            "self.matches(r'^(?i)(B:)?([1-9]|[1-5]\\d|6[0-4]|(SIG)?(HUP|INT|QUIT|ILL|TRAP|ABRT|BUS|FPE|KILL|USR1|SEGV|USR2"
                    + "|PIPE|ALRM|TERM|CHLD|CONT|STOP|TSTP|TTIN|TTOU|URG|XCPU|WINCH))(@\\d{1,5})?$')";
    static final String SIGNAL_HINT = "must be [B:]SIGNAL[@SECONDS], such as USR1@120 or B:TERM";

    static final String ONE_MEMORY =
            "[has(self.memory), has(self.memoryPerCpu), has(self.memoryPerGpu)].filter(x, x).size() <= 1";
    static final String ONE_MEMORY_HINT = "set only one of memory, memoryPerCpu and memoryPerGpu, such as memory: 16Gi";

    static final String ONE_CPU_COUNT = "!(has(self.cpusPerTask) && has(self.cpusPerGpu))";
    static final String ONE_CPU_COUNT_HINT = "set only one of cpusPerTask and cpusPerGpu, such as cpusPerGpu: 8";

    static final String ARRAY = "type(self) == int ? self >= 0 && self <= 100000"
            + " : self.matches(r'^((\\d{1,5}|100000)(-(\\d{1,5}|100000)(:[1-9]\\d{0,5})?)?(,|$|%\\d{1,6}$))+$')";
    static final String ARRAY_HINT = "must be indexes from 0 to 100000, such as \"0-99\", \"1,3,5\" or \"0-999:10%4\"";

    private static final String ONE_DEPENDENCY = "(singleton|after(any|ok|notok|corr)?(:[\\w.-]+(\\+\\d{1,7})?)+|\\d+)";
    static final String DEPENDENCY =
            "self.matches(r'^(?i)" + ONE_DEPENDENCY + "((," + ONE_DEPENDENCY + ")*|(\\?" + ONE_DEPENDENCY + ")*)$')";
    static final String DEPENDENCY_HINT =
            "must be type:job[:job], joined all by , or all by ?, such as afterok:prepare or afterany:41:42,singleton";

    static final String MOMENT = "self.matches(r'^(now(\\+(\\d{1,6}[dhms]){1,4})?"
            + "|\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(Z|[+-]\\d\\d:\\d\\d))$')";
    static final String MOMENT_HINT = "must be a time with its zone, such as 2030-01-31T18:00:00Z, or now+2h";

    /** A job has left the queue once it has nodes or any state but Pending. */
    static final String MOVES_ONLY_WHILE_WAITING = "!has(oldSelf.status) || !has(oldSelf.status.state)"
            + " || (oldSelf.status.state == 'Pending' && !has(oldSelf.status.nodeList))"
            + " || (has(self.spec.partition) ? self.spec.partition : '')"
            + " == (has(oldSelf.spec.partition) ? oldSelf.spec.partition : '')"
            + " && (has(self.spec.qos) ? self.spec.qos : '') == (has(oldSelf.spec.qos) ? oldSelf.spec.qos : '')";

    static final String MOVES_ONLY_WHILE_WAITING_HINT =
            "spec.partition and spec.qos can change only while the job waits; submit it again under a new name";

    private JobSyntax() {}
}
