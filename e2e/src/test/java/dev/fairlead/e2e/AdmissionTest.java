package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The chart's admission policies, as users who are not administrators meet them. */
class AdmissionTest {
    private static final String ALLOCATION = "fairlead.dev/allocation";
    private static final String QUEUED = "schedulerName: fairlead, ";
    private static final String ONLY_THE_OPERATOR = "only Fairlead's operator may set, change or remove";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aPodCannotGoRoundTheQueue() {
        Kubectl alice = cluster.user("alice", "edit");

        for (String resource : new String[] {"gpu", "shard", "mps"}) {
            assertThat(refusal(alice, pod("{}", "", "{fairlead.dev/" + resource + ": 1}")))
                    .contains("container main asks for fairlead.dev resources", "set spec.schedulerName: fairlead");
        }
        for (String scheduler : new String[] {"", QUEUED}) {
            assertThat(refusal(alice, pod("{}", scheduler + " nodeName: node1,", "{fairlead.dev/gpu: 1}")))
                    .contains("spec.nodeName would take this pod past", "nodeSelector");
        }
        assertThat(refusal(alice, pod("{}", initContainerWithAGpu(), "{}"))).contains("container first asks");
        assertThat(create(alice, pod("{}", "", "{cpu: 1}"))).contains("created");
    }

    @Test
    void aQueuedPodHasCardsInOneContainerAndNoneOfTheOperatorsMarks() {
        Kubectl alice = cluster.user("alice", "edit");
        String nvidiasInit = initContainerWithAGpu().replace("fairlead.dev", "nvidia.com");

        assertThat(refusal(alice, pod("{}", QUEUED + initContainerWithAGpu(), "{}")))
                .contains("only the job's own container");
        assertThat(refusal(alice, pod("{}", QUEUED, "{fairlead.dev/health-check: 1}")))
                .contains("a pod may ask for fairlead.dev/gpu");
        assertThat(refusal(alice, pod("{}, finalizers: [" + ALLOCATION + "]", QUEUED, "{}")))
                .contains("only Fairlead's operator may add the finalizer");
        assertThat(alice.given(pod("{}", QUEUED + nvidiasInit, "{nvidia.com/gpu: 1}"))
                        .run("create", "--dry-run=server", "-f", "-"))
                .contains("created");
    }

    @Test
    void aLabelledNamespaceQueuesThePodsThatAskForGpusOrAreCountedInAGroup() {
        String gpu = "{nvidia.com/gpu: 1}";
        assertThat(schedulerOf(cluster.kubectl(), pod("{}", "", gpu))).isEqualTo("default-scheduler");

        cluster.kubectl().run("label", "namespace", cluster.namespace(), "fairlead.dev/queue=true");

        eventually(() ->
                assertThat(schedulerOf(cluster.kubectl(), pod("{}", "", gpu))).isEqualTo("fairlead"));
        Map.of(
                        pod("{}", "", "{fairlead.dev/mps: 10}"), "fairlead",
                        pod("{fairlead.dev/pod-group: a}", "", "{}"), "fairlead",
                        pod("{}, labels: {scheduling.x-k8s.io/pod-group: a}", "", "{}"), "fairlead",
                        pod("{}", "", "{cpu: 1, nvidia.com/gpu: 0}"), "default-scheduler",
                        pod("{}", "nodeName: node1,", gpu), "default-scheduler",
                        pod("{}", "schedulerName: other,", gpu), "other")
                .forEach((pod, scheduler) ->
                        assertThat(schedulerOf(cluster.kubectl(), pod)).as(pod).isEqualTo(scheduler));
    }

    @Test
    @Slow
    void theLabelHasNoEffectOnSystemNamespacesAndDoctorSaysSo() {
        cluster.kubectl().run("label", "namespace", cluster.namespace(), "fairlead.dev/queue=true");
        for (String namespace : List.of(Release.NAMESPACE, "kube-system")) {
            cluster.patch("namespace/" + namespace, "metadata: {labels: {fairlead.dev/queue: 'true'}}");
        }

        eventually(() -> assertThat(Workstation.ofAdministrator(cluster)
                        .attempt("fairlead doctor")
                        .output())
                .contains("and GPU pods also by their namespace's label", "has no effect in fairlead, kube-system")
                .containsPattern("the label queues GPU pods in .*" + cluster.namespace()));
        for (String namespace : List.of(Release.NAMESPACE, "kube-system")) {
            assertThat(schedulerOf(cluster.kubectl().in(namespace), pod("{}", "", "{nvidia.com/gpu: 1}")))
                    .isEqualTo("default-scheduler");
        }
    }

