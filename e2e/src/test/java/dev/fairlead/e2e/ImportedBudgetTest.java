package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What was spent under Slurm counts in the operator. */
class ImportedBudgetTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aBudgetThatWasSpentBeforeTheImportHoldsAJobBack() {
        // Usage outlives an Account, so each run has a name of its own.
        String account = "grant-" + cluster.namespace();
        cluster.apply(
                "Account",
                account,
                "limits: {grpTresMins: cpu=1000}, users: [{name: grantee, importedTresMinutes: cpu=990}]");
        eventually(() -> assertThat(cluster.get("account/" + account)
                        .at("/status/conditions/0/status")
                        .asText())
                .isEqualTo("True"));

        cluster.submit("late", "user: grantee, account: " + account + ", timeLimit: 30")
                .awaitReason("AssocGrpCPUMinutesLimit");
    }

    @Slow
    @Test
    void theApiServerTakesWhatIsImportedFromTheRecordedSites() {
        Workstation shell = Workstation.ofAdministrator(cluster);
        for (String site : List.of("campus", "centre", "institute", "lab")) {
            String manifests =
                    shell.run("fairlead import " + Checkout.file("cli/src/test/resources/sites/" + site + "/files"));

            assertThat(cluster.kubectl()
                            .given(manifests)
                            .run("apply", "--server-side", "--force-conflicts", "--dry-run=server", "-f", "-"))
                    .contains("qos.fairlead.dev/normal", "account.fairlead.dev/root");
        }
    }
}
