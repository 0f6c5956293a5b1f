package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Identity;
import dev.fairlead.api.JobState;
import dev.fairlead.api.RequestReceipt;
import dev.fairlead.operator.MemoryCluster.Change;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is granted what on the request {@code access POD}, and for how long. */
class AccessTest {
    private final TestCluster cluster = new TestCluster();

    @Test
    void theOwnerAloneGetsThatPodAloneWhoeverTheRequestNames() {
        cluster.create(Identity.class, "ann", "spec: {kubernetesUsers: [ann@example.org]}");
        String pod = running("job", "user: ann@example.org, nodes: 2") + "-1-1";

        assertThat(ask("job", "access " + pod + " #by=bob").accepted).isTrue();

        assertThat(subjects()).containsExactlyInAnyOrder("User ann", "User ann@example.org");
        Role role = cluster.objects.all(Role.class).getFirst();
        assertThat(role.getRules())
                .extracting(PolicyRule::getResourceNames)
                .containsExactly(List.of(pod), List.of(pod, pod + "/job"));
        assertThat(grants())
                .hasSize(2)
                .allSatisfy(grant -> assertThat(grant.getMetadata().getOwnerReferences())
                        .singleElement()
                        .satisfies(owner -> assertThat(owner.getUid())
                                .isEqualTo(pod(pod).getMetadata().getUid())));
    }

    @Test
    void aNameThatHasLeftTheIdentityIsNotLetIn() {
        cluster.create(Identity.class, "ann", "spec: {kubernetesUsers: [old, new]}");
        String pod = running("job", "user: new") + "-1-0";
        cluster.change(Identity.class, "ann", identity -> {
            identity.getSpec().kubernetesUsers = List.of("new");
            identity.getMetadata().setGeneration(2L);
        });

        ask("job", "access " + pod);

        assertThat(subjects()).containsExactlyInAnyOrder("User ann", "User new");
    }

    @Test
    void aJobThatNobodyEntersCostsNoWrite() {
        cluster.submit("job", "user: ann", 5);
        int[] deletions = {0};
        cluster.server.duringDeletes = _ -> deletions[0]++;
        cluster.after(20);

        assertThat(cluster.status("job").state).isEqualTo(JobState.COMPLETED);
        assertThat(cluster.server.requests).noneMatch(request -> request.contains("Role"));
        assertThat(deletions[0]).isZero();
    }

    @Test
    void nobodyOpensAnothersPodThroughAJobOfTheirOwn() {
        String anns = running("anns", "user: ann") + "-1-0";
        running("bobs", "user: bob");

        assertThat(ask("bobs", "access " + anns).message).contains("no running pod of that name");
        assertThat(grants()).isEmpty();
    }

