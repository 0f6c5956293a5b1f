package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.PodTemplate.asking;
import static dev.fairlead.e2e.harness.PodTemplate.withoutGpus;
import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Manifest;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.PodTemplate;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workload;
import dev.fairlead.e2e.harness.Workstation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Other controllers' pods stand in one queue with BatchJobs and scripts, and share their cards. */
class WorkloadsTest {
    /** Every node has the kernel's one clock. */
    private static final String STAMP = "read STARTED _ </proc/uptime; export STARTED; " + ContainerView.REPORT;

    private static final String PLANNED = "Its planned start is ";

    /** For the kubelet to report the end, and for the operator to see it and to store the start. */
    private static final Duration SLACK = Duration.ofSeconds(10);

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void podsAndScriptsAreServedByFairShareAndShareCards() {
        Workstation alice = Workstation.of(cluster, "alice");

        sideBySide(
                () -> theAccountThatHasUsedLessGoesFirst(alice), () -> aHeadWaitsWithItsWorkersForASharedCard(alice));
    }

    /** Each needs all of node2's cards. Those of the heavy account are the older. */
    private void theAccountThatHasUsedLessGoesFirst(Workstation alice) {
        String heavy = account("heavy");
        String light = account("light");
        PodTemplate ofHeavy = asking("gpu:a100:4").annotated("account", heavy);
        Workload spender = create(Manifest.pod("spender", ofHeavy.withContainer("resources: {requests: {cpu: 60}}")));
        List<String> cards = spender.views(1).getFirst().cards();
        Workload plain = create(Manifest.job("plain", "", ofHeavy.running(STAMP)));
        plain.job();
        Workload service = create(Manifest.deployment("service", 1, ofHeavy.running(STAMP + "; exec sleep inf")));
        service.job();
        Workload gang = create(Manifest.job(
                "gang",
                Manifest.indexed(2),
                asking("gpu:a100:2").annotated("account", light).running(STAMP)));
        Job script = alice.sbatch("--gres=gpu:a100:4 -A " + light, "#!/bin/sh\n" + STAMP);
        gang.job();
        plain.job().awaitReason("Priority");

        spender.finish();

        List<ContainerView> ranks = gang.views(2);
        List<ContainerView> first = List.of(ranks.getFirst(), ranks.getLast(), script.view());
        List<ContainerView> last =
                List.of(plain.views(1).getFirst(), service.views(1).getFirst());
        assertThat(last).allSatisfy(later -> assertThat(first).allMatch(each -> started(each) < started(later)));
        assertThat(cards).hasSize(4);
        assertThat(ranks).flatExtracting(ContainerView::cards).containsExactlyInAnyOrderElementsOf(cards);
        assertThat(List.of(first.getLast(), last.getFirst(), last.getLast()))
                .allSatisfy(view -> assertThat(view.cards()).isEqualTo(cards));
        assertThat(gang.awaitComplete().job().awaitState("Completed").status("account"))
                .isEqualTo(light);
    }

    /** The workers need all of node1's cards. There is room for the head and for one of them from the start. */
    private void aHeadWaitsWithItsWorkersForASharedCard(Workstation alice) {
        String account = account("other");
        Workload notebook = create(Manifest.pod(
                "notebook", asking("shard:h100:2").annotated("account", account).annotated("time", "1h")));
        List<String> card = notebook.views(1).getFirst().cards();
        Job script = alice.sbatch("--gres=shard:h100:4 -t 10 -A " + account, "#!/bin/sh\n" + STAMP + "; sleep 600");
        assertThat(script.view().cards()).hasSize(1).isEqualTo(card);

        List<PodTemplate> members = Stream.of(withoutGpus(), asking("gpu:h100:4"), asking("gpu:h100:4"))
                .map(member -> member.annotated("account", account).annotated("time", "5m"))
                .map(member -> member.withSpec("nodeSelector: {kubernetes.io/hostname: node1}"))
                .toList();
        Workload team = Workload.create(cluster, "team", Manifest.podGroup("team", 3, members));
        Job job = team.job().awaitReason("Resources");
        Instant free = Instant.parse(notebook.job().status("startTime")).plus(Duration.ofHours(1));
        eventually(() -> assertThat(team.podEvents()).anySatisfy(event -> {
            assertThat(event).contains("Job " + job.status("id") + " waits (Resources)", PLANNED);
            String planned = event.substring(event.indexOf(PLANNED) + PLANNED.length(), event.length() - 1);
            assertThat(Instant.parse(planned)).isBetween(free, free.plusSeconds(90));
        }));
        script.delete();
        assertThat(alice.run("fairlead why " + job.status("id"))).contains("Pods/team", "Resources");
        assertThat(team.pods()).hasSize(3).allSatisfy(WorkloadsTest::waitsUnseenByKubeScheduler);

        notebook.finish();

        List<ContainerView> views = team.views(3);
        assertThat(views).extracting(view -> view.cards().size()).containsExactly(0, 4, 4);
        assertThat(views)
                .flatExtracting(ContainerView::cards)
                .doesNotHaveDuplicates()
                .containsAll(card);
        assertThat(job.status("lastAttempt")).isEqualTo("1");
    }

