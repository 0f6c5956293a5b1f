package dev.fairlead.agent;

import static dev.fairlead.agent.Caller.sattach;
import static dev.fairlead.agent.Caller.srun;
import static dev.fairlead.agent.LoopbackJob.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.step.ExecClient;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.step.StepEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Steps in one job of two nodes, with real agents and real processes. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StepsTest {
    /** Uses this many hundredths of a second, by the kernel's count. */
    static final String BURN =
            "burn() { while read -r -a stat </proc/$BASHPID/stat; ((stat[13] + stat[14] < $1)); do :; done; }; ";

    private static final long MIB = 1 << 20;

    private static LoopbackJob job;

    @BeforeAll
    static void startJob(@TempDir Path folder) throws IOException {
        job = new LoopbackJob(folder, 2, "#!/bin/sh\ntouch started; exec sleep 600\n");
        eventually(() -> assertThat(job.home().resolve("started")).exists());
    }

    @AfterAll
    static void endJob() {
        job.close();
    }

    static Duration cpu(StepEvent.Ended ended) {
        return requireNonNull(ended.userCpu()).plus(requireNonNull(ended.systemCpu()));
    }

    @Nested
    class TheStepLog {
        @Test
        void stepsThatEndTogetherHaveEachTheirOwnCpuTime() throws IOException {
            String meet = "touch met$0; until [ -e met$1 ]; do sleep 0.05; done";
            Caller busy = srun(job, "-N1 -n2 -J busy", "bash", "-c", BURN + "(burn 20); " + meet, "a", "b");
            Caller lazy = srun(job, "-N1 -n1 -J lazy", "bash", "-c", "read -r; " + meet, "b", "a");
            eventually(() -> assertThat(job.home().resolve("meta")).exists());
            lazy.endInput().exitCode();
            busy.exitCode();

            assertThat(job.began(0, "busy").pids()).hasSize(2);
            assertThat(cpu(job.ended(0, "busy")).toMillis()).isBetween(400L, 600L);
            assertThat(cpu(job.ended(0, "lazy")).toMillis()).isLessThan(100);
        }

        @Test
        void aPeakAtATasksLastMomentCountsAndTheAgentsOwnMemoryDoesNot() throws IOException {
            srun(job, "-N1 -n1 -J large", "dd", "if=/dev/zero", "of=/dev/null", "bs=200M", "count=1", "status=none")
                    .exitCode();
            srun(job, "-N1 -n1 -J less", "dd", "if=/dev/zero", "of=/dev/null", "bs=130M", "count=1", "status=none")
                    .exitCode();
            Caller small = srun(job, "-N1 -n1 -J small", "sh", "-c", "echo ready; read line");
            eventually(() -> assertThat(small.screen()).isNotEmpty());
            small.client().signal(PosixSignal.TERM);
            small.exitCode();

            assertThat(job.ended(0, "large").maxRssBytes()).isBetween(200 * MIB, 210 * MIB);
            assertThat(job.ended(0, "less").maxRssBytes()).isBetween(130 * MIB, 140 * MIB);
            assertThat(job.ended(0, "small").maxRssBytes()).isBetween(1L, 10 * MIB);
        }

        @Test
        void aKilledStepKeepsWhatAChildUsedThatNobodyWaitedFor() throws IOException {
            String child = "(trap '' TERM; burn 20; echo burnt; exec sleep 600) & wait";
            Caller step = srun(job, "-N1 -n1 -r1 -J killed", "bash", "-c", BURN + child);
            eventually(() -> assertThat(step.screen()).isEqualTo("burnt\n"));
            step.client().signal(PosixSignal.TERM);

            assertThat(step.exitCode()).isEqualTo(143);
            assertThat(job.ended(1, "killed").signal()).isEqualTo(15);
            assertThat(cpu(job.ended(1, "killed")).toMillis()).isBetween(200L, 300L);
        }

        @Test
        void anOrphanIsLeftForProcessOneToCollectAndStillCounts() throws IOException {
            String orphan = "( (burn 20; echo $BASHPID; exec sleep 600) & ); trap '' USR1; echo; read -r; burn 20";
            Caller step = srun(job, "-N1 -n1 -r1 -J orphaned", "bash", "-c", BURN + orphan);
            eventually(() -> assertThat(step.screen()).hasLineCount(2));
            long pid = Long.parseLong(step.screen().strip());
            ProcessHandle process = ProcessHandle.of(pid).orElseThrow();

            // The agent waits only for its tasks, so any other child of its would stay a zombie.
            assertThat(process.parent()).isNotEqualTo(Optional.of(job.agent(1).toHandle()));

            eventually(() -> assertThat(process.info().command().orElse("")).endsWith("sleep"));
            step.client().signal(PosixSignal.parse("USR1"));
            eventually(() -> assertThat(Signals.runs(process)).isFalse());
            // Some machines collect orphans only now and then, and some never.
            var _ = process.onExit()
                    .completeOnTimeout(process, 1, TimeUnit.SECONDS)
                    .join();

            assertThat(step.endInput().exitCode()).isZero();
            assertThat(cpu(job.ended(1, "orphaned")).toMillis()).isBetween(400L, 550L);
        }

        @Test
        void eachNodeTellsHowItsOwnTasksEnded() throws IOException {
            srun(job, "-n4 -J codes", "sh", "-c", "exit $((SLURM_PROCID + 140))")
                    .exitCode();
            assertThat(srun(job, "-N1 -n1", "./no such program").exitCode()).isEqualTo(2);

            assertThat(job.ended(0, "codes").exitCode()).isEqualTo(141);
            assertThat(job.ended(1, "codes").exitCode()).isEqualTo(143);
            assertThat(job.ended(1, "codes").signal()).isZero();
            assertThat(job.ended(0, "no such program").exitCode()).isEqualTo(2);
            assertThat(job.ended(0, "no such program").maxRssBytes()).isNull();
        }

        @Test
        void aStepTellsTheCpusThatItWasGiven() throws IOException {
            srun(job, "-N1 -n1 -c2 -J given", "true").exitCode();
            StepEvent.Began began = job.began(0, "given");

            assertThat(job.events(0))
                    .filteredOn(event ->
                            event instanceof StepEvent.Allocated && event.step().equals(began.step()))
                    .extracting(event -> ((StepEvent.Allocated) event).cpus())
                    .containsExactly(2);
        }

        @Test
        void thePartsOfAHeterogeneousStepHaveARowEach() throws IOException {
            srun(job, "-N1 -n1 -J left true : --overlap -N1 -n1 -J right false").exitCode();

            assertThat(job.began(0, "left").step()).endsWith("+0");
            assertThat(job.ended(1, "right").step()).endsWith("+1");
        }
    }

    @Nested
    class Tasks {
        @Test
        void oneHasOnlyItsThreeDescriptorsAndNeedsNoFirstLine() throws IOException {
            Path script = Files.writeString(job.home().resolve("plain"), "exec ls /proc/self/fd\n");
            assertThat(script.toFile().setExecutable(true)).isTrue();

            // The fourth is the directory that ls reads.
            assertThat(srun(job, "-N1 -n1 -r1", "./plain").lines()).containsExactly("0", "1", "2", "3");
        }

        @Test
        void aSignalReachesEachProcessOfItsStepOnceEvenInAnotherSession() throws IOException {
            String listen = "trap 'echo got $0$SLURM_PROCID; exit' USR1; echo ready; sleep 600 & wait";
            Caller other = srun(job, "-N2 -n2", "cat");
            Caller step = srun(job, "-n4", "sh", "-c", "setsid sh -c \"$1\" child & " + listen, "task", listen);
            eventually(() -> assertThat(step.screen()).hasLineCount(8));
            step.client().signal(PosixSignal.parse("USR1"));

            assertThat(step.lines())
                    .filteredOn(line -> line.startsWith("got"))
                    .hasSize(8)
                    .doesNotHaveDuplicates();
            assertThat(other.type("alive\n").endInput().lines()).containsExactly("alive", "alive");
        }
    }

    @Nested
    class Input {
        @Test
        void goesToAllTasksOrOneOrNone() throws IOException {
            assertThat(srun(job, "-N2 -n2 -l cat").type("x\n").endInput().lines())
                    .containsExactlyInAnyOrder("0: x", "1: x");
            assertThat(srun(job, "-n4 -l -i 3 cat").type("x\n").endInput().lines())
                    .containsExactly("3: x");
            assertThat(srun(job, "-n4 -i none cat").type("x\n").lines()).isEmpty();
        }

        @Test
        void aFileIsReadOnceForAllTasksAndAPatternByEach() throws IOException, InterruptedException {
            new ProcessBuilder("mkfifo", job.home().resolve("fifo").toString())
                    .start()
                    .waitFor();
            Caller step = srun(job, "-n4 -i fifo cat");
            Files.writeString(job.home().resolve("fifo"), "once\n");
            Files.writeString(job.home().resolve("in0"), "first\n");
            Files.writeString(job.home().resolve("in1"), "second\n");

            assertThat(step.lines()).containsExactly("once", "once", "once", "once");
            assertThat(srun(job, "-N2 -n2 -l -i in%t cat").lines()).containsExactlyInAnyOrder("0: first", "1: second");
            assertThatThrownBy(srun(job, "-n4 -i 9 cat")::exitCode)
                    .hasMessageContaining(
                            "cannot read the input file " + job.home().resolve("9"));
        }

        @Test
        void ranksThatReadNothingDoNotHoldUpTheOneThatDoes() throws IOException {
            String task =
                    "if [ $SLURM_PROCID = 0 ]; then wc -c; touch counted; fi; until [ -e counted ]; do sleep 0.05; done";

            assertThat(srun(job, "-N1 -n2", "sh", "-c", task)
                            .type("x".repeat(1_000_000))
                            .endInput()
                            .lines())
                    .containsExactly("1000000");
        }
    }

    @Nested
    class ATerminal {
        @Test
        void isTheFirstTasksAloneWithItsSizeAndItsKeys() throws IOException {
            String task = "trap 'stty size' WINCH; stty size </dev/tty || exit 0; while :; do sleep 0.05; done";
            Caller step = srun(job, "-N1 -n2 -r1 --pty", "sh", "-c", task);
            eventually(() -> assertThat(step.screen()).isEqualTo("30 100\r\n"));
            step.client().resize(50, 132);
            eventually(() -> assertThat(step.screen()).endsWith("50 132\r\n"));

            assertThat(step.type("\003").exitCode()).isEqualTo(130);
        }

        @Test
        void isPassedOnByAnSrunInsideTheJobWhichPutsItsOwnBackAsItWas() throws IOException {
            String inner = job.pod(0).programs().resolve("bin/srun")
                    + " --overlap -N1 -n1 -r1 --pty sh -c 'echo $SLURMD_NODENAME $(stty size); exec cat'";
            String outer = "was=$(stty -g); " + inner + "; echo code $?; [ $was = $(stty -g) ]";
            Caller step = srun(job, "-N1 -n1 --pty", "sh", "-c", "unset SLURM_NNODES; " + outer);
            eventually(() -> assertThat(step.screen()).isEqualTo("n1 30 100\r\n"));

            assertThat(step.type("\004").exitCode()).isZero();
            assertThat(step.screen()).endsWith("code 0\r\n");
        }

        @Test
        void doesNotStopAnSrunInTheBackground() throws IOException {
            String inner = job.pod(0).programs().resolve("bin/srun") + " --overlap -N1 -n1 cat";
            Caller step = srun(job, "-N1 -n1 --pty", "bash", "-c", "set -m; " + inner + " & wait $!");

            assertThat(step.exitCode()).as(step.screen()).isZero();
        }

        @Test
        void cannotGoWithFiles() throws IOException {
            assertThatThrownBy(srun(job, "--pty -o out true")::exitCode)
                    .hasMessageContaining("--output cannot go with --pty");
        }
    }

    @Nested
    class Sattach {
        @Test
        void showsRecentAndNewOutputTakesInputAndEndsAsTheStepDoes() throws IOException {
            String task = "echo early; read line; echo $line; exit $SLURM_PROCID";
            Caller step = srun(job, "-N2 -n2 -J followed", "sh", "-c", task);
            eventually(() -> assertThat(step.screen()).hasLineCount(2));
            String id = "42." + job.began(0, "followed").step();

            assertThat(sattach(job, "--layout " + id).lines())
                    .containsExactly(
                            "Job step layout:",
                            "\t2 tasks, 2 nodes (n[0-1])",
                            "",
                            "\tNode 0 (n0), 1 task(s): 0",
                            "\tNode 1 (n1), 1 task(s): 1");
            assertThatThrownBy(sattach(job, "--pty " + id)::exitCode).hasMessageContaining("started without it");
            assertThatThrownBy(sattach(job, "--output-filter 2 " + id)::exitCode)
                    .hasMessageContaining("has no task 2");
            Caller one = sattach(job, "--input-filter=1 --output-filter=1 " + id)
                    .type("to one\n")
                    .endInput();
            eventually(() -> assertThat(one.screen()).isEqualTo("early\nto one\n"));
            Caller all = sattach(job, "-l --input-filter=0 " + id);
            eventually(() -> assertThat(all.screen()).contains("0: early"));
            all.type("to zero\n");

            assertThat(all.lines()).contains("0: to zero");
            assertThat(one.exitCode()).isEqualTo(1);
            assertThat(step.lines()).containsExactlyInAnyOrder("early", "early", "to one", "to zero");
        }

        @Test
        void joinsATerminal() throws IOException {
            Caller step = srun(job, "-N1 -n1 --pty -J shared", "sh", "-c", "echo ready; read code; exit $code");
            eventually(() -> assertThat(step.screen()).contains("ready"));

            assertThat(sattach(job, "--pty 42." + job.began(0, "shared").step())
                            .type("7\r")
                            .exitCode())
                    .isEqualTo(7);
        }

        @Test
        void saysWhatItCannotFollow() throws IOException {
            assertThatThrownBy(sattach(job, "42.999")::exitCode).hasMessageContaining("42.999 is not running");
            assertThatThrownBy(sattach(job, "43.0")::exitCode).hasMessageContaining("not of this job");
            assertThatThrownBy(sattach(job, "42.batch")::exitCode).hasMessageContaining("42.batch");
        }
    }

    @Nested
    class FromOutside {
        @Test
        void aStepFromSallocsShellHasAsManyTasksAsItsVariablesSay() throws IOException {
            List<String> words = ExecClient.srunAsCaller("", List.of("--overlap", "sh", "-c", "echo $LATER"));
            Process exec = job.command(0, words.subList(1, words.size())).start();
            ExecClient client = new ExecClient(exec.getOutputStream());
            ByteArrayOutputStream screen = new ByteArrayOutputStream();

            client.sendVariables(Map.of("SLURM_JOB_NODELIST", "n[0-1]", "SLURM_NTASKS", "4", "LATER", "set"));
            client.relay(InputStream.nullInputStream(), exec.getInputStream(), screen);

            assertThat(screen.toString(UTF_8)).isEqualTo("set\n".repeat(4));
        }

        @Test
        void aStepHasTheScriptsVariablesAndOneTaskANodeAndEndsWhenItsCallerGoes() throws IOException {
            List<String> words = ExecClient.srun(
                    "vt100",
                    List.of(
                            "--jobid=42",
                            "--overlap",
                            "-Joutside",
                            "sh",
                            "-c",
                            "echo $EXPORTED $TERM $(pwd); sleep 600"));
            Process exec = job.command(0, words.subList(1, words.size())).start();
            ByteArrayOutputStream screen = new ByteArrayOutputStream();
            Threads.start(
                    "relay",
                    () -> new ExecClient(exec.getOutputStream())
                            .relay(InputStream.nullInputStream(), exec.getInputStream(), screen));
            eventually(() ->
                    assertThat(screen.toString(UTF_8)).isEqualTo(("by sbatch vt100 " + job.home() + "\n").repeat(2)));

            exec.getOutputStream().close();

            eventually(() -> assertThat(job.ended(1, "outside").signal()).isEqualTo(9));
            assertThat(job.began(1, "outside").tasks()).isOne();
            assertThat(exec.onExit().join().exitValue()).isEqualTo(129);
        }
    }
}