    @Test
    void anothersPodCannotAskAndAJobWithoutAUserIsOpenedToNobody() {
        String anns = running("anns", "user: ann") + "-1-0";
        String nobodys = running("nobodys", "") + "-1-0";

        assertThat(ask("anns", "access " + anns + " #pod=" + nobodys + " ").message)
                .contains("of no job of this job's owner");
        assertThat(ask("nobodys", "access " + nobodys).message).contains("belongs to its namespace");
        assertThat(grants()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancel", "requeue", "delete the job", "delete the pod"})
    void theGrantIsGoneBeforeThePodsNameIsFreeEvenUnderAnotherOperator(String how) {
        String pod = running("job", "user: ann") + "-1-0";
        ask("job", "access " + pod);
        assertThat(grants()).hasSize(2);
        cluster.restartOperator();

        switch (how) {
            case "delete the job" -> cluster.delete("job");
            case "delete the pod" -> cluster.delete(Pod.class, pod);
            default -> cluster.request("job", how);
        }
        cluster.after(45);

        List<String> order = cluster.objects.changes.stream()
                .filter(change -> (change.gone() && isGrant(change.object())) || freesTheName(change, pod))
                .map(change -> change.object().getKind())
                .toList();
        assertThat(order).startsWith("RoleBinding", "Role", "Pod");
        assertThat(grants()).isEmpty();
    }

    @Test
    void thePodIsHeldWhileItsGrantCannotBeDeleted() {
        String pod = running("job", "user: ann") + "-1-0";
        ask("job", "access " + pod);
        cluster.server.duringDeletes = object -> {
            if (isGrant(object)) {
                throw MemoryCluster.failure(503, "ServiceUnavailable");
            }
        };
        cluster.delete(Pod.class, pod);

        cluster.after(45);
        assertThat(pod(pod).getFinalizers()).isNotEmpty();

        cluster.server.duringDeletes = _ -> {};
        cluster.after(5);
        assertThat(grants()).isEmpty();
        assertThat(cluster.objects.all(Pod.class))
                .noneMatch(left -> left.getMetadata().getName().equals(pod));
    }

    @Test
    void aPodOfAnEarlierAttemptIsNotOpened() {
        String first = running("job", "user: ann") + "-1-0";
        cluster.request("job", "requeue");
        cluster.after(45);

        assertThat(ask("job", "access " + first).accepted).isFalse();
        assertThat(grants()).isEmpty();
    }

    @Test
    void aRoleThatHadTheNameIsReplacedAndOursIsNeverTakenAwayToBeMadeAgain() {
        String pod = running("job", "user: ann") + "-1-0";
        cluster.create(Role.class, "fairlead-access-" + pod, "rules: [{resources: [pods], verbs: [create]}]");

        ask("job", "access " + pod + " #1");
        List<HasMetadata> first = grants();
        assertThat(ask("job", "access " + pod + " #2").accepted).isTrue();

        assertThat(cluster.objects.all(Role.class).getFirst().getRules())
                .allMatch(rule -> rule.getResourceNames().contains(pod));
        assertThat(grants()).isEqualTo(first);
    }

    @Test
    void aGrantThatIsRefusedIsAnsweredAndHoldsTheJobUpInNothing() {
        cluster.server.forbiddenKinds.add("Role");
        String pod = running("job", "user: ann") + "-1-0";
        cluster.server.duringDeletes = object -> {
            if (isGrant(object)) {
                throw MemoryCluster.failure(403, "Forbidden");
            }
        };

        RequestReceipt receipt = ask("job", "access " + pod);
        cluster.request("job", "cancel");
        cluster.after(45);

        assertThat(receipt.accepted).isFalse();
        assertThat(receipt.message).isEqualTo("Not carried out: the grant could not be stored: Forbidden.");
        assertThat(cluster.server.events).noneMatch(event -> event.getMessage().contains("Opened"));
        assertThat(cluster.status("job").state).isEqualTo(JobState.CANCELLED);
        assertThat(cluster.objects.all(Pod.class)).noneMatch(left -> left.hasFinalizer("fairlead.dev/allocation"));
    }

    @Test
    void onlyTheFirstPodOfAJobWithStdinTakesInput() {
        String name = running("job", "user: ann, nodes: 2, script: cat, stdin: true");

        assertThat(pod(name + "-1-0").getSpec().getContainers().getFirst())
                .extracting("stdin", "stdinOnce", "tty")
                .containsExactly(true, true, false);
        assertThat(pod(name + "-1-0").getMetadata().getAnnotations().get("fairlead.dev/briefing"))
                .contains("stdin");
        assertThat(pod(name + "-1-1").getSpec().getContainers().getFirst().getStdin())
                .isNull();
    }

    /** Returns how the names of its pods begin. */
    private String running(String name, String spec) {
        long id = cluster.submit(name, spec);
        cluster.after(15);
        assertThat(cluster.status(name).state).isEqualTo(JobState.RUNNING);
        return name + "-" + id;
    }

    private RequestReceipt ask(String job, String request) {
        cluster.request(job, request);
        return cluster.status(job).request;
    }

    private Pod pod(String name) {
        return cluster.objects.all(Pod.class).stream()
                .filter(pod -> pod.getMetadata().getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private List<HasMetadata> grants() {
        return cluster.objects.all(HasMetadata.class).stream()
                .filter(AccessTest::isGrant)
                .toList();
    }

    private List<String> subjects() {
        return cluster.objects.all(RoleBinding.class).stream()
                .flatMap(binding -> binding.getSubjects().stream())
                .map(subject -> subject.getKind() + " " + subject.getName())
                .toList();
    }

    private static boolean isGrant(HasMetadata object) {
        return object instanceof Role || object instanceof RoleBinding;
    }

    private static boolean freesTheName(Change change, String pod) {
        return change.object().getMetadata().getName().equals(pod)
                && change.object().getFinalizers().isEmpty();
    }
}
