package dev.fairlead.cli.submit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.SbatchOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The environment of salloc's command: the user's, and what the job's first pod has been told of the whole job. */
final class AllocationVariables {
    private static final Pattern OF_A_NODE_OR_TASK = Pattern.compile("SLURM_(NODEID|PROCID|LOCALID|GTIDS|TASK_PID"
            + "|\\w+_ON_NODE|JOB_GPUS|TOPOLOGY_\\w+|PRIO_PROCESS|SCRIPT_CONTEXT|NODE_ALIASES)(_HET_GROUP_\\d+)?");

    private AllocationVariables() {}

    static Map<String, String> of(Shell shell, SbatchOptions options, JsonNode container) {
        Map<String, String> variables = new HashMap<>(shell.environment());
        if (variables.containsKey("SLURM_JOB_ID")) {
            // Those of the allocation that this one was made from would shape its steps.
            variables.keySet().removeIf(name -> name.startsWith("SLURM_") && !name.startsWith("SLURM_FAIRLEAD_"));
        }
        for (JsonNode variable : container.path("env")) {
            String name = variable.path("name").asText();
            if (name.startsWith("SLURM_")
                    && variable.has("value")
                    && !OF_A_NODE_OR_TASK.matcher(name).matches()) {
                variables.put(name, variable.path("value").asText().replace("$$", "$"));
            }
        }
        options.get("context").ifPresent(name -> variables.put(ClusterSession.variableFor("context"), name));
        options.get("namespace").ifPresent(name -> variables.put(ClusterSession.variableFor("namespace"), name));
        options.get("kubeconfig")
                .map(file -> shell.directory().resolve(file).toString())
                .ifPresent(file -> variables.put(ClusterSession.variableFor("kubeconfig"), file));
        return variables;
    }
}
