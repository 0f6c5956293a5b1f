package dev.fairlead.operator.store;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.live.StateDamage;
import dev.fairlead.step.Variables;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Copies of documents that could not be read. The copies are also the record of that, so it is reported, whichever
 * operator leads, until an administrator deletes them.
 */
final class DamagedDocuments {
    private static final Logger LOG = Logger.getLogger(DamagedDocuments.class);
    private static final String DOCUMENT = "document";
    private static final String PART = "part";
    private static final String EXPLANATION = Fairlead.GROUP + "/explanation";
    private static final int LONGEST_CAUSE = 200;

    private final ConfigMapApi api;
    private volatile List<StateDamage.Copy> copies = List.of();
    private volatile boolean listed;

    DamagedDocuments(ConfigMapApi api, MeterRegistry registry) {
        this.api = api;
        Gauge.builder("fairlead.state.damaged", () -> copies.size())
                .description("State ConfigMaps that could not be read, and whose copies have not been deleted")
                .register(registry);
    }

    /** A copy is named for its content, so to do this again after a crash makes no second one. */
    void keep(ConfigMap document, List<ConfigMap> parts, String cause) {
        String name = document.getMetadata().getName();
        String suffix = "-damaged-" + fingerprint(Stream.concat(Stream.of(document), parts.stream()));
        String explanation = name + " could not be read (" + cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE))
                + "). " + StateKind.without(name);
        parts.forEach(part -> copy(part, suffix, PART, explanation));
        copy(document, suffix, DOCUMENT, explanation);
        listed = false;
        LOG.errorf("The ConfigMap %s Its bytes are kept in %s%s.", explanation, name, suffix);
    }

    List<StateDamage.Copy> copies() {
        return copies;
    }

    /** Once there is known to be none, this makes no request. */
    void refresh() {
        if (!listed || !copies.isEmpty()) {
            copies = api.labelled(StateDamage.LABEL, DOCUMENT).stream()
                    .map(ConfigMap::getMetadata)
                    .map(copy -> new StateDamage.Copy(
                            copy.getName(), copy.getAnnotations().getOrDefault(EXPLANATION, "")))
                    .toList();
            listed = true;
        }
    }

    private void copy(ConfigMap original, String suffix, String role, String explanation) {
        String name = original.getMetadata().getName() + suffix;
        if (api.get(name).isEmpty()) {
            api.put(new ConfigMapBuilder(ConfigMapApi.blank(name))
                    .editMetadata()
                    .addToLabels(StateDamage.LABEL, role)
                    .addToAnnotations(EXPLANATION, explanation)
                    .endMetadata()
                    .withData(original.getData())
                    .withBinaryData(original.getBinaryData())
                    .build());
        }
    }

    private static String fingerprint(Stream<ConfigMap> configMaps) {
        String content = configMaps
                .map(each -> new TreeMap<>(each.getBinaryData()).toString())
                .collect(Collectors.joining());
        return Variables.sha256(content.getBytes(StandardCharsets.UTF_8)).substring(0, 10);
    }
}
