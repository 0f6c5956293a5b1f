package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.JobState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How stand-ins are made, kept and replaced. Every card is taken, so they wait. */
class StandInsTest {
    private final TestCluster cluster = new TestCluster();
    private final Manifests make = new Manifests(cluster.objects);

    StandInsTest() {
        cluster.submit("busy", "nodes: 2, gpusPerNode: 2, timeLimit: 1h");
        cluster.after(10).server.requests.clear();
    }

    @Test
    void aJobCostsOneReadAndOneCreationAndARestartCostsNone() {
        make.podOf(make.job("train", "spec: {}"), 0, "", 1);
        cluster.after(70).restartOperator();
        cluster.after(70);

        assertThat(cluster.server.requests).containsExactly("get Job", "create BatchJob");
    }

    @Test
    void aCreationWithoutAnAnswerIsNotDoubledHoweverLateTheWatchIs() {
        make.pod("notebook", "", 1);
        cluster.operator.watch(HasMetadata.class, cluster.objects.instant());
        cluster.server.losesAnswersToCreates = true;
        for (int second = 0; second < 10; second++) {
            cluster.operator.reconcileStandIns();
            cluster.objects.tick();
        }
        assertThat(cluster.server.requests).hasSizeGreaterThan(1);

        cluster.after(10).restartOperator();

        assertThat(make.standIns()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(TroubledServer.Trouble.class)
    void noCrashLeavesAGroupWithTwoStandInsOrNone(TroubledServer.Trouble trouble) {
        for (int seed = 0; seed < 5; seed++) {
            var objects = new MemoryCluster();
            objects.addTwoNodes();
            var pods = new Manifests(objects);
            var random = new Random(seed);
            var server = new TroubledServer(objects, trouble, random);
            var operator = new MemoryOperator(objects, server, random);
            for (int second = 0; second < 60; second++) {
                if (second < 9) {
                    // No node is that large.
                    pods.groupedPod("pod-" + second, "group-" + second % 3, 3, Manifests.containers(3));
                }
                try {
                    operator.work();
                } catch (TroubledServer.Crash _) {
                    operator.kill();
                    operator = new MemoryOperator(objects, server, random);
                }
                objects.tick();
                assertThat(pods.standIns())
                        .extracting(job -> job.getSpec().workload.group())
                        .doesNotHaveDuplicates();
            }
            operator.kill();
            assertThat(pods.standIns()).extracting(Manifests::podSets).containsExactly("main*3", "main*3", "main*3");
        }
    }

    @Test
    void aGroupThatComesAgainIsANewJob() {
        make.groupedPod("first", "again", 1, Manifests.containers(1));
        cluster.after(1).request(make.standIn().getMetadata().getName(), "cancel");

        cluster.after(1);
        make.groupedPod("second", "again", 1, Manifests.containers(1));
        cluster.after(1);

        assertThat(make.standIns())
                .extracting(job -> job.getStatus().state)
                .containsExactly(JobState.CANCELLED, JobState.PENDING);
    }

    @Test
    void aCancelledJobIsNotMadeAgainForPodsThatOnlyTheCacheStillHas() {
        Pod pod = make.pod("notebook", "", 1);
        cluster.after(1);
        cluster.objects.delete(pod, null);
        cluster.objects.update(make.standIn(), job -> {
            job.getStatus().state = JobState.CANCELLED;
            job.getStatus().endTime = cluster.objects.instant().toString();
        });

        cluster.operator.wiring.cache.jobs().updated(MemoryCluster.JSON.clone(make.standIn()));
        cluster.operator.reconcileStandIns();

        assertThat(make.standIns()).hasSize(1);
    }

    @Test
    void thePodsOfASuspendedOwnerMakeNoJob() {
        var job = make.job("train", "spec: {suspend: true}");
        make.podOf(job, 0, "", 1);
        cluster.after(5);
        assertThat(make.standIns()).isEmpty();

        cluster.objects.update(job, owner -> owner.setAdditionalProperty("spec", Map.of()));
        cluster.after(10);

        assertThat(make.standIns()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void newAnnotationsReplaceTheJobAndHarmNeitherPodNorOwner(boolean lingers) {
        var job = make.job("train", "spec: {}");
        Pod pod = make.podOf(job, 0, "", 1);
        cluster.after(1);
        long number = make.standIn().getStatus().id;
        if (lingers) {
            cluster.objects.update(make.standIn(), standIn -> standIn.addFinalizer("example.com/audit"));
        }

        cluster.objects.update(pod, next -> next.getMetadata().getAnnotations().put("fairlead.dev/partition", "spare"));
        cluster.after(30);

        BatchJob replacement = make.standIns().getLast();
        assertThat(replacement.getStatus().id).isGreaterThan(number);
        assertThat(replacement.getStatus().partition).isEqualTo("spare");
        assertThat(make.standIns())
                .filteredOn(each -> !each.isMarkedForDeletion())
                .hasSize(1);
        assertThat(cluster.objects.find(pod)).isPresent();
        assertThat(cluster.objects.find(job)).contains(job);
    }

    @Test
    void waitingPodsCanBeAnnotatedIntoAGroup() {
        List<Pod> pods = List.of(make.pod("one", "", 1), make.pod("two", "", 1));
        cluster.after(1);

        pods.forEach(pod -> cluster.objects.update(
                pod,
                next -> next.getMetadata()
                        .setAnnotations(Map.of("fairlead.dev/pod-group", "pair", "fairlead.dev/pod-group-size", "2"))));
        cluster.after(3);

        assertThat(Manifests.podSets(make.standIn())).isEqualTo("main*2");
    }

    @Test
    void whatScontrolHasChangedOutlastsAChangeOfPods() {
        var job = make.job("train", "spec: {parallelism: 1}");
        make.podOf(job, 0, "", 1);
        cluster.after(1).change(BatchJob.class, make.standIn().getMetadata().getName(), standIn -> {
            standIn.getSpec().partition = "spare";
            standIn.getMetadata().setGeneration(2L);
        });

        cluster.objects.update(job, owner -> owner.setAdditionalProperty("spec", Map.of("parallelism", 2)));
        make.podOf(job, 1, "", 1);
        cluster.after(5);

        assertThat(Manifests.podSets(make.standIn())).isEqualTo("main*2");
        assertThat(make.standIn().getStatus().partition).isEqualTo("spare");
    }

    @Test
    void anIncompleteGroupsOwnerIsReadLessAndLessOften() {
        make.podOf(make.job("train", "spec: {parallelism: 2}"), 0, "", 1);
        cluster.after(130).server.requests.clear();

        cluster.after(120);

        assertThat(cluster.server.requests).containsExactly("get Job", "get Job");
    }

    @Test
    void aPodSetHasItsPodsRulesForNodesAfterARestartToo() {
        String apart = """
            affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
              {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: %s}}}]}},
            """;
        make.pod("apart", "labels: {app: web}", apart.formatted("web") + Manifests.containers(1));
        make.pod("from-others", "labels: {app: web}", apart.formatted("db") + Manifests.containers(1));
        make.pod("port", "", Manifests.containers(1).replace("image:", "ports: [{hostPort: 80}], image:"));
        make.pod("picky", "", "nodeSelector: {rack: a}, tolerations: [{key: lab}], " + Manifests.containers(1));
        // This operator only trims the pods, which the next is then handed.
        cluster.operator.watch(HasMetadata.class, cluster.objects.instant());
        cluster.restartOperator();

        assertThat(make.standIns())
                .extracting(job -> job.getSpec().workload.podSets().getFirst())
                .extracting(set -> set.onePerNode() + " " + set.nodeSelector() + " "
                        + set.tolerations().size())
                .containsExactly("true {} 0", "false {} 0", "true {} 0", "false {rack=a} 1");
    }

    @Test
    void aPodGoesWhereItsVolumeIsOnceItsClaimIsBound() {
        cluster.delete("busy");
        make.pod(
                "db", "", "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], " + Manifests.containers(1));
        cluster.after(10);
        assertThat(make.standIns()).isEmpty();

        cluster.server.admission.add(
                PersistentVolumeClaim.class, "data", "spec: {volumeName: disk}\nstatus: {phase: Bound}");
        cluster.server.admission.add(PersistentVolume.class, "disk", """
            spec: {nodeAffinity: {required: {nodeSelectorTerms: [
              {matchFields: [{key: metadata.name, operator: In, values: [n2]}]}]}}}""");
        cluster.after(20);

        assertThat(make.standIn().getStatus().nodeList).isEqualTo("n2");
    }
}
