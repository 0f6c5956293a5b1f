package dev.fairlead.cli.site;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobRequests;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What scontrol changes: jobs, and whether a node is drained. */
record Updates(ClusterSession session, Shell shell) {

    /** The values of State=. The last three all put a node back in service. */
    private enum WantedState {
        DRAIN,
        DOWN,
        RESUME,
        UNDRAIN,
        IDLE
    }

    void request(String verb, List<String> ids) {
        List<String> complaints = new ArrayList<>();
        for (String id : ids) {
            JobQuery query = JobQuery.ALL.with(JobQuery.Filter.JOB, id).inAnyState();
            if (new JobRequests(session).send(verb, query, (_, cause) -> complaints.add("job " + id + ": " + cause))
                    == 0) {
                complaints.add(JobIds.unknown(id));
            }
        }
        if (ids.isEmpty() || !complaints.isEmpty()) {
            throw new BadInputException(
                    ids.isEmpty() ? List.of("name the jobs to " + verb.replace("adminhold", "hold")) : complaints);
        }
    }

    void update(Arguments words) {
        Optional<String> nodes = words.setting("NodeName", "Node");
        if (nodes.isPresent()) {
            updateNodes(HostList.expand(nodes.get()), words);
        } else {
            new JobUpdateCommand(session, shell).run(words);
        }
    }

    private void updateNodes(List<String> nodes, Arguments words) {
        WantedState state = Arguments.of(words.list("State")).choice(0, "a State", WantedState.class);
        words.settings().keySet().stream()
                .filter(key -> !key.matches("(?i)node(name)?|state|reason"))
                .findFirst()
                .ifPresent(key -> {
                    throw new BadInputException(key + " cannot be changed here; it comes from the node's NodeProfile");
                });
        ObjectNode patch = Json.object();
        ObjectNode annotations =
                patch.putObject("metadata").putObject("annotations").putNull(NodeSupply.DRAIN_ANNOTATION);
        if (state == WantedState.DRAIN || state == WantedState.DOWN) {
            String reason = words.setting("Reason")
                    .orElseThrow(
                            () -> new BadInputException("You must specify a reason when DOWNING or DRAINING a node"));
            annotations.put(
                    NodeSupply.DRAIN_ANNOTATION,
                    reason + " [" + session.me() + "@"
                            + new Spelling(shell.clock().getZone())
                                    .time(shell.clock().instant().getEpochSecond(), "") + "]");
        } else {
            annotations.putNull(AutoDrain.ANNOTATION);
        }
        nodes.forEach(node -> session.kube().patch(ApiPath.NODES.slash(node), patch));
        if (state == WantedState.DOWN) {
            shell.warn("the nodes are drained, and their jobs run on; scancel -w ends them");
        }
    }
}