    @Slow
    @Test
    void aShortJobRunsInTheGapBeforeAWideBatchJobWhichThenStartsOnTime() {
        create(Manifest.pod("first", asking("gpu:h100:8").annotated("time", "25s")))
                .job()
                .awaitState("Running");
        Job wide = cluster.submit("wide", "nodes: 2, gres: [gpu:4], timeLimit: 5m");
        wide.await("have a planned start", status -> status.has("plannedStartTime"));
        Instant planned = Instant.parse(wide.status("plannedStartTime"));

        Workload lengthy = create(Manifest.job("lengthy", "", asking("gpu:1").annotated("time", "5m")));
        Workload brief = create(Manifest.job(
                "brief", "", asking("gpu:1").annotated("time", "8s").running(STAMP)));

        assertThat(brief.awaitComplete().views(1).getFirst().cards())
                .singleElement()
                .asString()
                .startsWith("node2:");
        assertThat(wide.status("reason")).isEqualTo("Resources");
        assertThat(lengthy.job().status("reason")).isEqualTo("Priority");
        assertThat(Instant.parse(wide.awaitState("Running").status("startTime")))
                .isBetween(planned.minus(SLACK), planned.plus(SLACK));
        assertThat(wide.view().cards()).hasSize(4);
    }

    @Test
    void aJobIsListedLimitedAndChargedAsAnyOther() {
        Workstation administrator = Workstation.ofAdministrator(cluster);
        String account = "lab-" + cluster.namespace();
        cluster.apply(
                "Account",
                account,
                "namespaces: [{name: %s}], limits: {grpTres: gres/gpu=2}".formatted(cluster.namespace()));
        PodTemplate template =
                asking("gpu:a100:1").annotated("account", account).withContainer("resources: {requests: {cpu: 2}}");
        Workload pair = create(Manifest.job("pair", Manifest.indexed(2), template));
        pair.startedPods(2);
        String id = pair.job().awaitState("Running").status("id");
        Job third = create(Manifest.pod("third", template)).job().awaitReason("AssocGrpGRES");

        assertThat(administrator.run("squeue -h -o '%i %j %a %T %D %R'").lines())
                .containsExactlyInAnyOrder(
                        "%s pair %s RUNNING 1 node2".formatted(id, account),
                        "%s third %s PENDING 1 (AssocGrpGRES)".formatted(third.status("id"), account));
        assertThat(administrator.run("fairlead why " + third.status("id"))).contains(account, "GrpTRES");
        third.request("cancel").awaitState("Cancelled");
        pair.finish();
        pair.job().awaitState("Completed");

        eventually(() -> {
            String[] row = administrator
                    .run("sacct -aXnP -o State,ElapsedRaw,AllocTRES -j " + id)
                    .split("\\|", -1);
            assertThat(row[0]).isEqualTo("COMPLETED");
            assertThat(row[2].split(",", -1)).contains("billing=24", "cpu=4", "gres/gpu=2", "node=1");
            double charged = Api.parse(administrator.run("sshare -a --json"))
                    .path("rows")
                    .valueStream()
                    .filter(each -> each.path("account").asText().equals(account))
                    .mapToDouble(each -> each.path("rawUsage").asDouble())
                    .max()
                    .orElse(0);
            assertThat(charged).isPositive().isCloseTo(24 * Double.parseDouble(row[1]), Offset.offset(24.0));
        });
    }

    @Test
    void inALabelledNamespaceAnUnchangedJobIsQueued() {
        assumeMutatingPolicies();
        PodTemplate unchanged = asking("gpu:a100:1").withSpec("schedulerName: default-scheduler");
        cluster.kubectl().run("label", "namespace", cluster.namespace(), "fairlead.dev/queue=true");
        awaitLabelInForce(cluster, Manifest.pod("probe", unchanged));

        Workload job = create(Manifest.job("unchanged", "", unchanged));
        Workload web = create(Manifest.pod("web", withoutGpus().withSpec("schedulerName: default-scheduler")));

        assertThat(job.views(1).getFirst().uuids())
                .hasSize(1)
                .isEqualTo(job.job().allocatedUuids());
        assertThat(web.startedPods(1)
                        .getFirst()
                        .json()
                        .at("/spec/schedulerName")
                        .asText())
                .isEqualTo("default-scheduler");
        assertThat(web.jobs()).isEmpty();
    }

    static void assumeMutatingPolicies() {
        assumeTrue(
                Stream.of("v1", "v1beta1")
                        .anyMatch(version -> Api.get("/apis/admissionregistration.k8s.io/" + version)
                                .findValuesAsText("name")
                                .contains("mutatingadmissionpolicies")),
                "a namespace's label needs MutatingAdmissionPolicy, which this cluster does not serve");
    }

    /** The API server reads a namespace's labels from a cache. */
    static void awaitLabelInForce(Cluster cluster, Manifest pod) {
        Kubectl given = cluster.kubectl().given(pod.json().toString());
        eventually(() -> assertThat(
                        given.attempt("create", "-f", "-", "--dry-run=server", "-o=jsonpath={.spec.schedulerName}")
                                .output())
                .isEqualTo("fairlead"));
    }

    /** An autoscaler would buy a node for a pod that kube-scheduler had marked Unschedulable. */
    private static void waitsUnseenByKubeScheduler(Pod pod) {
        assertThat(pod.node()).isEmpty();
        assertThat(pod.json().at("/status/conditions").findValuesAsText("reason"))
                .doesNotContain("Unschedulable");
    }

    private static double started(ContainerView view) {
        return Double.parseDouble(view.environment().getOrDefault("STARTED", "NaN"));
    }

    private Workload create(Manifest manifest) {
        return Workload.create(cluster, manifest);
    }

    /** Usage outlives an Account, so the name is this run's own. */
    private String account(String role) {
        String name = role + "-" + cluster.namespace();
        cluster.apply("Account", name, "users: [{name: alice}], namespaces: [{name: " + cluster.namespace() + "}]");
        return name;
    }
}
