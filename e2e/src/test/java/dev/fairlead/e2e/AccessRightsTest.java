package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who stays out when a job's pod is opened to its owner. */
class AccessRightsTest {
    private static final String WITH_A_SIDECAR = "user: alice, template: {spec: {terminationGracePeriodSeconds: 1,"
            + " containers: [{name: main}, {name: side, image: 'busybox:1', command: [sleep, '600']}]}}";

    private static final String METADATA = """
            apiVersion: rbac.authorization.k8s.io/v1
            metadata:
              name: fairlead-access-x-1-1-0
              ownerReferences: [{apiVersion: v1, kind: Pod, name: x-1-1-0, uid: any}]
            """;
    private static final String ROLE = METADATA + """
            kind: Role
            rules:
              - apiGroups: [""]
                resources: [pods/exec, pods/attach, pods/portforward]
                resourceNames: [x-1-1-0]
                verbs: [get, create]
              - {apiGroups: [fairlead.dev], resources: [containers], resourceNames: [x-1-1-0, x-1-1-0/job], verbs: [enter]}
            """;
    private static final String BINDING = METADATA + """
            kind: RoleBinding
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fairlead-access-x-1-1-0}
            subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: alice}]
            """;

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void onlyTheOwnerGetsInAndTheOperatorGrantsNothingElse() {
        sideBySide(this::onlyTheOwnerEntersTheJobsContainerWhileThatPodRuns, this::theOperatorWritesOnlyGrants);
    }

    private void onlyTheOwnerEntersTheJobsContainerWhileThatPodRuns() {
        Job job = cluster.submit("alices", WITH_A_SIDECAR);
        Kubectl alice = cluster.user("alice", "fairlead-user");
        Kubectl bob = cluster.user("bob", "fairlead-user");
        Pod pod = job.awaitState("Running").startedPods().getFirst();
        String[] ask = {"annotate", "batchjob/alices", "fairlead.dev/request=access " + pod.name()};
        String[] enter = {"exec", pod.name(), "-c", "main", "--", "echo", "inside"};

        assertThat(bob.refused(ask)).contains("belongs to alice");
        assertThat(grantsFor(pod)).isEmpty();
        alice.run(ask);
        eventually(() -> assertThat(alice.run(enter)).isEqualTo("inside"));

        assertThat(bob.refused(enter)).contains("bob", "cannot");
        assertThat(alice.refused("exec", pod.name(), "-c", "side", "--", "true"))
                .contains("only the job's own container");
        assertThat(cluster.kubectl().asOperator().refused(enter)).contains("may enter none itself");
        assertThat(grantsFor(pod)).hasSize(2);

        // The pod is kept for its log, so it is not the garbage collector that takes these.
        job.request("cancel").awaitState("Cancelled");
        eventually(() -> assertThat(grantsFor(pod)).isEmpty());
        assertThat(job.pods()).hasSize(1);
    }

    private void theOperatorWritesOnlyGrants() {
        Kubectl operator = cluster.kubectl().asOperator();
        String[] tryOut = {"create", "--dry-run=server", "-f", "-"};
        operator.given(ROLE).run(tryOut);
        cluster.kubectl()
                .given(ROLE.replaceFirst(" +ownerReferences.*\n", "") + "---\n"
                        + ROLE.replaceFirst(" +ownerReferences.*\n", "").replace("fairlead-access-x-1-1-0", "theirs"))
                .run("create", "-f", "-");
        operator.given(BINDING).run(tryOut);

        // The operator holds all these rights, so RBAC's own check on escalation lets each through.
        String role = ROLE.replace("x-1-1-0", "y-1-1-0");
        Map.of(
                        role.replace("y-1-1-0", "database-0"),
                        "named fairlead-access- and a job's pod",
                        role.replace("kind: Pod", "kind: Node"),
                        "must be owned by the pod",
                        role.replace("resourceNames: [y-1-1-0]", "resourceNames: []"),
                        "may allow only exec",
                        role + "  - {apiGroups: [''], resources: [pods], verbs: [create]}\n",
                        "may allow only exec",
                        BINDING.replace("kind: User, name: alice", "kind: Group, name: 'system:authenticated'"),
                        "only to named users",
                        BINDING.replace(
                                "kind: Role, name: fairlead-access-x-1-1-0",
                                "kind: ClusterRole, name: fairlead-operator-access"),
                        "only the Role of its own name")
                .forEach((manifest, refusal) ->
                        assertThat(operator.given(manifest).refused(tryOut)).contains(refusal));
        assertThat(operator.refused("delete", "role/theirs", "--dry-run=server"))
                .contains("named fairlead-access- and a job's pod");
    }

