package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.WorkloadSpec;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each kind of workload comes to. The cluster has two nodes of two cards. */
class GroupingTest {
    private static final String MPI_WORKER = "training.kubeflow.org/job-role: worker";

    private static final String OF_TRIO = """
        annotations: {fairlead.dev/pod-group: trio, fairlead.dev/pod-group-size: '3'},
          ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: trio, uid: trio, controller: true}]""";

    private final TestCluster cluster = new TestCluster();
    private final Manifests make = new Manifests(cluster.objects);

    @Test
    void aPlainPodIsAJobAtOnceWithTheTermsOfItsAnnotations() {
        make.pod("notebook", """
            annotations: {fairlead.dev/partition: spare, fairlead.dev/account: default, fairlead.dev/time: '90',
              fairlead.dev/nice: '7', fairlead.dev/job-name: 'my notebook', fairlead.dev/gpu-type: h100}""", 1);
        cluster.operator.settle();

        BatchJobSpec spec = make.standIn().getSpec();
        assertThat(List.of(spec.partition, spec.account, spec.timeLimit.getStrVal(), spec.nice, spec.jobName))
                .containsExactly("spare", "default", "01:30:00", 7, "my notebook");
        assertThat(spec.noRequeue).isTrue();
        assertThat(spec.workload.podSets().getFirst().gpuType()).isEqualTo("h100");
        assertThat(spec.workload.podSets().getFirst().requests())
                .isEqualTo(Map.of("cpu", "1000m", "memory", "1024Mi", "fairlead.dev/gpu", "1"));
        cluster.after(1);
        assertThat(make.bound()).containsExactly("notebook");
    }

    @Test
    void annotatedPodsOfTwoSizesStartOnlyOnceAllAreThere() {
        make.groupedPod("head", "ray", 3, Manifests.containers(0));
        make.groupedPod("worker-1", "ray", 3, Manifests.containers(2));
        cluster.after(1);
        assertThat(make.standIns()).isEmpty();

        cluster.after(3);
        assertThat(make.standIn().getStatus().reason).isEqualTo("PodsMissing");
        assertThat(make.standIn().getStatus().message).contains("has 2 of the 3 pods");
        long number = make.standIn().getStatus().id;

        make.groupedPod("worker-2", "ray", 3, Manifests.containers(2));
        cluster.after(2);

        assertThat(Manifests.podSets(make.standIn())).isEqualTo("main*1 main-2*2");
        assertThat(make.standIn().getStatus().id).isEqualTo(number);
        assertThat(make.bound()).hasSize(3);
    }

    @Test
    void aReplacementTakesItsRankUnlessItIsTooLargeAndThenStandsAlone() {
        var pods =
                Stream.of("a", "b", "c").map(name -> make.pod(name, OF_TRIO, 1)).toList();
        cluster.after(5);

        cluster.objects.delete(pods.get(0), null);
        cluster.objects.delete(pods.get(1), null);
        make.pod("like", OF_TRIO, 1);
        make.pod("larger", OF_TRIO, 2);
        cluster.after(8);

        assertThat(make.standIns()).extracting(job -> job.getSpec().jobName).containsExactly("trio", "larger");
        assertThat(make.bound()).containsExactly("c", "like");
    }

