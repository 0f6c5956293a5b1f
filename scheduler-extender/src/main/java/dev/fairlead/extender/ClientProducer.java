package dev.fairlead.extender;

import dev.fairlead.api.LeanClient;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Takes the place of Quarkus's Kubernetes client. */
@Singleton
final class ClientProducer {
    @Produces
    @Singleton
    KubernetesClient client(Config config) {
        return LeanClient.of(config);
    }
}
