package dev.fairlead.cli.site;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.util.List;

/** {@code scontrol update} of nodes. It drains them, or puts them back in service. */
record NodeUpdateCommand(ClusterSession session, Shell shell) {
    /** The values of State=. The last three all put a node back in service. */
    private enum WantedState {
        DRAIN,
        DOWN,
        RESUME,
        UNDRAIN,
        IDLE
    }

    void run(List<String> nodes, Arguments words) {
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
