package dev.fairlead.e2e.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.e2e.harness.Metrics;
import dev.fairlead.e2e.harness.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records a small release, changes one thing, and sees what each check says is gone. */
class RemovalsTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        { public int a; }                      | { public int a, b; }                 |
        { public void a() {} }                 | extends B {} class B { public void a() {} } |
        { static class N { public int a; } }   | {}                                   |
        { public int a; }                      | {}                                   | step.A: int a
        { public void a() {} }                 | { void a() {} }                      | step.A: void a()
        { public static void a() {} }          | { public void a() {} }               | step.A: static void a()
        { public A(int a) {} }                 | { public A(long a) {} }              | step.A: new(int)
        { public java.util.List<Long> a; }     | { public java.util.List<String> a; } | step.A: List<Long> a
        { public enum E { X, Y } }             | { public enum E { X } }              | step.A$E: static step.A$E Y
        implements Cloneable {}                | {}                                   | step.A: is a Cloneable
        extends ThreadLocal<Number> {}         | extends ThreadLocal<Long> {}         | step.A: is a ThreadLocal<Number>
        { public interface I {} }              | { interface I {} }                   | step.A$I: in fairlead-core;step.A$I: interface
        """)
    void aSignature(String released, String now, String gone) throws IOException {
        assertThat(gone(api("core", "step", released, ""), api("core", "step", now, "")))
                .isEqualTo(lines(gone));
    }

    @Test
    void aTypeMayChangeItsArtifactOnlyAsTheDocumentationSays() throws IOException {
        Set<String> released = api("core", "step", "{}", "");
        String row = "| `dev.fairlead.step` | `fairlead-core` | `fairlead-agent-protocol` |";

        assertThat(gone(released, api("agent-protocol", "step", "{}", row))).isEmpty();
        assertThat(gone(released, api("live-api", "step", "{}", row))).containsExactly("step.A: in fairlead-core");
        assertThat(gone(released, api("operator", "step", "{}", row))).contains("step.A: class");
    }

    @Test
    void selectAndBackfillAreNoApi() throws IOException {
        assertThat(List.of(api("core", "select", "{}", ""), api("core", "backfill", "{}", "")))
                .allMatch(Set::isEmpty);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        a: {}                                | a: {}, b: {}                |
        a: {type: string}                    | a: {$ref: "#/$defs/text"}   |
        a: {properties: {b: {}}}             | a: {properties: {c: {}}}    | a.b
        a: {items: {properties: {b: {}}}}    | a: {items: {}}              | a[].b
        a: {enum: [x, z]}                    | a: {enum: [x]}              | a = "z"
        a: {$ref: "#/$defs/text"}            | a: {type: integer}          | a: string
        a: {type: [object, string]}          | a: {type: object}           | a: string
        """)
    void aChartValue(String released, String now, String gone) throws IOException {
        String schema = "$defs: {text: {type: string}}, properties: {%s}";

        assertThat(gone(
                        ChartValues.in(Yaml.mapping(schema.formatted(released))),
                        ChartValues.in(Yaml.mapping(schema.formatted(now)))))
                .isEqualTo(lines(gone));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        fairlead_a{b="1",} 1      | fairlead_a{c="2",b="3"} 0.0 |
        fairlead_a 1              | fairlead_a_total 1          | operator fairlead_a
        fairlead_a 1              | # TYPE fairlead_a gauge     | operator fairlead_a
        fairlead_a{b="1",c="2"} 1 | fairlead_a{b="1"} 1         | operator fairlead_a{c}
        fairlead_a{b="1"} 1       | fairlead_a{b=""} 1          | operator fairlead_a{b}
        """)
    void aMetric(String released, String now, String gone) throws IOException {
        assertThat(gone(Metrics.namesIn("operator", released), Metrics.namesIn("operator", now)))
                .isEqualTo(lines(gone));
    }

    @Test
    void aFlagOfTheProbe() throws IOException {
        String released = "  -h, --help   Show this help.\n      --json   Print JSON.";
        String now = "      --help   Show this help, and unlike --json no cards.";

        assertThat(gone(Compatibility.flagsIn(released), Compatibility.flagsIn(now)))
                .containsExactly("--json", "-h");
    }

    @Test
    void anEmptyListPassesNothing() {
        assertThatThrownBy(() -> gone(Set.of(), Set.of("a"))).hasMessageContaining("is empty");
    }

    private List<String> gone(Set<String> released, Set<String> now) throws IOException {
        ReleasedList list = new ReleasedList(scratch.resolve("list.txt"));
        list.write(released);
        return list.goneFrom(now);
    }

    /** Of a tree that has only the public class A, with this after its name. */
    private Set<String> api(String module, String inPackage, String rest, String documentation) throws IOException {
        Path root = Files.createTempDirectory(scratch, "tree");
        Path source = Files.writeString(
                root.resolve("A.java"), "package dev.fairlead.%s; public class A %s".formatted(inPackage, rest));
        String classes = root.resolve(module + "/target/classes").toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", classes, "-d", classes, source.toString()))
                .isZero();
        return JavaApi.of(root, documentation);
    }

    private static List<String> lines(String joined) {
        return joined == null ? List.of() : List.of(joined.split(";", -1));
    }
}
