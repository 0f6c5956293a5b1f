package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.api.Qos;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What was spent under Slurm counts against a budget, and only once. */
class ImportedBudgetTest {
    private final TestCluster cluster = new TestCluster();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "importedTresMinutes: cpu=60, limits: {grpTresMins: cpu=100} | priority: 1 | AssocGrpCPUMinutesLimit",
                "importedWallSeconds: 3600, limits: {grpWall: 100m} | priority: 1 | AssocGrpWallLimit",
                "priority: 1 | importedTresMinutes: cpu=60, limits: {grpTresMins: cpu=100} | QOSGrpCPUMinutesLimit",
                "priority: 1 | importedWallSeconds: 3600, limits: {grpWall: 100m} | QOSGrpWallLimit"
            })
    void fortyMinutesAreLeftAlsoAfterARestart(String account, String qos, String reason) {
        cluster.create(Qos.class, "award", "spec: {" + qos + "}");
        cluster.create(Account.class, "grant", "spec: {defaultQos: award, users: [{name: ada}], " + account + "}");
        cluster.after(120).restartOperator();

        cluster.submit("long", "user: ada, timeLimit: 50");
        cluster.submit("short", "user: ada, timeLimit: 30");

        assertThat(cluster.after(5).summary("long")).isEqualTo("Pending " + reason);
        assertThat(cluster.summary("short")).isEqualTo("Running None");
    }
}
