package dev.fairlead.cli.session;

import dev.fairlead.api.Account;
import dev.fairlead.api.Identity;
import dev.fairlead.api.Partition;
import dev.fairlead.api.Qos;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.translation.People;
import dev.fairlead.translation.Rulebook;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads a cluster's policy as the operator does. */
final class PolicyObjects {
    private static final Map<ApiPath, Class<? extends HasMetadata>> KINDS = Map.of(
            ApiPath.PARTITIONS,
            Partition.class,
            ApiPath.ACCOUNTS,
            Account.class,
            ApiPath.QOSES,
            Qos.class,
            ApiPath.SCHEDULING_POLICIES,
            SchedulingPolicy.class,
            ApiPath.IDENTITIES,
            Identity.class);

    private PolicyObjects() {}

    static People people(Kube kube) {
        return Rulebook.of(kube.list(ApiPath.IDENTITIES).stream()
                        .map(json -> Json.mapper().convertValue(json, Identity.class))
                        .toList())
                .people();
    }

    static Rulebook read(Kube kube) {
        List<HasMetadata> objects = new ArrayList<>();
        KINDS.forEach((path, kind) ->
                kube.list(path).forEach(json -> objects.add(Json.mapper().convertValue(json, kind))));
        return Rulebook.of(objects);
    }
}
