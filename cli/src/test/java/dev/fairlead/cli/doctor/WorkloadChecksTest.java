package dev.fairlead.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.input.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadChecksTest {
    @Test
    void theWaysInFollowTheChart() {
        assertThat(chart(true, "a,b", "v1").waysIn().found())
                .contains(
                        "schedulerName: fairlead or a or b", "also by their namespace's label fairlead.dev/queue=true");
        assertThat(chart(true, "", "").waysIn().found()).contains("schedulerName: fairlead only");
        assertThat(List.of(chart(false, "", ""), new WorkloadChecks(Json.object())))
                .allSatisfy(off -> assertThat(off.waysIn().found()).startsWith("only BatchJobs are queued"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        false | ''  | lab         | true | fairlead          | workloads are off
        true  | ''  | lab         | true | fairlead          | the chart has made no MutatingAdmissionPolicy
        true  | v1  | kube-system | true | fairlead          | own namespaces are left alone
        true  | v1  | batch       | true | fairlead          | own namespaces are left alone
        true  | v1  | lab         | True | fairlead          | its value is not true
        true  | v1  | lab         | true | default-scheduler | got the scheduler default-scheduler
        """)
    void aLabelWithoutEffectIsNamedWithItsCause(
            boolean enabled, String policy, String namespace, String value, String scheduler, String cause) {
        assertThat(chart(enabled, "", policy)
                        .labelled(List.of(labelled(namespace, value)), _ -> Optional.of(scheduler)))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.level()).isEqualTo(Finding.Level.WARN);
                    assertThat(finding.found()).contains("has no effect in " + namespace, cause);
                });
    }

    @Test
    void aNamespaceInWhichNoPodMayBeTriedIsJudgedByTheChartAndOneThatOptsOutIsNoFault() {
        List<JsonNode> namespaces = List.of(labelled("a", "true"), labelled("b", "true"), labelled("c", "false"));

        assertThat(chart(true, "", "v1")
                        .labelled(namespaces, name -> Optional.of("fairlead").filter(_ -> name.equals("a"))))
                .containsExactly(Finding.ok("workloads", "the label queues GPU pods in a, b"));
    }

    private static WorkloadChecks chart(boolean enabled, String aliases, String policy) {
        return new WorkloadChecks(Json.object()
                .put("fairlead.dev/namespace", "batch")
                .put("fairlead.dev/workloads", Boolean.toString(enabled))
                .put("fairlead.dev/scheduler-aliases", aliases)
                .put("fairlead.dev/mutating-policy", policy));
    }

    private static JsonNode labelled(String name, String value) {
        ObjectNode namespace = Json.object();
        namespace.putObject("metadata").put("name", name).putObject("labels").put("fairlead.dev/queue", value);
        return namespace;
    }
}
