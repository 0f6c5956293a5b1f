package dev.fairlead.translation;

import static dev.fairlead.translation.Yaml.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.Identity;
import dev.fairlead.api.Partition;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Resources;
import dev.fairlead.cluster.Taint;
import dev.fairlead.request.SbatchOptions;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobReaderTest {
    private static final Rulebook RULES = Rulebook.of(List.of(
            object(Account.class, "guests", "default: true"),
            object(Partition.class, "old", "image: old, defaultTime: 5, state: Drain"),
            object(Partition.class, "patient", "image: site, template: {spec: {terminationGracePeriodSeconds: 3600}}"),
            object(Partition.class, "bare", "nodes: n2"),
            object(Partition.class, "main", """
                    default: true, nodes: n1, defaultTime: 60, image: site,
                    template: {spec: {
                      tolerations: [{key: gpu, operator: Exists}],
                      volumes: [{name: home, emptyDir: {}}],
                      containers: [{env: [{name: A, value: site}, {name: B, value: site}]}]}}""")));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodes: 2-4, tasks: 8, cpusPerTask: 2, memory: 2Gi       | -N2-4 -n8 -c2 --mem=2G
            tasksPerNode: 2, minCpus: 9, memoryPerCpu: 500M         | --ntasks-per-node=2 --mincpus=9 --mem-per-cpu=477
            gpus: "h100:4", tasksPerGpu: 2, cpusPerGpu: 3           | -G h100:4 --ntasks-per-gpu=2 --cpus-per-gpu=3
            gpusPerNode: 2, gpusPerTask: 1, memoryPerGpu: 1Ti       | --gpus-per-node=2 --gpus-per-task=1 --mem-per-gpu=1T
            gres: ["shard:2", "VRAM:32G"], timeLimit: 90, timeMin: 1h | --gres=shard:2,vram:32G -t 1:30:00 --time-min=60
            exclusive: true, memory: all, constraint: a&b           | --exclusive --mem=0 -C a&b
            nodeList: "n[1-2]", exclude: n3                         | -w n1,n2 -x n3
            """)
    void aManifestAndACommandLineAskForTheSame(String spec, String options) {
        assertThat(JobReader.request(job(spec)))
                .isEqualTo(SbatchOptions.parse(options).request());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            constraint: "a&("                                           | true  | spec.constraint: "a&(" needs a feature
            gpusPerTask: 1                                              | true  | GPUs per task need a number of tasks
            template: {spec: {containers: [{imagee: x}]}}               | true  | spec.template.spec.containers[0].imagee: there is no such field
            template: {spec: {volumes: {a: b}}}                         | true  | spec.template.spec.volumes: holds the wrong kind
            template: {spec: {volumes: [null]}}                         | true  | spec.template.spec.volumes[0]:
            template: {spec: {priority: 99999999999}}                   | true  | spec.template.spec.priority:
            template: {spec: {nodeName: n1}}                            | true  | ask for one with nodeList
            template: {spec: {overhead: {cpu: lots}}}                   | true  | not a quantity
            template: {spec: {containers: [{args: [x]}]}}               | true  | comes from its command or script
            template: {spec: {containers: [{resources: {limits: {cpu: 1}}}]}}     | true | cpu comes from its own fields
            template: {spec: {containers: [{resources: {limits: {a/b: lots}}}]}}  | true | containers[0].resources.limits.a/b: "lots" is not a quantity
            template: {spec: {overhead: {cpu: "1e999999999"}}}          | true  | overhead.cpu: "1e999999999" is not a quantity
            template: {spec: {terminationGracePeriodSeconds: 601}}      | false | terminationGracePeriodSeconds: partition main allows 600 at most
            template: {spec: {initContainers: [{resources: {limits: {nvidia.com/gpu: 1}}}]}} | true | initContainers[0].resources: only the job
            partition: bare                                             | false | spec.image: neither the job nor its Partition
            """)
    void whatCannotBeHonouredIsRefusedByName(String spec, boolean lasting, String sentence) {
        var refused = (JobReading.Refused) JobReader.read(job(spec), RULES);

        assertThat(refused.sentence()).contains(sentence);
        assertThat(refused.lasting()).isEqualTo(lasting);
    }

    @Test
    void aSpecThatLeavesNoRoomForAStatusIsRefused() {
        BatchJob job = job("");
        job.getSpec().script = "x".repeat(500 << 10);
        assertThat(JobReader.read(job, RULES)).isInstanceOf(JobReading.Accepted.class);

        job.getSpec().script = "<".repeat(100 << 10);
        assertThat(((JobReading.Refused) JobReader.read(job, RULES)).sentence())
                .contains("spec: it takes 600 KiB, and the most is 512");
    }

    @Test
    void oneJobsImageDoesNotServeTheNextInAPartitionThatHasNone() {
        assertThat(JobReader.read(job("partition: bare, image: own"), RULES)).isInstanceOf(JobReading.Accepted.class);
        assertThat(JobReader.read(job("partition: bare"), RULES)).isInstanceOf(JobReading.Refused.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sharedVolumes: [{mountPath: /home, claimName: homes}]                        | 65534
            template: {spec: {volumes: [{name: home, nfs: {server: files, path: /h}}]}}  | 65534
            template: {spec: {volumes: [{name: scratch, emptyDir: {}}]}}                 |
            """)
    void whereUidsGuardSharedFilesAJobWithoutAUserCannotChooseOneThroughItsImage(String partition, Long uid) {
        var rules = Rulebook.of(
                List.of(object(Identity.class, "bob", "uid: 2002"), object(Partition.class, "main", partition)));

        var context = JobReader.template(job("image: runs-as-2002"), "main", rules)
                .getSpec()
                .getSecurityContext();

        assertThat(context == null ? null : context.getRunAsUser()).isEqualTo(uid);
    }

    @Test
    void defaultsThatAreFrozenInTheStatusOutliveAChangeOfPolicy() {
        BatchJob job = job("");
        job.setStatus(Yaml.read(BatchJobStatus.class, "partition: old\ntimeLimit: 90s"));

        assertThat(accepted(job)).extracting("partitions", "timeLimit").containsExactly("old", "90s");
        job.getSpec().partition = "main";
        assertThat(accepted(job)).extracting("partitions", "timeLimit").containsExactly("main", "01:00:00");
    }

    @Test
    void theJobsTemplateIsLaidOverThePartitions() {
        BatchJob job = job("""
                template: {spec: {
                  tolerations: [{key: spot, operator: Exists}],
                  volumes: [{name: home, hostPath: {path: /home}}],
                  containers: [{image: own, env: [{name: B, value: own}]}, {name: side, image: side}]}}""");

        assertThat(JobReader.template(job, "main", RULES)).isEqualTo(Yaml.read(PodTemplateSpec.class, """
                spec:
                  tolerations:
                    - {key: gpu, operator: Exists}
                    - {key: spot, operator: Exists}
                    - {key: fairlead.dev/queue-only, operator: Exists, effect: NoSchedule}
                  volumes: [{name: home, hostPath: {path: /home}}]
                  containers:
                    - {name: job, image: own, env: [{name: A, value: site}, {name: B, value: own}]}
                    - {name: side, image: side}"""));
        assertThat(JobReader.template(job(""), "main", RULES).getSpec().getTolerations())
                .as("the defaults are untouched")
                .hasSize(2);
    }

    @Test
    void sidecarsExtendedResourcesAndGraceReachTheScheduler() {
        var accepted = accepted(job("""
                template: {spec: {terminationGracePeriodSeconds: 7, containers: [
                  {resources: {limits: {rdma/hca: 1}}}, {name: side, resources: {requests: {cpu: 250m, memory: 1M}}}]}}"""));

        assertThat(accepted.overhead()).isEqualTo(new Resources(250, 1, 1, Map.of("rdma/hca", 1L)));
        assertThat(accepted.grace()).isEqualTo(Duration.ofSeconds(7));
    }

    @Test
    void aPartitionMayAllowALongerGrace() {
        assertThat(accepted(job("partition: patient, template: {spec: {terminationGracePeriodSeconds: 900}}"))
                        .grace())
                .isEqualTo(Duration.ofMinutes(15));
    }

    @Test
    void eachPartitionsTolerationsHoldOnItsOwnNodes() {
        var filter = accepted(job("partition: 'main,bare', image: own")).nodeFilter();
        var taints = List.of(new Taint("gpu", "yes", "NoSchedule"));

        assertThat(filter.objectionTo(Node.named("n1").taints(taints).build())).isEmpty();
        assertThat(filter.objectionTo(Node.named("n2").taints(taints).build()))
                .contains("has the taint gpu=yes:NoSchedule");
    }

    /** The rows share one rulebook, and so its cache of what jobs without a template need. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cpusPerTask: 2                                     | false
            gres: ["gpu:1"]                                    | true
            gres: ["shard:2"]                                  | true
            gres: ["mps:50"]                                   | true
            gpus: 1, nodes: 1                                  | true
            gpusPerTask: 1, tasks: 2                           | true
            tasksPerGpu: 2, tasks: 4                           | true
            gpus: 1, partition: 'main,bare', image: own        | true
            gpus: 1, template: {spec: {hostname: own}}         | true
            template: {spec: {hostname: own}}                  | false
            gres: ["gpu:0"]                                    | false
            gres: ["fpga:1"]                                   | false
            exclusive: true                                    | false
            """)
    void justTheJobsThatAskForCardsTolerateTheGpuTaintInThePlanAndInThePod(String spec, boolean tolerates) {
        Node tainted = Node.named("n1")
                .taints(List.of(new Taint("nvidia.com/gpu", "present", "NoSchedule")))
                .build();
        var pod = PodPlacement.of(JobReader.template(job(spec), "main", RULES).getSpec());

        assertThat(List.of(accepted(job(spec)).nodeFilter(), pod))
                .allSatisfy(filter ->
                        assertThat(filter.objectionTo(tainted).isEmpty()).isEqualTo(tolerates));
    }

    @Test
    void aGpuTaintThatEvictsIsNotTolerated() {
        var taints = List.of(new Taint("nvidia.com/gpu", "", "NoExecute"));

        assertThat(accepted(job("gpus: 1"))
                        .nodeFilter()
                        .objectionTo(Node.named("n1").taints(taints).build()))
                .contains("has the taint nvidia.com/gpu:NoExecute");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {matchExpressions: [{key: gen, operator: In, values: ["3", "4"]}]}       | true
            {matchExpressions: [{key: zone, operator: NotIn, values: [a]}]}          | true
            {matchExpressions: [{key: gen, operator: DoesNotExist}]}                 | false
            {matchExpressions: [{key: gen, operator: Gt, values: ["10"]}]}           | false
            {matchFields: [{key: metadata.name, operator: In, values: [n2]}]}        | false
            {}                                                                       | false
            {}, {matchExpressions: [{key: gen, operator: Lt, values: ["10"]}]}       | true
            """)
    void nodeAffinityIsJudgedAsKubernetesDoes(String terms, boolean passes) {
        var filter = accepted(job(
                        "template: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: ["
                                + terms + "]}}}}}"))
                .nodeFilter();

        assertThat(filter.objectionTo(
                                Node.named("n1").labels(Map.of("gen", "4")).build())
                        .isEmpty())
                .isEqualTo(passes);
    }

    private static JobReading.Accepted accepted(BatchJob job) {
        return (JobReading.Accepted) JobReader.read(job, RULES);
    }

    private static BatchJob job(String spec) {
        return object(BatchJob.class, "job", spec);
    }
}
