package dev.fairlead.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cluster.Node;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.Tres;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class JobWideRequestsPropertiesTest {
    private static final List<String> OPTIONS =
            List.of("", "", " -L a", " -L a:2", " -L a,b", " --exclusive=user", " -L b --exclusive=user");

    @Provide
    Arbitrary<List<Node>> nodes() {
        return Workloads.nodes();
    }

    @Provide
    Arbitrary<List<String>> jobs() {
        return Workloads.jobsOfAllKinds().list().ofMinSize(5).ofMaxSize(30);
    }

    @Property(seed = "20300101", tries = 100)
    void licencesAndOwnersAreRespectedAndNoJobStartsLaterThanItWasFirstTold(
            @ForAll("nodes") List<Node> nodes, @ForAll("jobs") List<String> jobs, @ForAll boolean incrementally) {
        TestCluster cluster = TestCluster.cluster()
                .policy(policy -> policy.licenses(Licenses.parse("a:3,b")))
                .inspectedBy(JobWideRequestsPropertiesTest::assertIsSound);
        nodes.forEach(cluster::node);
        Random random = new Random(jobs.hashCode());
        FirstForecasts forecasts = new FirstForecasts(cluster);
        for (String options : jobs) {
            String more = OPTIONS.get(random.nextInt(OPTIONS.size()));
            TestJob job = cluster.enqueue("user" + random.nextInt(3), JobText.parse(options + more));
            cluster.settle();
            forecasts.note(job);
        }

        forecasts.assertAllComeTrue(incrementally);
        Statistics.collect(cluster.history().stream()
                .anyMatch(each ->
                        each instanceof Decision.Wait wait && wait.reason().equals(Reason.LICENSES)));
        Statistics.coverage(waited -> waited.check(true).percentage(share -> share > 30));
    }

    private static void assertIsSound(Snapshot snapshot) {
        Tres held = Tres.NONE;
        for (RunningJob job : snapshot.running()) {
            held = held.plus(job.allocation().licenses());
            if (job.allocation().exclusiveUser()) {
                assertThat(snapshot.running())
                        .filteredOn(other -> !Collections.disjoint(
                                other.allocation().nodeNames(), job.allocation().nodeNames()))
                        .extracting(other -> other.payer().owner())
                        .containsOnly(job.payer().owner());
            }
        }
        assertThat(held.get("license/a")).isLessThanOrEqualTo(3);
        assertThat(held.get("license/b")).isLessThanOrEqualTo(1);
    }
}