    @Test
    void onlyTheOperatorMakesAStandInAndItMakesNoOtherJob() {
        String standIn = """
            {"apiVersion": "fairlead.dev/v1alpha1", "kind": "BatchJob", "metadata": {"name": "s"}, "spec": {%s
             "workload": {"group": "g", "kind": "Pod", "name": "p", "podSets": [{"name": "main", "count": 1}]}}}""";
        Kubectl operator = cluster.kubectl().asOperator();

        assertThat(refusal(cluster.kubectl(), standIn.formatted("")))
                .contains("only Fairlead's operator may set, change or remove spec.workload");
        assertThat(refusal(operator, held("ordinary", ""))).contains("no job but a stand-in");
        assertThat(refusal(operator, standIn.formatted("\"user\": \"bob\","))).contains("can have no user");
        assertThat(operator.given(standIn.formatted("")).run("create", "--dry-run=server", "-f", "-"))
                .contains("created");
        create(cluster.kubectl(), held("held", ""));
        assertThat(operator.refused("patch", "batchjob/held", "--type=merge", "--patch=spec: {qos: high}"))
                .contains("no job but a stand-in");
    }

    @Test
    void notEvenTheOperatorMayGiveCardsToAnInitContainer() {
        assertThat(refusal(cluster.kubectl().asOperator(), pod("{}", initContainerWithAGpu(), "{}")))
                .contains("only the job's own container");
    }

    @Test
    void onlyTheOperatorWritesAnAllocation() {
        String allocated = pod("{" + ALLOCATION + ": mine}", "schedulerName: nobody,", "{}");
        // All rights in the namespace, those on pods/status and pods/binding included.
        Kubectl alice = cluster.user("alice", "cluster-admin");
        String change = "--patch={\"metadata\": {\"annotations\": {\"" + ALLOCATION + "\": \"other\"}}}";

        assertThat(refusal(alice, allocated)).contains(ONLY_THE_OPERATOR);
        create(cluster.kubectl().asOperator(), allocated);

        assertThat(alice.refused("patch", "pod/p", change)).contains(ONLY_THE_OPERATOR);
        assertThat(alice.refused("patch", "pod/p", "--subresource=status", change))
                .contains(ONLY_THE_OPERATOR);
        assertThat(alice.refused("annotate", "pod/p", ALLOCATION + "-")).contains(ONLY_THE_OPERATOR);
        Kubectl binding = alice.given("""
                {"apiVersion": "v1", "kind": "Binding", "target": {"name": "node1"},
                 "metadata": {"name": "p", "annotations": {"fairlead.dev/allocation": "other"}}}""");
        for (String path : new String[] {"/pods/p/binding", "/bindings"}) {
            assertThat(binding.refused("create", "--raw=/api/v1/namespaces/" + cluster.namespace() + path, "-f", "-"))
                    .contains(ONLY_THE_OPERATOR);
        }
        assertThat(alice.run("annotate", "pod/p", "note=harmless")).contains("annotated");
    }

    @Test
    void aJobIsSubmittedAsOneselfUnlessOneMayActForOthers() {
        Kubectl alice = cluster.user("alice", "fairlead-user");
        Kubectl gitops = cluster.user("gitops", "fairlead-admin");

        assertThat(refusal(alice, held("bobs", "user: bob"))).contains("spec.user must be alice", "act-for-others");
        assertThat(create(alice, held("own", "user: alice"))).contains("created");
        assertThat(create(alice, held("nobodys", ""))).contains("created");
        assertThat(create(gitops, held("bobs", "user: bob"))).contains("created");
    }

    @Test
    void aTemplateIsForThoseWhoMayCreatePods() {
        String job = held("mounts", "template: {spec: {serviceAccountName: other}}");
        Kubectl alice = cluster.user("alice", "fairlead-user");

        assertThat(refusal(alice, job)).contains("spec.template is only for those who may create pods");
        assertThat(create(cluster.user("bob", "edit"), job)).contains("created");
        assertThat(alice.refused("patch", "batchjob/mounts", "--type=merge", "--patch={\"spec\": {\"qos\": \"high\"}}"))
                .contains("spec.template is only for those who may create pods");
    }

    @Test
    void onlyItsOwnerOrAnAdministratorChangesOrDeletesAJob() {
        Kubectl alice = cluster.user("alice", "fairlead-user");
        Kubectl bob = cluster.user("bob", "fairlead-user");
        create(alice, held("first", "user: alice"));
        create(alice, held("second", "user: alice"));

        assertThat(bob.refused("annotate", "batchjob/first", "fairlead.dev/request=cancel"))
                .contains("belongs to alice");
        assertThat(bob.refused("patch", "batchjob/first", "--type=merge", "--patch={\"spec\": {\"timeLimit\": 1}}"))
                .contains("belongs to alice");
        assertThat(bob.refused("delete", "batchjob/first")).contains("belongs to alice");

        alice.run("delete", "batchjob/first", "--wait=false");
        cluster.user("carol", "fairlead-admin").run("delete", "batchjob/second", "--wait=false");
        cluster.job("first").awaitGone();
        cluster.job("second").awaitGone();
    }

