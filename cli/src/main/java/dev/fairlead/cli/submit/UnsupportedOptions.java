package dev.fairlead.cli.submit;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What becomes of the options that Fairlead cannot honour. Whatever is not known to be honoured gets a warning. */
final class UnsupportedOptions {
    private static final Set<String> HONOURED = Set.of(words("""
            account array begin chdir comment container-image container-workdir deadline dependency error export hold ignore-pbs image input job-name nice no-requeue nodefile open-mode output parsable
            partition qos quiet requeue reservation signal test-only uid verbose wait wait-all-nodes wrap"""));

    /** Without these the job would be another job. */
    private static final Map<String, String> REFUSED = byOption(Map.of(
            "bb bbf", "there are no burst buffers",
            "container container-id", "OCI bundles cannot be run; name an image with --container-image",
            "gid", "a job runs in the groups of its owner's Identity",
            "gpus-per-socket", "sockets are not modelled; use --gpus-per-node",
            "tres-per-task", "use --cpus-per-task and --gpus-per-task"));

    private static final Map<String, String> IGNORED = byOption(Map.of(
            "mail-type mail-user", "Fairlead sends no mail",
            "clusters cluster-constraint", "the job goes to the cluster of the current context",
            "licenses", "licences are not counted",
            "exclusive", "nodes are not kept for one user or group",
            "oversubscribe overcommit", "each task has CPUs of its own",
            "prefer", "there are no soft constraints; --constraint is binding",
            "container-mounts volume", "a job has the volumes of its Partition",
            """
            container-entrypoint container-entrypoint-log container-env container-mount-home container-name
            container-readonly container-remap-root container-save container-writable no-container-entrypoint
            no-container-mount-home no-container-remap-root environment module""", "it belongs to a site's plug-in",
            """
            core-spec cores-per-socket cpu-freq distribution extra-node-info gpu-bind gpu-freq gres-flags hint mem-bind
            ntasks-per-core ntasks-per-socket sockets-per-node thread-spec threads-per-core tres-bind""", "sockets, cores and binding are left to the kubelet",
            "contiguous network segment spread-job switches", "the network's topology is not modelled"));

    private UnsupportedOptions() {}

    static boolean isHonoured(String option) {
        return HONOURED.contains(option);
    }

    /** Throws for an option whose loss would change the result. */
    static List<String> warnings(SbatchOptions options) {
        List<String> warnings = new ArrayList<>();
        for (String option : options.others().keySet()) {
            String place = options.placeOf(option);
            if (REFUSED.containsKey(option)) {
                throw new InvalidRequestException(place + " is not supported: " + REFUSED.get(option));
            } else if (!HONOURED.contains(option)) {
                warnings.add(place + " is ignored: " + IGNORED.getOrDefault(option, "Fairlead has nothing like it"));
            }
        }
        if (options.has("image")) {
            warnings.add(options.placeOf("image") + " is Shifter's option, and is read as --container-image");
        }
        return warnings;
    }

    private static Map<String, String> byOption(Map<String, String> byGroup) {
        Map<String, String> reasons = new HashMap<>();
        byGroup.forEach((group, reason) -> List.of(words(group)).forEach(option -> reasons.put(option, reason)));
        return reasons;
    }

    private static String[] words(String list) {
        return list.split("\\s+", -1);
    }
}
