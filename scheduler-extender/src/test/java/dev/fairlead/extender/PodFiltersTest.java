package dev.fairlead.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test is run with the response cut into chunks of several sizes. */
class PodFiltersTest {
    /** It has the words in every place where they mean nothing. */
    static final String WAITING = """
            {"metadata":{"name":"é","labels":{"fairlead.dev/allocation":"x"},\
            "annotations":{"a":"\\"fairlead.dev/allocation\\":}]\\n"},"managedFields":[{"spec":{"nodeName":"n"}}]},\
            "spec":{"nodeSelector":{"nodeName":"n1"},"priority":0},"status":{"nodeName":"n1"}}""";

    static final String ADOPTED = """
            {"metadata":{"name":"ü","annotations":{"a":"b","fairlead.dev/allocation":"{}"}},"spec":{}}""";
    static final String BOUND = """
            {"metadata":{"annotations":{"a":"b"}},"spec":{"containers":[{"name":"c"}],"nodeName":"n1"}}""";

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 100, 100_000})
    void aListLosesItsWaitingPodsAndKeepsItsPlaceAmongThePages(int chunk) throws IOException {
        assertThat(filtered(new PodListFilter(), list(WAITING, ADOPTED, WAITING, WAITING, BOUND, WAITING), chunk))
                .isEqualTo(list(ADOPTED, BOUND));
        assertThat(filtered(new PodListFilter(), list(WAITING) + "\n", chunk)).isEqualTo(list());
        assertThat(filtered(new PodListFilter(), list(), chunk)).isEqualTo(list());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 100, 100_000})
    void aWatchShowsAPodOnlyWhileItHasAnAllocationOrANode(int chunk) throws IOException {
        String others = event("ADDED", BOUND)
                + event("BOOKMARK", "{\"metadata\":{\"annotations\":{\"k8s.io/initial-events-end\":\"true\"}}}")
                + event("MODIFIED", ADOPTED)
                + event("DELETED", WAITING)
                + event("ERROR", "{\"kind\":\"Status\",\"code\":410}");

        assertThat(filtered(new PodWatchFilter(), event("ADDED", WAITING) + others + event("MODIFIED", WAITING), chunk))
                .isEqualTo(others + event("DELETED", WAITING));
    }

    @Test
    void aPodWithAVeryLongOrDeepFieldHoldsUpNoOther() throws IOException {
        String odd = "{\"metadata\":{\"managedFields\":[{\"fieldsV1\":{\"%s\":%s{}%s}}]}}"
                .formatted("k".repeat(60_000), "{\"f:a\":".repeat(2000), "}".repeat(2000));

        assertThat(filtered(new PodListFilter(), list(odd, ADOPTED), 4096)).isEqualTo(list(ADOPTED));
        assertThat(filtered(new PodWatchFilter(), event("MODIFIED", odd) + event("ADDED", BOUND), 4096))
                .isEqualTo(event("DELETED", odd) + event("ADDED", BOUND));
    }

    @Test
    void anAdoptedPodIsShownWithAnAffinityToItsNodeUntilItIsBoundUnlessItIsToBeSpread() throws IOException {
        String pin = "\"matchFields\":[{\"key\":\"metadata.name\",\"operator\":\"In\",\"values\":[\"n1\"]}]";
        String own = "\"matchExpressions\":[{\"key\":\"zone\",\"operator\":\"Exists\"}]";

        assertThat(filtered(new PodWatchFilter(), adopted(""), 7)).isEqualTo(adopted(affinity("{" + pin + "}")));
        assertThat(filtered(new PodWatchFilter(), adopted(affinity("{%1$s},{%1$s}".formatted(own))), 7))
                .isEqualTo(adopted(affinity("{%1$s,%2$s},{%1$s,%2$s}".formatted(own, pin))));
        for (String spec : new String[] {"\"nodeName\":\"n1\"", "\"topologySpreadConstraints\":[{}]"}) {
            assertThat(filtered(new PodWatchFilter(), adopted(spec), 7)).isEqualTo(adopted(spec));
        }
    }

    private static String adopted(String spec) {
        return event("MODIFIED", """
                {"metadata":{"annotations":{"fairlead.dev/adopted":"now","fairlead.dev/allocation":"{\\"job\\":\\"j\\",\
                \\"jobUid\\":\\"u\\",\\"jobId\\":1,\\"attempt\\":1,\\"rank\\":0,\\"pods\\":1,\\"node\\":\\"n1\\",\
                \\"cards\\":[]}"}},"spec":{%s}}""".formatted(spec));
    }

    private static String affinity(String terms) {
        return """
                "affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":\
                {"nodeSelectorTerms":[%s]}}}""".formatted(terms);
    }

    @Test
    void whatCannotBeReadIsNotPassedOn() {
        assertThatIOException().isThrownBy(() -> filtered(new PodWatchFilter(), "{\"object\":{}}\n", 5));
        assertThatIOException().isThrownBy(() -> filtered(new PodListFilter(), "k8s\0 protobuf", 5));
    }

    static String list(String... pods) {
        return "{\"kind\":\"PodList\",\"metadata\":{\"resourceVersion\":\"7\",\"continue\":\"next\"},\"items\":[%s]}"
                .formatted(String.join(",", pods));
    }

    static String event(String type, String object) {
        return "{\"type\":\"%s\",\"object\":%s}\n".formatted(type, object);
    }

    private static String filtered(BodyFilter filter, String body, int chunk) throws IOException {
        Buffer whole = Buffer.buffer(body);
        Buffer passed = Buffer.buffer();
        for (int from = 0; from < whole.length(); from += chunk) {
            passed.appendBuffer(filter.next(whole.getBuffer(from, Math.min(from + chunk, whole.length()))));
        }
        return passed.toString();
    }
}
