package dev.fairlead.translation;

import dev.fairlead.api.AccountSpec;
import dev.fairlead.api.AssociationSpec;
import dev.fairlead.api.QosSpec;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Member;
import dev.fairlead.request.Tres;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects what Accounts and Qos say that they spent before Fairlead, in resource-seconds. */
final class ImportedBudgets {
    private final Map<Association, Tres> byAssociation = new LinkedHashMap<>();
    private final Map<String, Tres> byQos = new LinkedHashMap<>();

    /** Adds nothing unless all can be read. */
    void add(Map<Association, AssociationSpec> entries) {
        Map<Association, Tres> read = new LinkedHashMap<>();
        entries.forEach((association, spec) -> read.put(
                association, seconds(path(association, spec), spec.importedTresMinutes, spec.importedWallSeconds)));
        read.values().removeIf(Tres::isEmpty);
        byAssociation.putAll(read);
    }

    void add(String qos, QosSpec spec) {
        Tres spent = seconds("", spec.importedTresMinutes, spec.importedWallSeconds);
        if (!spent.isEmpty()) {
            byQos.put(qos, spent);
        }
    }

    Usage usage() {
        return new Usage(Instant.EPOCH, byAssociation, byQos);
    }

    private static String path(Association association, AssociationSpec spec) {
        String list = association.member().kind() == Member.Kind.USER ? "users" : "namespaces";
        return spec instanceof AccountSpec.Member member ? list + "[" + member.name + "]." : "";
    }

    private static Tres seconds(String path, @Nullable String minutes, @Nullable Long wall) {
        Tres spent = Fields.tres(path + "importedTresMinutes", minutes).times(60);
        return wall == null ? spent : spent.plus(Tres.of(Usage.WALL, (double) Math.max(0, wall)));
    }
}
