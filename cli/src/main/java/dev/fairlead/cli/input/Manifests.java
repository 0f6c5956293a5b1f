package dev.fairlead.cli.input;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fairlead.api.Account;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.Identity;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.api.Qos;
import dev.fairlead.api.Reservation;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.translation.IdleCluster;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.StrictJson;
import dev.fairlead.translation.slurm.SlurmSite;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.yaml.snakeyaml.LoaderOptions;

/** The objects in files and folders of manifests or Slurm files. A later object replaces an earlier of the same kind and name. */
public final class Manifests {
    private static final Map<String, Class<? extends HasMetadata>> POLICY_KINDS = Map.of(
            "Partition",
            Partition.class,
            "Account",
            Account.class,
            "Qos",
            Qos.class,
            "SchedulingPolicy",
            SchedulingPolicy.class,
            "NodeProfile",
            NodeProfile.class,
            "Identity",
            Identity.class,
            "Reservation",
            Reservation.class);

    /** Machines write these, perhaps with fields that are newer than this program. */
    private static final Map<String, Class<? extends HasMetadata>> REPORTED_KINDS =
            Map.of("Node", Node.class, "GpuInventory", GpuInventory.class);

    private static final ObjectMapper YAML = yamlMapper();

    private final Map<String, HasMetadata> objects = new LinkedHashMap<>();
    private final Map<String, Path> origins = new LinkedHashMap<>();
    private final Set<String> otherKinds = new TreeSet<>();
    private final Set<Path> files = new LinkedHashSet<>();
    private final List<String> notes;

    public Manifests(List<Path> paths) {
        Map<Path, String> texts = new LinkedHashMap<>();
        paths.forEach(path -> texts.putAll(SiteFiles.read(path)));
        Map<Path, String> slurms = new LinkedHashMap<>(texts);
        slurms.entrySet().removeIf(file -> SiteFiles.isManifest(file.getKey(), file.getValue()));
        SlurmSite site = SiteFiles.importFrom(slurms, files::add);
        // A page in a folder of manifests, such as an earlier report, describes nothing.
        texts.keySet().stream()
                .filter(file -> paths.contains(file) || !file.toString().endsWith(".html"))
                .forEach(files::add);
        notes = site.report();
        for (HasMetadata object : site.objects()) {
            if (object instanceof NodeProfile profile
                    && profile.getSpec().cpus != null
                    && profile.getSpec().memory == null) {
                // Without RealMemory, Slurm does not count memory.
                profile.getSpec().memory = new IntOrString("1Ti");
            }
            objects.put(object.getKind() + " " + object.getMetadata().getName(), object);
            origins.put(object.getKind() + " " + object.getMetadata().getName(), paths.getFirst());
        }
        texts.keySet().removeAll(slurms.keySet());
        texts.forEach(this::readFile);
    }

    /** What is wrong with each object, after its file, kind and name. */
    public List<String> problems(Rulebook rules) {
        return objects.entrySet().stream()
                .flatMap(each -> (each.getValue() instanceof NodeProfile profile
                                ? IdleCluster.problem(profile).or(() -> rules.problem(profile))
                                : rules.problem(each.getValue()))
                        .map(problem -> origins.get(each.getKey()) + ": " + each.getKey() + ": " + problem).stream())
                .toList();
    }

    /** What was left out of Slurm's files or changed, in the words of import. */
    public List<String> notes() {
        return notes;
    }

    /** Those that were read, with the ones that Slurm's files include. */
    public Set<Path> files() {
        return files;
    }

    public List<HasMetadata> objects() {
        return List.copyOf(objects.values());
    }

    /** The kinds that were found and left out, since they describe neither nodes nor policy. */
    public Set<String> otherKinds() {
        return otherKinds;
    }

    private void readFile(Path file, String text) {
        // YAML holds JSON, but for the tabs with which JSON may be indented.
        String yaml = text.stripLeading().startsWith("{") ? text.replace('\t', ' ') : text;
        try (MappingIterator<JsonNode> documents =
                YAML.readerFor(JsonNode.class).readValues(yaml)) {
            while (documents.hasNextValue()) {
                JsonNode document = documents.nextValue();
                boolean isList = document.path("kind").asText().endsWith("List");
                (isList ? document.path("items") : List.of(document)).forEach(object -> add(object, file));
            }
        } catch (JsonProcessingException unreadable) {
            String line = unreadable.getLocation() == null
                    ? ""
                    : ":" + unreadable.getLocation().getLineNr();
            List<String> cause = unreadable
                    .getOriginalMessage()
                    .lines()
                    .filter(each -> !each.isEmpty() && !each.startsWith(" "))
                    .toList();
            throw new BadInputException(file + line + ": not YAML: " + String.join(", ", cause));
        } catch (IOException failure) {
            throw new BadInputException("cannot read " + file + ": " + TextFile.causeOf(failure));
        }
    }

    private void add(JsonNode json, Path file) {
        if (json.isNull() || (json.isTextual() && json.asText().isEmpty())) {
            return;
        }
        String kind = json.path("kind").asText();
        String name = json.path("metadata").path("name").asText();
        if (!kind.isEmpty() && !POLICY_KINDS.containsKey(kind) && !REPORTED_KINDS.containsKey(kind)) {
            otherKinds.add(kind);
            return;
        }
        if (kind.isEmpty() || name.isEmpty()) {
            throw new BadInputException(file + ": every object needs a kind and a metadata.name");
        }
        String key = kind + " " + name;
        try {
            Class<? extends HasMetadata> strict = POLICY_KINDS.get(kind);
            objects.put(
                    key,
                    strict == null
                            ? YAML.convertValue(json, REPORTED_KINDS.get(kind))
                            : StrictJson.read(((ObjectNode) json).without("status"), strict, ""));
            origins.put(key, file);
        } catch (InvalidRequestException wrong) {
            throw new BadInputException(file + ": " + key + ": " + wrong.getMessage());
        } catch (IllegalArgumentException wrong) {
            throw new BadInputException(file + ": " + key + " is not as kubectl prints it");
        }
    }

    private static ObjectMapper yamlMapper() {
        // The parser's own limit of 3 MB is less than the Nodes of a middling cluster.
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        return YAMLMapper.builder(YAMLFactory.builder().loaderOptions(options).build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
    }
}
