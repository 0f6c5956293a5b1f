package dev.fairlead.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import org.junit.jupiter.api.Test;

class LeanClientTest {
    private final LeanClient.Json json = new LeanClient.Json();

    @Test
    void aJobsEventIsReadWholeButForItsManagedFields() {
        WatchEvent event = event("MODIFIED", """
                "apiVersion": "fairlead.dev/v1alpha1", "spec": {"template": {"kind": "Pod"}, "gres": ["gpu:1"]},
                "kind": "BatchJob", "metadata": {"managedFields": [{"manager": "flux"}], "name": "train"}""");

        assertThat(event.getType()).isEqualTo("MODIFIED");
        assertThat(event.getObject()).isInstanceOfSatisfying(BatchJob.class, job -> {
            assertThat(job.getSpec().gres).containsExactly("gpu:1");
            assertThat(json.asJson(job.getMetadata())).isEqualTo("{\"name\":\"train\"}");
        });
    }

    @Test
    void whetherAnObjectIsAppliedServerSideIsKeptAndNeverWrittenBack() {
        String job = """
                {"metadata": {"managedFields": [{"operation": "Update", "fieldsV1": {"operation": "Apply"}},
                {"fieldsV1": {"f:spec": {}}, "operation": "%s"}], "name": "train"}}""";
        BatchJob applied = json.unmarshal(job.formatted("Apply"), BatchJob.class);

        assertThat(LeanClient.isApplied(applied)).isTrue();
        assertThat(LeanClient.isApplied(json.unmarshal(job.formatted("Update"), BatchJob.class)))
                .isFalse();
        assertThat(json.asJson(applied.getMetadata())).isEqualTo("{\"name\":\"train\"}");
    }

    @Test
    void anErrorIsAStatusSoThatAnExpiredWatchListsAgain() {
        WatchEvent event = event("ERROR", "\"kind\": \"Status\", \"apiVersion\": \"v1\", \"code\": 410");

        assertThat(((Status) event.getObject()).getCode()).isEqualTo(410);
    }

    @Test
    void anotherKindCanBeConvertedToItsWatchsType() {
        WatchEvent event = event("ADDED", """
                "kind": "Node", "apiVersion": "v1", "metadata": {"name": "n1"}, "spec": {"unschedulable": true}""");

        assertThat(event.getObject()).isInstanceOf(HasMetadata.class);
        assertThat(json.convertValue(event.getObject(), Node.class).getSpec().getUnschedulable())
                .isTrue();
    }

    @Test
    void jobsThatSayTheSameShareTheirStrings() {
        String job = "{\"spec\": {\"partition\": \"main\"}}";

        assertThat(json.unmarshal(job, BatchJob.class).getSpec().partition)
                .isEqualTo("main")
                .isSameAs(json.unmarshal(job, BatchJob.class).getSpec().partition);
    }

    @Test
    void aLongStringIsNotKeptForSharing() {
        String job = "{\"spec\": {\"script\": \"%s\"}}".formatted("x".repeat(100_000));

        assertThat(json.unmarshal(job, BatchJob.class).getSpec().script)
                .isNotSameAs(json.unmarshal(job, BatchJob.class).getSpec().script);
    }

    private WatchEvent event(String type, String fields) {
        return json.unmarshal("{\"type\": \"%s\", \"object\": {%s}}".formatted(type, fields), WatchEvent.class);
    }

    @Test
    void aPodWithAVeryLongVariableNameCanBeRead() {
        String pod = "{\"metadata\": {\"name\": \"p\", \"managedFields\": [{\"fieldsV1\": {\"%s\": {}}}]}}"
                .formatted("k".repeat(60_000));

        assertThat(json.unmarshal(pod, Pod.class).getMetadata().getName()).isEqualTo("p");
    }
}