    @Slow
    @Test
    void aLaterPodOfTheSameNameIsClosedAndNobodyHidesAGrantFromTheOperator() {
        Kubectl alice = cluster.user("alice", "fairlead-user");
        Kubectl editor = cluster.user("carol", "edit");
        Job job = cluster.submit("alices", WITH_A_SIDECAR).awaitState("Running");
        Pod pod = job.startedPods().getFirst();
        String[] enter = {"exec", pod.name(), "-c", "main", "--", "true"};
        job.request("access " + pod.name());
        eventually(() -> alice.run(enter));

        assertThat(editor.refused("annotate", "pod", pod.name(), "fairlead.dev/access-"))
                .contains("only Fairlead's operator");
        editor.run("exec", pod.name(), "-c", "side", "--", "true");
        // This takes the owner off the grant, so that the garbage collector will not delete it.
        editor.run("delete", "pod", pod.name(), "--cascade=orphan");
        assertThat(grantsFor(pod)).isEmpty();
        editor.given("""
                apiVersion: v1
                kind: Pod
                metadata: {name: %s}
                spec:
                  terminationGracePeriodSeconds: 1
                  nodeName: node1
                  containers: [{name: main, image: 'busybox:1', command: [sleep, '600']}]
                """.formatted(pod.name())).run("create", "-f", "-");

        eventually(() -> editor.run(enter));
        assertThat(alice.refused(enter)).contains("alice", "cannot");
        job.request("access " + pod.name() + " #again");
        job.await(
                "refuse the request",
                status -> status.at("/request/message").asText().contains("no running pod"));
    }

    @Slow
    @Test
    void whoeverAsksItIsTheOwnerWhoIsLetIn() {
        cluster.letJobsSubmit();
        cluster.apply("Identity", "alice", "kubernetesUsers: [alice@example.org]");
        Kubectl alice = cluster.user("alice@example.org", "fairlead-user");
        Kubectl administrator = cluster.user("dave", "fairlead-admin", "fairlead-user");
        Job job = cluster.submit("alices", "user: alice").awaitState("Running");
        Job bobs = cluster.submit("bobs", "user: bob").awaitState("Running");
        Pod pod = job.startedPods().getFirst();
        Pod bobsPod = bobs.startedPods().getFirst();
        String request = "fairlead.dev/request=access " + pod.name();
        String[] enter = {"exec", pod.name(), "--", "true"};

        cluster.user("bob", "fairlead-user").run("annotate", "batchjob/bobs", request);
        cluster.kubectl()
                .asPod(bobsPod)
                .run("annotate", "batchjob/alices", request + " #pod=" + bobsPod.name() + " at=1");
        for (Job asked : List.of(job, bobs)) {
            asked.await(
                    "refuse the request",
                    status -> status.at("/request/message").asText().contains("Not carried out"));
        }
        assertThat(grantsFor(pod)).isEmpty();

        administrator.run("annotate", "--overwrite", "batchjob/alices", request + " #by=dave");
        eventually(() -> alice.run(enter));
        assertThat(administrator.refused(enter)).contains("dave", "cannot");
        assertThat(alice.refused("exec", bobsPod.name(), "--", "true")).contains("alice", "cannot");
    }

    private List<String> grantsFor(Pod pod) {
        return Stream.of("roles", "rolebindings")
                .flatMap(kind ->
                        Api.list("/apis/rbac.authorization.k8s.io/v1/namespaces/" + cluster.namespace() + "/" + kind)
                                .stream())
                .map(grant -> grant.at("/metadata/name").asText())
                .filter(name -> name.endsWith(pod.name()))
                .toList();
    }
}
