package dev.fairlead.cli.print;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.shell.Shell;
import java.lang.reflect.RecordComponent;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One command's answer in Slurm's JSON. Unless Slurm's form is asked for exactly, Fairlead's own keys come first and
 * keep their meaning, and Slurm's other keys stand beside them.
 */
public final class SlurmJson {
    private final String command;
    private final Shell shell;
    private final String version;
    private final boolean exact;
    private final boolean yaml;
    private final Map<String, ObjectNode> templates = new HashMap<>();

    SlurmJson(String command, Shell shell, String version, boolean exact, boolean yaml) {
        this.command = command;
        this.shell = shell;
        this.version = version;
        this.exact = exact;
        this.yaml = yaml;
    }

    public boolean isExact() {
        return exact;
    }

    /** An object of this kind in which nothing is set. */
    public SlurmObject object(String kind) {
        return new SlurmObject(templates
                .computeIfAbsent(kind, _ -> JsonTemplates.read(kind, version))
                .deepCopy());
    }

    /** An answer that has nothing but the rows which it is given. */
    public SlurmObject answer() {
        return new SlurmObject(Json.object());
    }

    /** Rows that have no form of Fairlead's own. */
    public <R> List<JsonNode> rows(List<R> rows, Function<R, SlurmObject> slurms) {
        return rows(rows, _ -> Map.of(), slurms);
    }

    /** Each is made only as it is printed, since those of a long queue would not fit in memory together. */
    public <R> List<JsonNode> rows(List<R> rows, Function<R, Object> own, Function<R, SlurmObject> slurms) {
        return new AbstractList<>() {
            @Override
            public JsonNode get(int index) {
                ObjectNode row = slurms.apply(rows.get(index)).tree();
                return exact ? row : beside(own.apply(rows.get(index)), row);
            }

            @Override
            public int size() {
                return rows.size();
            }
        };
    }

    /** For an answer that has no form of Fairlead's own. */
    public void print(SlurmObject answer) {
        print(Map.of(), answer);
    }

    /** For an answer whose own form is the bare list of the rows, which Slurm has under this key. */
    public void printList(SlurmObject answer, String key, List<JsonNode> rows) {
        if (exact) {
            print(answer.setRows(key, rows));
        } else {
            Documents.printJson(rows, shell.out());
        }
    }

    /** A list that both have is taken from Slurm's answer, whose {@link #rows} have the keys of both. */
    public void print(Object own, SlurmObject answer) {
        ObjectNode ours = Json.mapper().valueToTree(own);
        ObjectNode document = exact ? Json.object() : ours;
        document.setAll(answer.tree());
        document.set("meta", meta().tree());
        document.putArray("errors");
        if (!document.has("warnings")) {
            List<ObjectNode> warnings = ours.path("warnings")
                    .valueStream()
                    .map(text -> Json.object().put("description", text.asText()).put("source", ""))
                    .toList();
            document.putArray("warnings").addAll(warnings);
        }
        if (yaml) {
            shell.out().print(Documents.yaml(document));
        } else {
            Documents.printJson(document, shell.out());
        }
    }

    private SlurmObject meta() {
        String[] parts = ReportedCluster.RELEASE.split("\\.", -1);
        return object("meta")
                .set("plugin.data_parser", "data_parser/" + version)
                .set("client.user", shell.variable("USER").orElse(null))
                .set("command", command)
                .set("slurm.version.major", parts[0])
                .set("slurm.version.minor", parts[1])
                .set("slurm.version.micro", parts[2])
                .set("slurm.release", ReportedCluster.RELEASE)
                .set("slurm.cluster", ReportedCluster.NAME);
    }

    /** A key of Fairlead's is not Slurm's even where it is left out, since its absence has a meaning. */
    private static ObjectNode beside(Object own, ObjectNode slurms) {
        ObjectNode row = Json.mapper().valueToTree(own);
        if (own instanceof Record) {
            slurms.remove(Stream.of(own.getClass().getRecordComponents())
                    .map(RecordComponent::getName)
                    .toList());
        }
        slurms.forEachEntry(row::putIfAbsent);
        return row;
    }
}
