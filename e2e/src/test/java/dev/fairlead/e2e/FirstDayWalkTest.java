package dev.fairlead.e2e;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Walk;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FirstDayWalkTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aResearcherSeesWhatThePageShows() {
        new Walk("docs/researchers/first-day.md", Workstation.ofResearcher(cluster)).follow();
    }
}
