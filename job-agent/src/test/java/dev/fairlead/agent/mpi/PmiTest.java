package dev.fairlead.agent.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.agent.mpi.LoopbackStep.Client;
import dev.fairlead.step.MpiType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks 0 and 1 are on n1, and rank 2 is on n2. */
class PmiTest {
    private final LoopbackStep step;

    PmiTest() throws IOException {
        step = new LoopbackStep(MpiType.DEFAULT, "0 1/2");
    }

    @AfterEach
    void close() throws IOException {
        step.close();
    }

    @Test
    void whatARankPutsIsOnEveryNodeAfterEachBarrier() throws IOException {
        List<Client> ranks = List.of(step.version1(0), step.version1(1), step.version1(2));
        for (String value : List.of("a=b %0A c;", "\u00e9")) {
            assertThat(ranks.get(0).ask("cmd=put kvsname=7.0 key=card value=" + value))
                    .isEqualTo("cmd=put_result rc=0");
            ranks.get(1).write("cmd=barrier_in\n");
            ranks.get(0).write("cmd=barrier_in\n");
            assertThat(ranks.get(2).ask("cmd=get kvsname=7.0 key=card")).doesNotContain(value);
            assertThat(ranks.get(0).socket().getInputStream().available()).isZero();
            ranks.get(2).write("cmd=barrier_in\n");

            for (Client rank : ranks) {
                assertThat(rank.line()).isEqualTo("cmd=barrier_out rc=0");
                assertThat(rank.ask("cmd=get kvsname=7.0 key=card")).isEqualTo("cmd=get_result rc=0 value=" + value);
            }
        }
        for (int rank = 0; rank < 3; rank++) {
            assertThat(ranks.get(rank).ask("cmd=finalize")).isEqualTo("cmd=finalize_ack rc=0");
            step.srun.ended(rank, rank);
        }
        assertThat(step.errors).isEmpty();
        assertThat(step.srun.exitCode()).isEmpty();
    }