    @Test
    void onlyAnAdministratorExtendsAJobThatHasStarted() {
        Kubectl alice = cluster.user("alice", "fairlead-user");
        String longer = "--patch={\"spec\": {\"timeLimit\": \"2h\"}}";
        create(alice, held("waiting", "timeLimit: 1h"));
        cluster.submit("running", "timeLimit: 1h").awaitState("Running");

        assertThat(alice.run("patch", "batchjob/waiting", "--type=merge", longer))
                .contains("patched");
        assertThat(alice.refused("patch", "batchjob/running", "--type=merge", longer))
                .contains("takes the verb extend");
        assertThat(cluster.user("carol", "fairlead-admin").run("patch", "batchjob/running", "--type=merge", longer))
                .contains("patched");
    }

    @Test
    void aRequestIsNotReplacedBeforeItIsCarriedOutExceptByCancel() {
        Job job = cluster.submit("busy", "hold: true");

        Component.OPERATOR.whilePaused(() -> {
            job.request("release");
            assertThat(cluster.kubectl()
                            .refused("annotate", "--overwrite", "batchjob/busy", "fairlead.dev/request=hold"))
                    .contains("\"release\" has not been carried out yet");
            // The operator would refuse these two, so they would only erase the request.
            for (String cancel : new String[] {"cancel #by=a #pod=none", "cancel #by=a\rb"}) {
                assertThat(cluster.kubectl().refused(request("busy", cancel))).contains("has not been carried out yet");
            }
            cluster.kubectl().run(request("busy", "cancel #by=alice@example.org at=2030-01-01T00:00:00Z"));
        });

        job.awaitState("Cancelled");
    }

    @Test
    void notEvenACancelReplacesAnAdministratorsHold() {
        Kubectl alice = cluster.user("alice", "fairlead-user");
        Job job = cluster.submit("job", "user: alice, begin: now+1h").awaitReason("BeginTime");

        Component.OPERATOR.whilePaused(() -> {
            cluster.kubectl().run(request("job", "adminhold"));
            assertThat(alice.refused(request("job", "cancel"))).contains("\"adminhold\" has not been carried out yet");
        });

        job.awaitReason("JobHeldAdmin");
        alice.run(request("job", "cancel"));
        job.awaitState("Cancelled");
    }

    @Test
    void theOperatorCreatesASecretInAJobsNamespaceOnlyAsADryRun() {
        Kubectl operator = cluster.kubectl().asOperator();

        assertThat(operator.run("create", "secret", "generic", "s", "--dry-run=server"))
                .contains("created");
        eventually(() -> assertThat(operator.refused("create", "secret", "generic", "s" + System.nanoTime()))
                .contains("fairlead-operator-secrets", "only as a dry run"));
    }

    private static String[] request(String job, String value) {
        return new String[] {"annotate", "--overwrite", "batchjob/" + job, "fairlead.dev/request=" + value};
    }

    private static String held(String name, String spec) {
        return Job.manifest(name, "hold: true, " + spec).toString();
    }

    private static String initContainerWithAGpu() {
        return "initContainers: [{name: first, image: busybox:1, resources: {limits: {fairlead.dev/gpu: 1}}}],";
    }

    private static String pod(String annotations, String fields, String limits) {
        return """
                apiVersion: v1
                kind: Pod
                metadata: {name: p, annotations: %s}
                spec: {%s restartPolicy: Never, containers: [{name: main, image: "busybox:1", resources: {limits: %s}}]}
                """.formatted(annotations, fields, limits);
    }

    private static String schedulerOf(Kubectl user, String pod) {
        return user.given(pod)
                .run("create", "--dry-run=server", "--output=jsonpath={.spec.schedulerName}", "-f", "-")
                .strip();
    }

    private static String create(Kubectl user, String manifest) {
        return user.given(manifest).run("create", "-f", "-");
    }

    /** The API server takes a moment to put new policies and role bindings in force. */
    private static String refusal(Kubectl user, String manifest) {
        eventually(() -> assertThat(user.given(manifest).refused("create", "--dry-run=server", "-f", "-"))
                .contains("ValidatingAdmissionPolicy"));
        return user.given(manifest).refused("create", "-f", "-");
    }
}
