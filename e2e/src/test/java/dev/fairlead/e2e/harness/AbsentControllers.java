package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * Makes what the controllers of JobSet, LeaderWorkerSet, Kubeflow and KubeRay would make of an object, since they cannot
 * run here. Names, labels, annotations and owners are as their documentation and source give them. Jobs and StatefulSets
 * are left to Kubernetes' own controllers, and every container runs {@link Job#HOLD} in busybox.
 */
public final class AbsentControllers {
    private static final String JOBSET = "jobset.sigs.k8s.io/";
    private static final String LWS = "leaderworkerset.sigs.k8s.io/";
    private static final String KUBEFLOW = "training.kubeflow.org/";
    private static final String POD_GROUP = "scheduling.x-k8s.io/pod-group";
    private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

    private final Cluster cluster;

    /** Installs CRDs without schemas. They stay, since the garbage collector is slow to notice that a kind has gone. */
    public AbsentControllers(Cluster cluster) {
        this.cluster = cluster;
        List<String> paths = List.of(
                define("jobset.x-k8s.io", "v1alpha2", "JobSet"),
                define("leaderworkerset.x-k8s.io", "v1", "LeaderWorkerSet"),
                define("kubeflow.org", "v1", "PyTorchJob"),
                define("ray.io", "v1", "RayCluster"),
                define("scheduling.x-k8s.io", "v1alpha1", "PodGroup"));
        eventually(() -> assertThat(paths).noneMatch(path -> Api.get(path).isMissingNode()));
    }

    /** Creates the object of a file in examples/workloads, and returns it as stored. */
    public JsonNode example(String name) {
        String file = Checkout.file("examples/workloads/" + name + ".yaml").toString();
        // kubectl resolves the file's anchors.
        JsonNode object = Api.parse(cluster.kubectl().run("create", "-f", file, "--output=json"));
        cluster.afterwards(() -> new Manifest((ObjectNode) object).delete(cluster.namespace()));
        return object;
    }

    /** JobSet's controller makes a Job of the replicated job at this index, which must have one replica. */
    public void makeJob(JsonNode jobSet, int index) {
        JsonNode replicated = jobSet.at("/spec/replicatedJobs/" + index);
        String name = nameOf(jobSet) + "-" + replicated.path("name").asText() + "-0";
        Map<String, String> marks = Map.of(
                JOBSET + "jobset-name", nameOf(jobSet),
                JOBSET + "jobset-uid", jobSet.at("/metadata/uid").asText(),
                JOBSET + "replicatedjob-name", replicated.path("name").asText(),
                JOBSET + "replicatedjob-replicas", "1",
                JOBSET + "global-replicas",
                        String.valueOf(jobSet.at("/spec/replicatedJobs").size()),
                JOBSET + "job-index", "0",
                JOBSET + "job-global-index", String.valueOf(index),
                JOBSET + "job-key", keyOf(name),
                JOBSET + "restart-attempt", "0");
        ObjectNode job = replicated.path("template").deepCopy();
        ObjectNode pod = holding(job.at("/spec/template"));
        pod.withObject("/spec").put("restartPolicy", "OnFailure").put("subdomain", nameOf(jobSet));
        job.withObject("/spec").put("completionMode", "Indexed").set("template", pod);
        for (ObjectNode each : List.of(job, pod)) {
            mark(each, "labels", marks);
            mark(each, "annotations", marks);
        }
        create("batch/v1", "Job", name, job, jobSet);
    }

    /** LeaderWorkerSet's controller makes a StatefulSet of leaders, of which there must be one. */
    public void makeLeader(JsonNode set) {
        ObjectNode pod = member(set, "leaderTemplate");
        mark(pod, "labels", Map.of(LWS + "worker-index", "0"));
        makeStatefulSet(nameOf(set), 0, 1, pod, set, set);
    }

    /** It then makes a StatefulSet of workers, which the leader's pod owns. Its webhook gives each its index. */
    public void makeWorkers(JsonNode set, Pod leader) {
        ObjectNode pod = member(set, "workerTemplate");
        mark(pod, "annotations", Map.of(LWS + "leader-name", leader.name()));
        int workers = set.at("/spec/leaderWorkerTemplate/size").asInt() - 1;
        makeStatefulSet(leader.name(), 1, workers, pod, set, Api.get(leader.path()));
    }

    /** Does for the test's workers what LeaderWorkerSet's webhook would. */
    public void indexWorkers() {
        PodMutation.enforce(cluster, """
                request.namespace == '%s' && has(object.metadata.labels) && ('run' in object.metadata.labels
                  || ('%sname' in object.metadata.labels && !('%sworker-index' in object.metadata.labels)))""".formatted(cluster.namespace(), LWS, LWS), """
                [JSONPatch{op: 'add', path: '/metadata/labels/leaderworkerset.sigs.k8s.io~1worker-index',
                  value: object.metadata.labels[?'apps.kubernetes.io/pod-index'].orValue('1')}]""", "worker-index");
    }

    /** Kubeflow's training operator and KubeRay each make a PodGroup before the pods. */
    public void makePodGroup(JsonNode owner, int minMember) {
        ObjectNode group = Yaml.mapping("spec: {minMember: " + minMember + "}");
        create("scheduling.x-k8s.io/v1alpha1", "PodGroup", nameOf(owner), group, owner);
    }

