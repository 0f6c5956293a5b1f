package dev.fairlead.translation.slurm;

import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.api.SchedulingPolicySpec;
import dev.fairlead.api.TopologySpec;
import dev.fairlead.request.InvalidRequestException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Chooses between topology.yaml and topology.conf, and between a tree and blocks, as Slurm does. */
final class TopologyFiles {
    private static final String PLUGIN = "TopologyPlugin";
    private static final int MOST_SECONDS = 99_999_999;

    private final Line settings;
    private final Omissions omissions;

    /** The settings are slurm.conf's own. */
    TopologyFiles(Line settings, Omissions omissions) {
        this.settings = settings;
        this.omissions = omissions;
    }

    /**
     * Reads the one that counts.
     *
     * @param conf the lines of topology.conf
     * @param nodes those that slurm.conf defines; without any, topology.conf is taken at its word
     */
    SiteDomains read(List<SourceFile> yaml, List<Line> conf, Set<String> nodes) {
        String plugin = Line.lower(settings.take(PLUGIN).orElse("")).replaceFirst("^topology/", "");
        if (yaml.size() > 1) {
            throw new InvalidRequestException(yaml.getFirst().name() + " has topologies too; keep one")
                    .at(yaml.get(1).name());
        } else if (!yaml.isEmpty()) {
            leaveOut(conf, "Slurm reads " + yaml.getFirst().name() + " in its place");
            return domains(TopologyYaml.read(yaml.getFirst(), omissions), "", nodes);
        } else if (Set.of("tree", "block").contains(plugin)) {
            if (conf.isEmpty()) {
                omissions.note(settings.placeOf(PLUGIN), PLUGIN + " is left out: no topology.conf was given");
            }
            return domains(conf, plugin, nodes);
        } else if (plugin.isEmpty() && nodes.isEmpty()) {
            return domains(conf, "", nodes);
        }
        if (!Set.of("", "none", "default", "flat").contains(plugin)) {
            omissions.note(
                    settings.placeOf(PLUGIN),
                    PLUGIN + "=" + plugin + " is left out: only a tree and blocks have levels");
        }
        leaveOut(conf, "Slurm ignores it too without " + PLUGIN + "=topology/tree or topology/block");
        return SiteDomains.NONE;
    }

    /** Puts the levels into the SchedulingPolicy among the objects, or into a new one, and adds the domains. */
    void addTo(List<HasMetadata> objects, SiteDomains domains, Names.Unique names) {
        if (domains.levels().isEmpty()) {
            return;
        }
        if (objects.stream().noneMatch(SchedulingPolicy.class::isInstance)) {
            SchedulingPolicy policy = names.named(new SchedulingPolicy(), "default");
            policy.setSpec(new SchedulingPolicySpec());
            objects.add(policy);
        }
        TopologySpec spec = domains.spec();
        spec.defaultPatience = defaultPatience().orElse(null);
        for (HasMetadata object : objects) {
            if (object instanceof SchedulingPolicy policy) {
                policy.getSpec().topology = spec;
            }
        }
        objects.addAll(domains.profiles(names));
    }

    private Optional<String> defaultPatience() {
        return settings.take(
                text -> Line.words(Line.lower(text)).stream()
                        .filter(word -> word.startsWith("max_switch_wait="))
                        .map(word -> Line.parseNumber(word.substring(word.indexOf('=') + 1)))
                        .filter(Objects::nonNull)
                        .map(seconds -> Math.min(seconds, MOST_SECONDS) + "s")
                        .findFirst()
                        .orElse(null),
                "SchedulerParameters");
    }

    private SiteDomains domains(List<Line> lines, String plugin, Set<String> nodes) {
        if (lines.isEmpty()) {
            return SiteDomains.NONE;
        }
        boolean isTree = plugin.isEmpty() ? isOfTree(lines.getFirst()) : plugin.equals("tree");
        for (Line line : lines) {
            if (isTree ? !isOfTree(line) : !line.kind().matches("blockname|blocksizes")) {
                throw new InvalidRequestException(
                                isTree
                                        ? "each line of a tree must begin with SwitchName="
                                        : "each line of a block topology must begin with BlockName= or BlockSizes=")
                        .at(line.place());
            }
        }
        SiteDomains domains = isTree ? SwitchLines.read(lines, omissions) : BlockLines.read(lines, omissions);
        if (isTree) {
            omissions.note(
                    lines.getFirst().place(),
                    "Slurm cuts the time in --switches to max_switch_wait; here that is only its default");
        }
        return domains.within(nodes, lines.getFirst().place(), omissions);
    }

    private static boolean isOfTree(Line line) {
        return line.kind().equals("switchname");
    }

    private void leaveOut(List<Line> conf, String why) {
        if (!conf.isEmpty()) {
            omissions.note(conf.getFirst().place(), "this topology is left out: " + why);
        }
    }
}
