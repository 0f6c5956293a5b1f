package dev.fairlead.limit;

import static dev.fairlead.request.TresText.amounts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.policy.Accounts;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Terms;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ann and Ben are in the account lab, which is below science. */
class LimiterTest {
    private static final Payer ANN = Payer.of("lab", "ann", "normal");
    private static final Payer BEN = Payer.of("lab", "ben", "normal");
    private static final TimeLimit HOUR = TimeLimit.ofMinutes(60);

    private Limits partitionQos = Limits.NONE;
    private Limits qos = Limits.NONE;
    private Limits ann = Limits.NONE;
    private Limits lab = Limits.NONE;
    private Limits science = Limits.NONE;
    private Usage usage = Usage.NONE;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            grpTres        | cpu=1      | AssocGrpCpuLimit           | QOSGrpCpuLimit
            grpTres        | mem=1      | AssocGrpMemLimit           | QOSGrpMemLimit
            grpTres        | node=1     | AssocGrpNodeLimit          | QOSGrpNodeLimit
            grpTres        | billing=1  | AssocGrpBilling            | QOSGrpBilling
            grpTres        | gres/gpu=0 | AssocGrpGRES               | QOSGrpGRES
            grpTresMins    | cpu=1      | AssocGrpCPUMinutesLimit    | QOSGrpCPUMinutesLimit
            grpTresMins    | mem=1      | AssocGrpMemMinutes         | QOSGrpMemoryMinutes
            grpTresMins    | node=1     | AssocGrpNodeMinutes        | QOSGrpNodeMinutes
            grpTresMins    | gres/gpu=1 | AssocGrpGRESMinutes        | QOSGrpGRESMinutes
            grpTresRunMins | cpu=1      | AssocGrpCPURunMinutesLimit | QOSGrpCPURunMinutesLimit
            grpTresRunMins | gres/gpu=1 | AssocGrpGRESRunMinutes     | QOSGrpGRESRunMinutes
            maxTresPerJob  | cpu=1      | AssocMaxCpuPerJobLimit     | QOSMaxCpuPerJobLimit
            maxTresPerJob  | mem=1      | AssocMaxMemPerJob          | QOSMaxMemoryPerJob
            maxTresPerJob  | node=1     | AssocMaxNodePerJobLimit    | QOSMaxNodePerJobLimit
            maxTresPerNode | cpu=1      | AssocMaxCpuPerNode         | QOSMaxCpuPerNode
            maxTresPerNode | gres/gpu=1 | AssocMaxGRESPerNode        | QOSMaxGRESPerNode
            maxTresPerUser | cpu=1      | AssocGrpCpuLimit           | QOSMaxCpuPerUserLimit
            maxTresPerUser | gres/gpu=1 | AssocGrpGRES               | QOSMaxGRESPerUser
            """)
    void eachLimitHasSlurmsWord(String limit, String tres, String onAccount, String onQos) throws Exception {
        Limits.Builder builder = Limits.builder();
        Limits.Builder.class.getMethod(limit, Tres.class).invoke(builder, amounts(tres));
        String job = "cpu=2,mem=2,node=2,gres/gpu=2";

        science = builder.build();
        assertThat(check(limiter(), ANN, job)).map(Refusal::reason).contains(onAccount);
        qos = science;
        assertThat(check(limiter(), ANN, job)).map(Refusal::reason).contains(onQos);
    }

    @Test
    void aGroupLimitBindsAtEveryLevelHoweverGenerousALowerOneIs() {
        science = Limits.builder().grpTres(amounts("gres/gpu=4")).build();
        ann = Limits.builder().grpTres(amounts("gres/gpu=8")).build();
        Limiter limiter = limiter();
        limiter.count(BEN, "main", amounts("gres/gpu=3"), HOUR);

        assertThat(check(limiter, ANN, "gres/gpu=1")).isEmpty();
        assertThat(check(limiter, ANN, "gres/gpu=2"))
                .map(Refusal::sentence)
                .contains(
                        "Account science allows gres/gpu=4 for its running jobs together (GrpTRES); the job needs 2, more than is left.");
    }

    @Test
    void ofAMaxLimitTheFirstInOrderOfPrecedenceDecidesForEachResource() {
        science = perJob("cpu=1,gres/gpu=1");
        assertThat(mostCpus()).isEqualTo(1);
        lab = perJob("cpu=2");
        assertThat(mostCpus()).isEqualTo(2);
        ann = perJob("cpu=3");
        assertThat(mostCpus()).isEqualTo(3);
        qos = perJob("cpu=4");
        assertThat(mostCpus()).isEqualTo(4);
        partitionQos = perJob("cpu=5");
        assertThat(mostCpus()).isEqualTo(5);
        assertThat(check(limiter(), ANN, "gres/gpu=2")).map(Refusal::reason).contains("AssocMaxGRESPerJob");
    }

    @Test
    void aQosLiftsAnAccountsGroupLimit() {
        lab = Limits.builder().grpTres(amounts("cpu=1")).build();
        qos = Limits.builder().grpTres(amounts("cpu=6")).build();

        assertThat(mostCpus()).isEqualTo(6);
    }

    @Test
    void aBudgetCountsThePastTheRunningAndTheWholeOfTheNewJob() {
        science = Limits.builder().grpTresMins(amounts("gres/gpu=600")).build();
        usage = new Usage(Instant.EPOCH, Map.of(BEN.association(), Tres.of(Tres.GPU, 300 * 60)), Map.of());
        Limiter limiter = limiter();
        limiter.count(BEN, "main", amounts("gres/gpu=4"), TimeLimit.ofMinutes(30));

        assertThat(check(limiter, ANN, "gres/gpu=3")).isEmpty();
        assertThat(check(limiter, ANN, "gres/gpu=4")).map(Refusal::reason).contains("AssocGrpGRESMinutes");
        assertThat(limiter.check(ANN, "main", footprint(amounts("gres/gpu=1")), TimeLimit.UNLIMITED)
                        .orElseThrow()
                        .sentence())
                .endsWith("the job needs a time limit.");
    }

    @Test
    void sharesOfCardsAddUpExactlyToAGpuLimit() {
        lab = Limits.builder().grpTres(amounts("gres/gpu=1")).build();
        Limiter limiter = limiter();
        Tres ninth = Tres.builder().cards(CardMode.SHARD, List.of("h100"), 1, 9).build();
        int started = 0;
        for (; limiter.check(ANN, "main", footprint(ninth), HOUR).isEmpty(); started++) {
            limiter.count(ANN, "main", ninth, HOUR);
        }

        assertThat(started).isEqualTo(9);
    }

    @Test
    void aJobTooManyIsToldThatItWaitsUnlessItIsBeingSubmitted() {
        science = Limits.builder().maxSubmitJobs(2).build();
        Limiter limiter = limiter();
        assertThat(limiter.submit(ANN, "main")).isEmpty();
        assertThat(limiter.queue(ANN, "main")).isEmpty();

        assertThat(limiter.queue(ANN, "main").orElseThrow().sentence())
                .endsWith("(MaxSubmitJobs); this one joins the queue when earlier ones end.");
        assertThat(limiter.submit(ANN, "main").orElseThrow().sentence()).endsWith("(MaxSubmitJobs).");
    }

    @Test
    void jobCountsOfAnAccountBindEachUserApartAndItsGroupCountAllTogether() {
        science = Limits.builder().maxJobs(1).maxSubmitJobs(2).grpJobs(2).build();
        Limiter limiter = limiter();
        limiter.count(ANN, "main", Tres.NONE, HOUR);

        assertThat(limiter.queue(ANN, "main")).isEmpty();
        assertThat(limiter.queue(ANN, "main")).map(Refusal::reason).contains("AssocMaxSubmitJobLimit");
        assertThat(limiter.queue(BEN, "main")).isEmpty();
        assertThat(check(limiter, ANN, "cpu=1")).map(Refusal::reason).contains("AssocMaxJobsLimit");
        assertThat(check(limiter, BEN, "cpu=1")).isEmpty();
        limiter.count(BEN, "main", Tres.NONE, HOUR);
        assertThat(check(limiter, BEN, "cpu=1")).map(Refusal::reason).contains("AssocGrpJobsLimit");
    }

    private int mostCpus() {
        int cpus = 0;
        while (cpus < 100 && check(limiter(), ANN, "cpu=" + (cpus + 1)).isEmpty()) {
            cpus++;
        }
        return cpus;
    }

    private Limiter limiter() {
        var accounts = new Accounts()
                .account("science", "root", Terms.builder().limits(science).build())
                .account("lab", "science", Terms.builder().limits(lab).build())
                .user("ann", "lab", Terms.builder().limits(ann).build())
                .user("ben", "lab", Terms.DEFAULT);
        return new Limiter(
                Policy.builder()
                        .accounts(accounts.tree())
                        .partition(Partition.named("main").qos("of-main").build())
                        .qos(Qos.named("of-main").limits(partitionQos).build())
                        .qos(Qos.named("normal").limits(qos).build())
                        .build(),
                usage);
    }

    private static Limits perJob(String tres) {
        return Limits.builder().maxTresPerJob(amounts(tres)).build();
    }

    private static Optional<Refusal> check(Limiter limiter, Payer payer, String tres) {
        return limiter.check(payer, "main", footprint(amounts(tres)), HOUR);
    }

    private static Footprint footprint(Tres tres) {
        return new Footprint(tres, tres);
    }
}