    @Test
    void aPodWithAGateIsNotPresent() {
        make.groupedPod("first", "pair", 2, Manifests.containers(1));
        Pod gated = make.groupedPod("second", "pair", 2, "schedulingGates: [{name: visa}], " + Manifests.containers(1));
        cluster.after(4);
        assertThat(make.standIn().getStatus().message).contains("Pod second has the scheduling gate visa.");

        cluster.objects.update(gated, pod -> pod.getSpec().setSchedulingGates(List.of()));
        cluster.after(2);

        assertThat(make.bound()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        spec: {}                                                                              | 1 | false
        spec: {parallelism: 3}                                                                | 3 | false
        spec: {parallelism: 4, completions: 2}                                                | 2 | false
        spec: {parallelism: 2, completions: 9}                                                | 2 | true
        spec: {parallelism: 4, completions: 9}, status: {succeeded: 7}                        | 2 | false
        spec: {parallelism: 4, completions: 9}, status: {succeeded: 2, failedIndexes: '1,3-5'} | 3 | false
        spec: {parallelism: 2, completions: 2}, status: {uncountedTerminatedPods: {succeeded: [a]}} | 1 | false
        """)
    void aJobStartsAsManyPodsAsItRunsAtOnce(String fields, int size, boolean inWaves) {
        var job = make.job("train", fields);
        IntStream.range(0, size).forEach(index -> make.podOf(job, index, "", 1));
        cluster.after(2);

        WorkloadSpec workload = make.standIn().getSpec().workload;
        assertThat(workload.size()).isEqualTo(size);
        assertThat(workload.inWaves()).isEqualTo(inWaves);
        assertThat(workload.suspend().uid()).isEqualTo(job.getMetadata().getUid());
        assertThat(make.bound()).hasSize(size);
    }

    @Test
    void anIndexedJobsRanksFollowItsIndexes() {
        var job = make.job("train", "spec: {parallelism: 11, completions: 11, completionMode: Indexed}");
        IntStream.range(0, 11).forEach(index -> make.podOf(job, index, "", 0));
        cluster.after(1);

        assertThat(cluster.objects.all(Pod.class))
                .extracting(pod -> PodAllocation.of(pod).orElseThrow().rank())
                .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    }

    @Test
    void theShorterOfAPodsAndItsOwnersDeadlinesIsTheTimeLimit() {
        var job = make.job("train", "spec: {activeDeadlineSeconds: 600}");
        make.pod("long", Manifests.ownedBy(job), "activeDeadlineSeconds: 900, " + Manifests.containers(1));
        make.pod("brief", "", "activeDeadlineSeconds: 45, " + Manifests.containers(1));
        cluster.operator.settle();

        assertThat(make.standIns())
                .extracting(each -> each.getSpec().timeLimit.getStrVal())
                .containsExactly("00:10:00", "45s");
    }

    @Test
    void thePodsOfADeploymentAndOfAStatefulSetStandAlone() {
        var replicas = make.owner("apps/v1", "ReplicaSet", "web", "", "spec: {}");
        var set = make.owner("apps/v1", "StatefulSet", "db", "", "spec: {}");
        List.of("web-a", "web-b").forEach(name -> make.pod(name, Manifests.ownedBy(replicas), 1));
        List.of("db-0", "db-1").forEach(name -> make.pod(name, Manifests.ownedBy(set), 1));
        cluster.operator.settle();

        assertThat(make.standIns())
                .extracting(job ->
                        job.getSpec().jobName + " " + job.getSpec().workload.replacesPods())
                .containsExactly("web-a false", "web-b false", "db-0 true", "db-1 true");
        assertThat(cluster.server.requests).noneMatch(request -> request.startsWith("get"));
    }

    @Test
    void aJobSetSaysWhichReplicatedJobItLacks() {
        var set = jobSet("", "", "", "");
        make.replicatedJob(set, "driver", 0, "spec: {}", 1, 0);
        cluster.after(4);
        assertThat(make.standIn().getStatus().message).contains("has 1 of the 5 pods", "lacks 4 of workers");

        make.replicatedJob(set, "workers", 0, "spec: {parallelism: 2}", 2, 1);
        make.replicatedJob(set, "workers", 1, "spec: {parallelism: 2}", 2, 1);
        cluster.after(2);

        assertThat(Manifests.podSets(make.standIn())).isEqualTo("driver*1 workers*4");
        assertThat(make.standIn().getSpec().workload.suspend().kind()).isEqualTo("JobSet");
        assertThat(make.bound()).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        startupPolicy: {startupPolicyOrder: InOrder}, | ''
        ''                                            | dependsOn: [{name: driver, status: Ready}],
        """)
    void aStagedJobSetStartsItsFirstPodsAndHoldsRoomForTheRest(String ofSet, String ofWorkers) {
        var set = jobSet("", ofSet, ofWorkers, "");
        make.replicatedJob(set, "driver", 0, "spec: {}", 1, 0);
        cluster.after(5).submit("rival", "gpus: 1");
        assertThat(Manifests.podSets(make.standIn())).isEqualTo("driver*1 workers*4(later)");
        assertThat(cluster.summary("rival")).isEqualTo("Pending Resources");

        make.replicatedJob(set, "workers", 0, "spec: {parallelism: 2}", 2, 1);
        make.replicatedJob(set, "workers", 1, "spec: {parallelism: 2}", 2, 1);
        cluster.after(5);

        assertThat(make.bound()).hasSize(5);
        assertThat(make.standIns()).hasSize(1);
    }

    @Test
    void aJobSetThatIsResumedWaitsOnlyForWhatIsLeft() {
        var set = jobSet(
                "", "", "", "replicatedJobsStatus: [{name: driver, succeeded: 1}, {name: workers, succeeded: 1}]");
        make.replicatedJob(set, "workers", 1, "spec: {parallelism: 2, completions: 2}, status: {succeeded: 1}", 1, 1);
        cluster.after(2);

        assertThat(Manifests.podSets(make.standIn())).isEqualTo("workers*1");
        assertThat(make.bound()).hasSize(1);
    }

    @Test
    void aTrainJobIsSuspendedInPlaceOfItsJobSetAndALaterTemplateHasItsSay() {
        var train = make.owner("trainer.kubeflow.org/v1alpha1", "TrainJob", "tune", "", "spec: {}");
        var set = jobSet(Manifests.ownedBy(train), "", "dependsOn: [{name: driver, status: Complete}],", "");
        make.replicatedJob(set, "driver", 0, "spec: {}", 1, 0);
        cluster.operator.settle();

        BatchJobSpec spec = make.standIn().getSpec();
        assertThat(spec.workload.suspend().kind()).isEqualTo("TrainJob");
        assertThat(spec.workload.inWaves()).isTrue();
        assertThat(spec.nice).isEqualTo(5);
    }

    @Test
    void aJobSetWhosePodsAreRefusedUntilTheFirstHasANodeIsToldSo() {
        var set = make.owner(
                "jobset.x-k8s.io/v1alpha2",
                "JobSet",
                "set",
                "annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}",
                "spec: {replicatedJobs: [{name: worker, template: {spec: {parallelism: 2}}}]}");
        make.replicatedJob(set, "worker", 0, "spec: {parallelism: 2}", 1, 1);
        cluster.after(5);

        assertThat(make.standIns()).isEmpty();
        assertThat(cluster.server.events)
                .anyMatch(event -> event.getMessage().contains("jobset.sigs.k8s.io/exclusive-topology"));
    }

    @Test
    void eachGroupOfALeaderWorkerSetIsAJob() {
        var leaders = leaders("", "");
        IntStream.range(0, 6).forEach(each -> make.servingPod(leaders, each / 3, each % 3, 1));
        cluster.after(3);

        assertThat(make.standIns())
                .extracting(job -> job.getSpec().jobName + " " + Manifests.podSets(job))
                .containsExactly("llm-0 leader*1 worker*2", "llm-1 leader*1 worker*2");
        assertThat(make.bound()).containsExactly("llm-0", "llm-0-1", "llm-0-2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                                                                  | startupPolicy: LeaderCreated, | 0
        ''                                                                  | startupPolicy: LeaderReady,   | 1
        annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack} | ''                            | 1
        """)
    void aLeaderStartsAloneOnlyIfItsWorkersWaitForIt(String metadata, String spec, int started) {
        var leaders = leaders(metadata, spec);
        make.servingPod(leaders, 0, 0, 1);
        cluster.after(5);
        assertThat(make.bound()).hasSize(started);

        make.servingPod(leaders, 0, 1, 1);
        make.servingPod(leaders, 0, 2, 1);
        cluster.after(5);

        assertThat(make.bound()).hasSize(3);
        assertThat(make.standIns()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        schedulerName: default-scheduler,             | 2
        'schedulingGates: [{name: example.org/own}],' | 0
        """)
    void workersStartWithoutTheirLeaderOnlyIfAnotherSchedulerHasIt(String leader, int started) {
        make.pod("llm-0", Manifests.ownedBy(leaders("", "")), leader + Manifests.containers(0));
        var workers = make.owner("apps/v1", "StatefulSet", "llm-0", "", "spec: {}");
        make.servingPod(workers, 0, 1, 1);
        cluster.after(5);
        assertThat(make.bound()).doesNotContain("llm-0-1");

        make.servingPod(workers, 0, 2, 1);
        cluster.after(5);

        assertThat(make.bound()).filteredOn(name -> name.startsWith("llm-0-")).hasSize(started);
    }

    @Test
    void aPyTorchJobStartsByItsPodGroup() {
        var job = make.owner(
                "kubeflow.org/v1", "PyTorchJob", "bert", "", "spec: {runPolicy: {activeDeadlineSeconds: 60}}");
        make.podGroup("bert", Manifests.ownedBy(job), 3);
        make.member(job, "bert-worker-0", "training.kubeflow.org/replica-type: worker", 1);
        make.member(job, "bert-worker-1", "training.kubeflow.org/replica-type: worker", 1);
        cluster.after(1);
        assertThat(make.bound()).isEmpty();

        make.member(job, "bert-master-0", "training.kubeflow.org/replica-type: master", 1);
        cluster.after(2);

        assertThat(Manifests.podSets(make.standIn())).isEqualTo("master*1 worker*2");
        assertThat(make.standIn().getSpec().workload.suspend().kind()).isEqualTo("PyTorchJob");
        assertThat(make.standIn().getSpec().timeLimit.getStrVal()).isEqualTo("00:01:00");
        assertThat(make.bound()).hasSize(3);
    }

    @Test
    void anMpiJobsWorkersDoNotWaitForALauncherThatWaitsForThem() {
        var job = make.owner("kubeflow.org/v2beta1", "MPIJob", "pi", "", """
            spec: {launcherCreationPolicy: WaitForWorkersReady,
              mpiReplicaSpecs: {Launcher: {template: {spec: {%s}}}, Worker: {replicas: 2}}}
            """.formatted(Manifests.containers(0)));
        make.podGroup("pi", Manifests.ownedBy(job), 3);
        make.member(job, "pi-worker-0", MPI_WORKER, 2);
        make.member(job, "pi-worker-1", MPI_WORKER, 2);
        cluster.after(5);
        assertThat(make.bound()).hasSize(2);

        make.member(job, "pi-launcher", "training.kubeflow.org/job-role: launcher", 0);
        cluster.after(5);

        assertThat(Manifests.podSets(make.standIn())).isEqualTo("worker*2 launcher*1(later)");
        assertThat(make.bound()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        RayCluster | 2 | spec: {workerGroupSpecs: [{replicas: 1}]}
        RayJob     | 3 | spec: {rayClusterSpec: {workerGroupSpecs: [{replicas: 1}]}}
        """)
    void aRayClusterStartsWholeAndALaterPodStandsAloneOnItsTerms(String kind, int minMember, String spec) {
        var ray = make.owner("ray.io/v1", kind, "ray", "", spec);
        make.podGroup("ray", Manifests.ownedBy(ray).replace(", controller: true", ""), minMember);
        String member = "labels: {scheduling.x-k8s.io/pod-group: ray, %s}, annotations: {%s}";
        String alias = "schedulerName: scheduler-plugins-scheduler, ";
        make.pod("worker", member.formatted("ray.io/group: gpu", ""), alias + Manifests.containers(1));
        make.pod(
                "head",
                member.formatted("ray.io/group: headgroup", "fairlead.dev/partition: spare"),
                alias + Manifests.containers(0));
        cluster.after(5);
        assertThat(Manifests.podSets(make.standIn())).isEqualTo("headgroup*1 gpu*1");
        assertThat(make.standIn().getSpec().workload.suspend().kind()).isEqualTo(kind);

        make.pod("submitter", member.formatted("", ""), 0);
        make.pod("autoscaled", member.formatted("ray.io/group: gpu", ""), 1);
        cluster.after(6);

        assertThat(make.standIns())
                .extracting(job -> job.getSpec().jobName + " " + job.getSpec().partition)
                .containsExactlyInAnyOrder("ray spare", "submitter spare", "autoscaled spare");
        assertThat(make.bound()).hasSize(4);
    }

    private HasMetadata jobSet(String metadata, String ofSet, String ofWorkers, String status) {
        return make.owner("jobset.x-k8s.io/v1alpha2", "JobSet", "set", metadata, """
            status: {%s}, spec: {%s replicatedJobs: [
              {name: driver, template: {spec: {template: {spec: {%s}}}}},
              {name: workers, replicas: 2, %s template: {spec: {parallelism: 2, completions: 2,
                template: {metadata: {annotations: {fairlead.dev/nice: '5'}}, spec: {%s}}}}}]}
            """.formatted(
                        status, ofSet, Manifests.containers(0), ofWorkers, Manifests.containers(1)));
    }

    private HasMetadata leaders(String metadata, String spec) {
        var set = make.owner(
                "leaderworkerset.x-k8s.io/v1",
                "LeaderWorkerSet",
                "llm",
                metadata,
                "spec: {%s leaderWorkerTemplate: {size: 3, workerTemplate: {spec: {%s}}}}"
                        .formatted(spec, Manifests.containers(1)));
        return make.owner("apps/v1", "StatefulSet", "llm", Manifests.ownedBy(set), "spec: {}");
    }
}