    @Test
    void aFenceCarriesMoreThanOneMessageHolds() throws IOException {
        List<Client> ranks = List.of(step.version1(0), step.version1(1), step.version1(2));
        String value = "x".repeat(1000);
        for (int key = 0; key < 1100; key++) {
            assertThat(ranks.get(0).ask("cmd=put key=" + key + " value=" + key + value))
                    .endsWith("rc=0");
        }
        for (Client rank : ranks) {
            rank.write("cmd=barrier_in\n");
        }
        assertThat(ranks.get(2).line()).startsWith("cmd=barrier_out");
        for (int key = 0; key < 1100; key++) {
            assertThat(ranks.get(2).ask("cmd=get key=" + key)).endsWith("value=" + key + value);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cmd=get_maxes                                 | cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024
            cmd=get_appnum                                | cmd=appnum rc=0 appnum=1
            cmd=get_universe_size                         | cmd=universe_size rc=0 size=3
            cmd=get_my_kvsname                            | cmd=my_kvsname rc=0 kvsname=7.0
            cmd=get  kvsname=7.0  key=PMI_process_mapping | cmd=get_result rc=0 value=(vector,(0,1,2),(1,1,1))
            cmd=get kvsname=7.0 key=PMI_hwloc_xmlfile     | cmd=get_result rc=-1 msg=key_not_found
            cmd=lookup_name service=ocean                 | cmd=lookup_result rc=-1 msg=not_supported_by_srun
            """)
    void version1Answers(String request, String answer) throws IOException {
        assertThat(step.version1(2).ask(request)).isEqualTo(answer);
    }

    @Test
    void whatCannotBeDoneIsRefusedAndTheRankGoesOn() throws IOException {
        Client rank = step.version1(0);
        rank.write("mcmd=spawn\nexecname=a\ntotspawns=2\nspawnssofar=1\nendcmd\n");

        assertThat(rank.ask("mcmd=spawn\nexecname=b\ntotspawns=2\nspawnssofar=2\nendcmd"))
                .startsWith("cmd=spawn_result rc=-1");
        assertThat(rank.ask("cmd=put key=k value=" + "x".repeat(1025))).startsWith("cmd=put_result rc=-1");
        assertThat(step.version2(1).askFramed("cmd=name-lookup;name=a;")).startsWith("cmd=name-lookup-response;rc=-1;");
    }

    @Test
    void version2SharesAcrossNodesAndWithinOne() throws IOException {
        List<Client> ranks = List.of(step.version2(0), step.version2(1), step.version2(2));
        ranks.get(1).writeFramed("cmd=info-getnodeattr;key=segment;wait=TRUE;");
        ranks.get(0).askFramed("cmd=info-putnodeattr;key=segment;value=/dev/shm/a;");
        assertThat(ranks.get(1).frame()).endsWith("found=TRUE;value=/dev/shm/a;");

        ranks.get(0).askFramed("cmd=kvs-put;key=card;value=a;;b c;;;");
        for (Client rank : ranks) {
            rank.writeFramed("cmd=kvs-fence;");
        }
        Client far = ranks.get(2);
        assertThat(far.frame()).isEqualTo("cmd=kvs-fence-response;rc=0;");
        assertThat(far.askFramed("cmd=kvs-get;thrid=0x1;jobid=7.0;srcid=-1;key=card;"))
                .isEqualTo("cmd=kvs-get-response;thrid=0x1;rc=0;found=TRUE;value=a;;b c;;;");
        assertThat(far.askFramed("cmd=info-getnodeattr;key=segment;wait=FALSE;"))
                .endsWith("found=FALSE;");
        assertThat(far.askFramed("cmd=info-getjobattr;key=PMI_process_mapping;"))
                .endsWith("value=(vector,(0,1,2),(1,1,1));");
    }

    @Test
    void aTaskMayRunOneProgramAfterAnotherButNotTwoAtOnce() throws IOException, InterruptedException {
        Client first = step.version2(0);
        first.askFramed("cmd=info-putnodeattr;key=segment;value=old;");
        assertThat(step.call(0).ask("cmd=initack pmiid=" + step.variables(0).get("PMI_ID")))
                .isEmpty();
        assertThat(step.nextError()).startsWith("n1: task 0: a second process has called MPI_Init");
        first.askFramed("cmd=finalize;");

        assertThat(step.version2(0).askFramed("cmd=info-getnodeattr;key=segment;"))
                .endsWith("found=FALSE;");
        assertThat(step.cancels.availablePermits()).isEqualTo(0);
    }

    @Test
    void aCallerThatIsNoRankIsTurnedAwayAndEndsNothing() throws IOException {
        for (String line : List.of("cmd=initack pmiid=0", "cmd=abort exitcode=1", "GET / HTTP/1.1")) {
            assertThat(step.call(0).ask(line)).isEmpty();
        }
        step.srun.ended(1, 9);

        assertThat(step.errors).isEmpty();
        assertThat(step.cancels.availablePermits()).isEqualTo(0);
    }

    @Test
    void anAbortEndsTheStepWithItsCode() throws IOException, InterruptedException {
        step.version1(2).write("cmd=abort exitcode=7 message=it broke\n");

        assertThat(step.nextError()).isEqualTo("n2: task 2 has aborted");
        step.srun.ended(0, 143);
        assertThat(step.srun.exitCode()).hasValue(7);
        assertThat(step.cancels.availablePermits()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"139, 139", "3, 3", "0, 1"})
    void aRankThatEndsInsideMpiEndsTheStep(int own, int ofStep) throws IOException {
        step.version1(1);
        step.srun.ended(1, own);
        step.srun.ended(0, 143);

        assertThat(step.errors).containsExactly("n1: task 1 has ended without MPI_Finalize");
        assertThat(step.srun.exitCode()).hasValue(ofStep);
    }

    @Test
    void soDoesOneWhoseShellLivesOn() throws IOException, InterruptedException {
        step.version1(1).socket().close();
        assertThat(step.nextError()).isEqualTo("n1: task 1 has ended without MPI_Finalize");

        assertThat(step.cancels.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aRankThatAbortsOverALostPeerDoesNotGetTheBlame() throws IOException, InterruptedException {
        Client witness = step.version1(0);
        step.version1(2).socket().close();
        assertThat(step.nextError()).startsWith("n2: task 2 has ended");
        witness.write("cmd=abort exitcode=14\n");
        witness.ask("cmd=get_maxes");
        step.srun.ended(2, 139);

        assertThat(step.srun.exitCode()).hasValue(139);
    }

    @Test
    void soDoesOneThatEndedBeforeAnotherCameToWaitForIt() throws IOException {
        step.srun.ended(2, 127);
        assertThat(step.cancels.availablePermits()).isEqualTo(0);
        step.version1(0);

        assertThat(step.errors)
                .containsExactly("n2: task 2 has ended without MPI_Init, in which other ranks wait for it");
        assertThat(step.srun.exitCode()).hasValue(127);
    }

    @Test
    void soDoesOneThatCannotBeUnderstood() throws IOException, InterruptedException {
        step.version2(0).write("999999");

        assertThat(step.nextError()).startsWith("n1: task 0 cannot be understood: a PMI-2 request must begin");
    }

    @Test
    void openMpiDoesNotRunAsSeparatePrograms() throws IOException, InterruptedException {
        assertThat(step.variables(2).get("PMIX_SERVER_URI21"))
                .endsWith(";tcp4://" + step.variables(2).get("PMI_PORT"));
        step.call(2).write("\u00ff".repeat(8));

        assertThat(step.nextError()).startsWith("n2: the program needs PMIx").contains("--mpi=pmix");
        assertThat(step.srun.exitCode()).hasValue(1);
    }

    @Test
    void rankAndSizeAreInTheEnvironmentOnlyOnRequest() throws IOException {
        assertThat(step.variables(2)).containsOnlyKeys("PMI_PORT", "PMI_ID", "PMIX_SERVER_URI21");
        try (LoopbackStep asked = new LoopbackStep(MpiType.PMI2, "0 1/2")) {
            assertThat(asked.variables(2)).containsEntry("PMI_RANK", "2").containsEntry("PMI_SIZE", "3");

            // An srun that this rank runs passes none of them on.
            Map<String, String> inherited = asked.variables(2);
            MpiType.NONE.prepare(inherited);
            assertThat(inherited).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 1 2 3/4 5 6 7 | (vector,(0,2,4))
            0 1/2 3/4       | (vector,(0,2,2),(2,1,1))
            0 2 4/1 3       | (vector,(0,2,1),(0,2,1),(0,1,1))
            0 2 3/1         | (vector,(0,2,1),(0,1,2))
            """)
    void theMappingFollowsTheRanks(String ranks, String mapping) {
        assertThat(LoopbackStep.layout(ranks).processMapping()).isEqualTo(mapping);
    }
}
