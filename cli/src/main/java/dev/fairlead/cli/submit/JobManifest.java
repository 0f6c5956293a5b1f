package dev.fairlead.cli.submit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.OptionVerdicts;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.step.ImageName;
import dev.fairlead.translation.slurm.Names;
import java.time.ZonedDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The BatchJob that a script and its options describe, with nothing of who submits it or where. */
final class JobManifest {
    private JobManifest() {}

    /** Warns of what cannot be honoured. */
    static ObjectNode of(Shell shell, JobOptions given, JobScript script, List<String> arguments) {
        SbatchOptions options = forSpec(given.whole(), shell);
        Set<String> warnings = new LinkedHashSet<>(script.oversights());
        warnings.addAll(OptionVerdicts.reviewJob(options));
        if (options.has("image")) {
            warnings.add(options.placeOf("image") + " is Shifter's option, and is read as --container-image");
        }
        ObjectNode spec = JobSpec.of(options, shell.directory(), ZonedDateTime.now(shell.clock()));
        for (int place = 0; place < given.components().size(); place++) {
            SbatchOptions component = forSpec(given.components().get(place), shell);
            warnings.addAll(OptionVerdicts.reviewJob(component));
            spec.withArrayProperty("components").add(JobSpec.ofComponent(component, place));
        }
        warnings.addAll(given.warnings());
        warnings.addAll(MailOptions.addTo(spec, options));
        StepImages.choose(spec.has("image") ? new ImageName(spec.path("image").asText()) : null, script, warnings::add)
                .ifPresent(image -> spec.put("image", image.text()));
        StepDefaults.of(given)
                .forEach((name, value) -> spec.withObjectProperty("env").put(name, value));
        if (!options.has("quiet")) {
            warnings.forEach(shell::warn);
        }
        if (!arguments.isEmpty()) {
            arguments.forEach(spec.withArrayProperty("scriptArguments")::add);
        }
        ObjectNode manifest = Json.object()
                .put("apiVersion", Fairlead.GROUP + "/" + Fairlead.VERSION)
                .put("kind", "BatchJob");
        manifest.putObject("metadata")
                .put(
                        "name",
                        Names.label(
                                spec.path("jobName").asText(script.name().replaceFirst("(?<=.)\\.\\w+$", "")), "job"));
        return manifest.set("spec", spec.put("script", script.text()));
    }

    /** Without those that choose the cluster, and with the nodes of --nodefile as a list. */
    private static SbatchOptions forSpec(SbatchOptions given, Shell shell) {
        SbatchOptions options = given.without(Set.of("from", "kubeconfig", "context", "namespace"));
        if (!options.has("nodefile")) {
            return options;
        }
        String nodes = TextFile.read(
                shell.directory().resolve(TextFile.path(options.get("nodefile").orElseThrow())));
        return options.replacing("nodefile", Map.of("nodelist", nodes.strip()));
    }
}
