package dev.fairlead.extender;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The pods that someone else makes, whose allocations come and go. */
@Timeout(60)
class AdoptedPodsTest {
    private static final GpuCard CARD = GpuCard.of(0, "GPU-a", List.of("h100"), 81920);
    private static final CardGrant WHOLE = new CardGrant(0, CARD.uuid(), CARD.type(), GpuMode.WHOLE, 1, 1);
    private static final Duration LONG = Duration.ofMinutes(10);

    private final Placements placements = new Placements();

    @BeforeEach
    void oneCardOnOneNode() {
        placements.seeCards("n1", List.of(CARD));
        placements.synced();
    }

    @Test
    void aGangPassesOnlyWhenAllItsPodsAreAtBindAtOnce() throws Exception {
        placements.see(pod("b", 1, 2));
        assertThat(arrive(pod("a", 0, 2)).await(Duration.ZERO)).hasValue("only 1 of the job's 2 pods can be bound");

        // The first has been turned away, so kube-scheduler may have given its port to the second.
        assertThat(arrive(pod("b", 1, 2)).await(Duration.ZERO)).isPresent();

        Barrier first = arrive(pod("a", 0, 2));
        assertThat(arrive(pod("b", 1, 2)).await(LONG)).isEmpty();
        assertThat(first.await(LONG)).isEmpty();
    }

    @Test
    void aLargeGangIsWaitedForWhileItKeepsComing() throws Exception {
        Barrier barrier = arrive(pod("p0", 0, 300));
        var first = new FutureTask<>(() -> barrier.await(Duration.ofSeconds(2)));
        Thread.startVirtualThread(first);

        for (int rank = 1; rank < 300; rank++) {
            Thread.sleep(10);
            assertThat(first).isNotDone();
            arrive(pod("p" + rank, rank, 300));
        }

        assertThat(first.get()).isEmpty();
    }

    @Test
    void aPodWhoseAllocationIsTakenBackFreesItsCardAndItsGang() throws Exception {
        Barrier barrier = arrive(pod("a", 0, 2, WHOLE));
        Pod rival = pod("rival", new PodAllocation("other", "other", 2, 1, 0, 1, "n1", List.of(WHOLE)));
        assertThat(claim(rival)).isInstanceOf(Placements.Refused.class);

        Pod waiting = pod("a", 0, 2);
        waiting.getMetadata().getAnnotations().clear();
        placements.see(waiting);

        assertThat(barrier.await(LONG)).hasValue("pod a has left the job's gang");
        assertThat(claim(waiting)).isEqualTo(new Placements.Refused(Placements.NO_ALLOCATION));
        assertThat(arrive(rival).await(LONG)).isEmpty();
    }

    @Test
    void aReplacedAllocationFreesTheCardOfTheOldOne() throws Exception {
        arrive(pod("a", 0, 1, WHOLE));

        placements.see(pod("a", new PodAllocation("job", "job", 1, 2, 0, 1, "n2", List.of())));

        assertThat(claim(pod("b", 0, 1, WHOLE))).isInstanceOf(Placements.Claimed.class);
    }

    @Test
    void aReplacementTakesTheRankAndCardOfAStoppedPodAtOnce() throws Exception {
        placements.see(new PodBuilder(pod("old", 0, 2, WHOLE))
                .editSpec()
                .withNodeName("n1")
                .endSpec()
                .withNewStatus()
                .withPhase("Failed")
                .endStatus()
                .build());
        placements.see(pod("new", 0, 2, WHOLE));
        placements.forget("old");

        assertThat(arrive(pod("new", 0, 2, WHOLE)).await(Duration.ZERO)).isEmpty();
    }

    private Barrier arrive(Pod pod) throws InterruptedException {
        return ((Placements.Claimed) claim(pod)).barrier();
    }

    private Placements.Outcome claim(Pod pod) throws InterruptedException {
        placements.see(pod);
        return placements.claim(pod.getMetadata().getUid(), "n1", Duration.ZERO);
    }

    private static Pod pod(String name, int rank, int pods, CardGrant... cards) {
        return pod(name, new PodAllocation("job", "job", 1, 1, rank, pods, "n1", List.of(cards)));
    }

    private static Pod pod(String name, PodAllocation allocation) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace("lab")
                .withName(name)
                .withUid(name)
                .withResourceVersion("1")
                .addToAnnotations(PodAllocation.ANNOTATION, allocation.toAnnotation())
                .addToAnnotations(PodAllocation.ADOPTED_ANNOTATION, "2030-01-01T00:00:00Z")
                .endMetadata()
                .withNewSpec()
                .endSpec()
                .build();
    }
}
