package dev.fairlead.extender;

import static dev.fairlead.api.GpuMode.MPS;
import static dev.fairlead.api.GpuMode.SHARD;
import static dev.fairlead.api.GpuMode.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PlacementsTest {
    private static final GpuCard CARD =
            GpuCard.of(0, "GPU-a", List.of("h100"), 81920).withShares(8, 100);

    private final Placements placements = new Placements();

    @BeforeEach
    void oneCardOnOneNode() {
        placements.seeCards("n1", List.of(CARD));
        placements.synced();
    }

    @Test
    void onlyTheAllocatedNodePassesTheFilter() throws Exception {
        var json = new ObjectMapper();
        String request =
                "{\"Pod\": %s, \"NodeNames\": [\"n1\", \"n2\"]}".formatted(json.writeValueAsString(pod("a", WHOLE, 1)));

        var answer = new Verbs(null, null).filter(json.readValue(request, Verbs.FilterRequest.class));

        assertThat(json.writeValueAsString(answer)).isEqualTo("""
                {"NodeNames":["n1"],"FailedAndUnresolvableNodes":{"n2":"Fairlead placed the pod on n1"}}""");
    }

    @Test
    void aPodWithoutAnAllocationGoesNowhere() throws Exception {
        Pod pod = pod("a", WHOLE, 1);
        pod.getMetadata().getAnnotations().clear();

        assertThat(new Verbs(null, null)
                        .filter(new Verbs.FilterRequest(pod, List.of("n1")))
                        .nodeNames())
                .isEmpty();
        assertThat(refusal(pod)).isEqualTo(Placements.NO_ALLOCATION);
    }

    @Test
    void aBurstCannotOverfillACardBeforeTheWatchShowsAnyBinding() throws Exception {
        assertThat(refusal(pod("a", SHARD, 4))).isNull();
        assertThat(refusal(pod("b", SHARD, 4))).isNull();

        assertThat(refusal(pod("c", SHARD, 1))).isEqualTo("card 0 (GPU-a) has shard:0 free, and cannot give 1");
        assertThat(refusal(pod("b", SHARD, 4)))
                .as("a second try of the same pod")
                .isNull();
    }

    @Test
    void aCardChangesModeOnlyWhenItsLastContainerHasEnded() throws Exception {
        Pod old = new PodBuilder(pod("old", SHARD, 1))
                .editSpec()
                .withNodeName("n1")
                .endSpec()
                .withNewStatus()
                .withPhase("Failed")
                .addNewContainerStatus()
                .withNewState()
                .withNewRunning()
                .endRunning()
                .endState()
                .endContainerStatus()
                .endStatus()
                .build();
        placements.see(old);
        assertThat(refusal(pod("a", WHOLE, 1))).endsWith("is held as shard by pod lab/old");
        assertThat(refusal(pod("b", MPS, 1))).endsWith("is held as shard by pod lab/old");

        old.getStatus().getContainerStatuses().getFirst().getState().setRunning(null);
        placements.see(old);
        assertThat(refusal(pod("a", WHOLE, 1))).isNull();

        placements.forget("a");
        assertThat(refusal(pod("b", MPS, 1))).isNull();
    }

    @Test
    void aCardThatIsSickRecountedOrGoneIsRefusedByName() throws Exception {
        placements.seeCards("n1", List.of(CARD.withProblem(new Problem("Xid", "XID 79"))));
        assertThat(refusal(pod("a", SHARD, 1))).isEqualTo("card 0 (GPU-a) is out of service: XID 79");

        placements.seeCards("n1", List.of(CARD.withShares(4, 0)));
        assertThat(refusal(pod("a", SHARD, 1))).isEqualTo("card 0 (GPU-a) now has shard:4, not shard:8");

        placements.seeCards("n1", List.of());
        assertThat(refusal(pod("a", SHARD, 1))).isEqualTo("card 0 (GPU-a) is not on this node");
    }

    @Test
    void aGangIsHeldUntilItsLastPodExists() throws Exception {
        assertThat(refusal(member("a", 0))).isEqualTo("only 1 of the job's 2 pods exist");
        var claim = new FutureTask<>(() -> placements.claim("a", "n1", Duration.ofMinutes(1)));
        Thread.startVirtualThread(claim);

        placements.see(member("b", 1));

        assertThat(claim.get()).isInstanceOf(Placements.Claimed.class);
    }

    @Test
    void theWaitForAGangToBeCreatedEndsWithItsLastPodOrWhenOneLeaves() throws Exception {
        placements.see(member("a", 0));
        Barrier abandoned = placements.creationOfGang("a", Duration.ZERO);
        placements.forget("a");
        assertThat(abandoned.await(Duration.ofMinutes(1))).contains("pod a has left the job's gang");

        placements.see(member("a", 0));
        Barrier completed = placements.creationOfGang("a", Duration.ZERO);
        placements.see(member("b", 1));
        assertThat(completed.await(Duration.ZERO)).isEmpty();
    }

    @Test
    void aPodThatIsBeingDeletedDoesNotMakeUpAGang() throws Exception {
        Pod leaving = member("b", 1);
        leaving.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
        placements.see(leaving);

        assertThat(refusal(member("a", 0))).isEqualTo("only 1 of the job's 2 pods exist");
    }

    private String refusal(Pod pod) throws InterruptedException {
        placements.see(pod);
        var outcome = placements.claim(pod.getMetadata().getUid(), "n1", Duration.ZERO);
        return outcome instanceof Placements.Refused(String reason) ? reason : null;
    }

    private static Pod pod(String name, GpuMode mode, int count) {
        var grant = new CardGrant(0, CARD.uuid(), CARD.type(), mode, count, CARD.capacity(mode));
        return pod(name, new PodAllocation(name, name, 1, 1, 0, 1, "n1", List.of(grant)));
    }

    private static Pod member(String name, int rank) {
        return pod(name, new PodAllocation("gang", "gang", 1, 1, rank, 2, "n" + (rank + 1), List.of()));
    }

    private static Pod pod(String name, PodAllocation allocation) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace("lab")
                .withName(name)
                .withUid(name)
                .addToAnnotations(PodAllocation.ANNOTATION, allocation.toAnnotation())
                .endMetadata()
                .withNewSpec()
                .endSpec()
                .build();
    }
}
