package dev.fairlead.cli.backup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.kube.ReadyCondition;
import dev.fairlead.cli.shell.Shell;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Puts a backup's policy into a cluster, over that which the chart has made. It can be done again. */
record PolicyRestorer(Kube kube, Shell shell) {

    void restore(List<BackupEntry.Policy> policy) {
        Map<Boolean, List<BackupEntry.Policy>> byFault =
                policy.stream().collect(Collectors.partitioningBy(PolicyRestorer::wasFaulty));
        byFault.getOrDefault(false, List.of()).forEach(this::restore);
        List<BackupEntry.Policy> faulty = byFault.getOrDefault(true, List.of());
        if (!faulty.isEmpty()) {
            // Of two that claim one name the older is in force, and their ages are in whole seconds.
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            faulty.forEach(this::restore);
        }
        Set<String> saved = policy.stream()
                .map(each -> SavedObjects.describe(each.object()))
                .collect(Collectors.toSet());
        for (ApiPath kind : BackupEntry.Policy.KINDS.values()) {
            kube.forEach(kind, object -> {
                if (!saved.contains(SavedObjects.describe(object))) {
                    shell.warn(SavedObjects.describe(object) + " is not in the backup, and stays");
                }
            });
        }
    }

    private void restore(BackupEntry.Policy entry) {
        ObjectNode saved = entry.object();
        ObjectNode object = SavedObjects.toCreate(saved);
        boolean isReservation = entry.collection().equals(ApiPath.RESERVATIONS);
        if (isReservation) {
            // Without a startTime it starts when its object is made, which would now be the time of the restore.
            object.withObjectProperty("spec").putIfAbsent("startTime", saved.at("/metadata/creationTimestamp"));
        }
        ApiPath path = entry.collection().slash(Metadata.name(saved));
        if (SavedObjects.createIfAbsent(kube, entry.collection(), object).isEmpty()) {
            ObjectNode present = (ObjectNode) kube.get(path);
            present.set("spec", object.get("spec"));
            for (String map : List.of("/metadata/labels", "/metadata/annotations")) {
                object.at(map)
                        .forEachEntry((key, value) -> present.withObject(map).putIfAbsent(key, value));
            }
            kube.replace(path, present);
        }
        // The operator works out the rest of each status again, but only this says which nodes it chose.
        if (isReservation && saved.path("status").has("nodeList")) {
            ObjectNode patch = Json.object();
            patch.putObject("status").set("nodeList", saved.at("/status/nodeList"));
            kube.patch(path.slash("status"), patch);
        }
    }

    private static boolean wasFaulty(BackupEntry.Policy entry) {
        return ReadyCondition.of(entry.object()).status() == ReadyCondition.Status.FALSE;
    }
}