    /** The training operator makes the first pod of a replica type, such as Master. */
    public void makeReplica(JsonNode job, String type) {
        String lower = type.toLowerCase(Locale.ROOT);
        ObjectNode pod = holding(job.at("/spec/pytorchReplicaSpecs/" + type + "/template"));
        pod.withObject("/spec").put("schedulerName", "fairlead").put("restartPolicy", "OnFailure");
        mark(
                pod,
                "labels",
                Map.of(
                        KUBEFLOW + "operator-name",
                        "pytorchjob-controller",
                        KUBEFLOW + "job-name",
                        nameOf(job),
                        KUBEFLOW + "replica-type",
                        lower,
                        KUBEFLOW + "replica-index",
                        "0",
                        POD_GROUP,
                        nameOf(job)));
        mark(pod, "labels", type.equals("Master") ? Map.of(KUBEFLOW + "job-role", "master") : Map.of());
        create("v1", "Pod", nameOf(job) + "-" + lower + "-0", pod, job);
    }

    /** KubeRay makes the head and the workers of the first group, all for this scheduler. */
    public void makeRayNodes(JsonNode ray, String scheduler) {
        makeRayNode(ray, scheduler, "head", "head", "headgroup", ray.at("/spec/headGroupSpec/template"));
        JsonNode workers = ray.at("/spec/workerGroupSpecs/0");
        String group = workers.path("groupName").asText();
        for (int index = 0; index < workers.path("replicas").asInt(); index++) {
            makeRayNode(ray, scheduler, group + "-worker-" + index, "worker", group, workers.path("template"));
        }
    }

    private void makeRayNode(
            JsonNode ray, String scheduler, String suffix, String type, String group, JsonNode template) {
        ObjectNode pod = holding(template);
        pod.withObject("/spec").put("schedulerName", scheduler);
        mark(
                pod,
                "labels",
                Map.of(
                        "app.kubernetes.io/name",
                        "kuberay",
                        "app.kubernetes.io/created-by",
                        "kuberay-operator",
                        "ray.io/is-ray-node",
                        "yes",
                        "ray.io/cluster",
                        nameOf(ray),
                        "ray.io/node-type",
                        type,
                        "ray.io/group",
                        group,
                        "ray.io/identifier",
                        nameOf(ray) + "-" + type,
                        POD_GROUP,
                        nameOf(ray)));
        create("v1", "Pod", nameOf(ray) + "-" + suffix, pod, ray);
    }

    private ObjectNode member(JsonNode set, String template) {
        JsonNode templates = set.at("/spec/leaderWorkerTemplate");
        ObjectNode pod = holding(templates.path(template));
        mark(
                pod,
                "labels",
                Map.of(
                        LWS + "name",
                        nameOf(set),
                        LWS + "group-index",
                        "0",
                        LWS + "group-key",
                        keyOf(nameOf(set) + "-0"),
                        LWS + "template-revision-hash",
                        "5c9f7d8b6"));
        mark(pod, "annotations", Map.of(LWS + "size", templates.path("size").asText()));
        return pod;
    }

    private void makeStatefulSet(String name, int first, int replicas, ObjectNode pod, JsonNode set, JsonNode owner) {
        ObjectNode body = Yaml.mapping(
                "spec: {replicas: %d, ordinals: {start: %d}, podManagementPolicy: Parallel, serviceName: %s}"
                        .formatted(replicas, first, nameOf(set)));
        body.withObject("/spec").set("template", pod);
        body.withObject("/spec/selector").set("matchLabels", pod.at("/metadata/labels"));
        mark(body, "labels", Map.of(LWS + "name", nameOf(set)));
        create("apps/v1", "StatefulSet", name, body, owner);
    }

    private void create(String apiVersion, String kind, String name, ObjectNode body, JsonNode owner) {
        body.withObject("/metadata")
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", owner.path("apiVersion").asText())
                .put("kind", owner.path("kind").asText())
                .put("name", nameOf(owner))
                .put("uid", owner.at("/metadata/uid").asText())
                .put("controller", true);
        Workload.create(cluster, Manifest.of(apiVersion, kind, name, body));
    }

    private static ObjectNode holding(JsonNode template) {
        ObjectNode pod = template.deepCopy();
        ObjectNode container = pod.withObject("/spec/containers/0").put("image", "busybox:1");
        container.putArray("command").add("sh").add("-c").add(Job.HOLD);
        return pod;
    }

    private static void mark(ObjectNode object, String field, Map<String, String> marks) {
        marks.forEach(object.withObject("/metadata/" + field)::put);
    }

    /** Those controllers hash the namespace and the name. */
    private String keyOf(String name) {
        return UUID.nameUUIDFromBytes((cluster.namespace() + "/" + name).getBytes(UTF_8))
                .toString()
                .replace("-", "");
    }

    private static String nameOf(JsonNode object) {
        return object.at("/metadata/name").asText();
    }

    /** Returns the path at which the kind is served. */
    static String define(String group, String version, String kind) {
        String plural = kind.toLowerCase(Locale.ROOT) + "s";
        if (Api.get(CRDS + "/" + plural + "." + group).isMissingNode()) {
            Api.create(CRDS, Yaml.mapping("""
                    apiVersion: apiextensions.k8s.io/v1
                    kind: CustomResourceDefinition
                    metadata: {name: %1$s.%2$s}
                    spec:
                      group: %2$s
                      scope: Namespaced
                      names: {plural: %1$s, kind: %4$s}
                      versions:
                        - name: %3$s
                          served: true
                          storage: true
                          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                    """.formatted(plural, group, version, kind)));
        }
        return "/apis/" + group + "/" + version + "/" + plural;
    }
}
