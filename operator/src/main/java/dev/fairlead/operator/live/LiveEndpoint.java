package dev.fairlead.operator.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Leads readers to this replica: it keeps the token's Secret, and the pod label that the Service selects. The operator
 * makes the Secret so that the chart renders the same each time; to change the token, delete it.
 */
public final class LiveEndpoint {
    private static final String LEADER = Fairlead.GROUP + "/leader";

    private final KubernetesClient client;
    private final String namespace;
    private final String podName;
    private volatile @Nullable String token;

    public LiveEndpoint(KubernetesClient client, String namespace, String podName) {
        this.client = client;
        this.namespace = namespace;
        this.podName = podName;
    }

    public Optional<String> token() {
        return Optional.ofNullable(token).filter(known -> !known.isEmpty());
    }

    /** Writes only what is missing or wrong. */
    public void reconcile(ApiServer server) {
        Secret secret =
                client.secrets().inNamespace(namespace).withName(LiveApi.SECRET).get();
        String encoded =
                (secret == null ? server.create(newSecret()) : secret).getData().getOrDefault(LiveApi.SECRET_KEY, "");
        token = new String(Base64.getDecoder().decode(encoded), UTF_8);

        for (Pod pod : client.pods()
                .inNamespace(namespace)
                .withLabel("app.kubernetes.io/component", "operator")
                .list()
                .getItems()) {
            String wanted = Boolean.toString(pod.getMetadata().getName().equals(podName));
            if (!pod.getMetadata().getLabels().getOrDefault(LEADER, "false").equals(wanted)) {
                server.patch(pod, PatchType.JSON_MERGE, Map.of("metadata", Map.of("labels", Map.of(LEADER, wanted))));
            }
        }
    }

    private Secret newSecret() {
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        return new SecretBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(LiveApi.SECRET)
                .addToLabels("app.kubernetes.io/part-of", "fairlead")
                .endMetadata()
                .addToStringData(LiveApi.SECRET_KEY, HexFormat.of().formatHex(random))
                .build();
    }
}
