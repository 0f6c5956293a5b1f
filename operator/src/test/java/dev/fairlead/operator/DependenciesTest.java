package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.JobState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DependenciesTest {
    private final TestCluster cluster = new TestCluster();

    @Test
    void aJobThatHasNoNumberYetHidesAnExpiredOneOfItsName() {
        cluster.submit("prepare", "ttlSecondsAfterFinished: 1", 1);
        cluster.after(40).submit("train", "dependency: 'afterok:prepare', hold: true");
        cluster.server.unwritable.add("fairlead-job-ids");
        cluster.submit("prepare", "array: 1-500, hold: true");

        cluster.restartOperator();
        cluster.request("train", "release");

        assertThat(cluster.summary("train")).isEqualTo("Pending Dependency");
    }

    @Test
    void aJobFollowsAnotherByNumberOrByName() {
        long first = cluster.submit("first", "", 10);
        cluster.submit("by-number", "dependency: 'afterok:" + first + "'");
        cluster.submit("by-name", "dependency: 'afterok:first'");
        cluster.submit("on-failure", "dependency: 'afternotok:first'");
        assertThat(cluster.after(5).summary("by-number")).isEqualTo("Pending Dependency");

        cluster.after(20);

        assertThat(cluster.summary("by-number")).isEqualTo("Running None");
        assertThat(cluster.summary("by-name")).isEqualTo("Running None");
        assertThat(cluster.summary("on-failure")).isEqualTo("Pending DependencyNeverSatisfied");
    }

    @Test
    void aJobThatAsksForItIsCancelledWhenItsDependencyFailsAndThePipelineGoesOn() {
        cluster.submit("first", "", 10);
        cluster.submit("on-failure", "dependency: 'afternotok:first', killOnInvalidDependency: true");
        cluster.submit("clean-up", "dependency: 'afterany:on-failure'");
        assertThat(cluster.after(5).summary("on-failure")).isEqualTo("Pending Dependency");

        cluster.after(25);

        assertThat(cluster.summary("on-failure")).isEqualTo("Cancelled DependencyNeverSatisfied");
        assertThat(cluster.status("on-failure").message).contains("job first succeeded");
        assertThat(cluster.summary("clean-up")).isEqualTo("Running None");
    }

    @Test
    void aJobMayNameOneThatIsYetToBeSubmitted() {
        cluster.submit("second", "dependency: 'after:first'");
        assertThat(cluster.status("second").message).contains("there is no job first yet");

        cluster.submit("first", "");

        assertThat(cluster.after(10).summary("second")).isEqualTo("Running None");
    }

    @Test
    void aDelayEndsThoughNothingElseHappens() {
        cluster.submit("first", "");
        cluster.submit("second", "dependency: 'after:first+1'");

        assertThat(cluster.after(55).status("second").message).contains("the delay ends at");
        assertThat(cluster.after(20).summary("second")).isEqualTo("Running None");
    }

    @Test
    void oneTaskOfAnArrayCanBeAwaitedByItsOwnNumber() {
        long array = cluster.submit("array", "array: 1-3%1", 10);
        cluster.submit("next", "dependency: 'afterok:" + (array + 2) + "'");

        assertThat(cluster.after(20).summary("next")).isEqualTo("Pending Dependency");
        assertThat(cluster.after(16).summary("next")).isEqualTo("Running None");
        assertThat(cluster.status("array").state).isEqualTo(JobState.RUNNING);
    }

    @Test
    void theFirstAndTheLastTaskOfAnArrayThatIsGoneAreStillKnownByTheirNumbers() {
        long array = cluster.submit("array", "array: 1-3", 5);
        cluster.request("array", "cancel 2");
        cluster.after(30).delete("array");
        cluster.after(5).restartOperator();

        cluster.submit("after-first", "dependency: 'afterok:" + (array + 1) + "'");
        cluster.submit("after-second", "dependency: 'afterok:" + (array + 2) + "'");
        cluster.submit("after-last", "dependency: 'afterok:" + (array + 3) + "'");

        assertThat(cluster.after(10).summary("after-first")).isEqualTo("Running None");
        assertThat(cluster.summary("after-second")).isEqualTo("Pending DependencyNeverSatisfied");
        assertThat(cluster.summary("after-last")).isEqualTo("Running None");
    }

    @Test
    void aftercorrReleasesTaskByTask() {
        cluster.submit("first", "array: 1-2%1", 15);
        cluster.submit("second", "array: 1-2, dependency: 'aftercorr:first'");

        assertThat(cluster.after(26).status("second").array.tasks).isEqualTo(Map.of("Running", "1", "Pending", "2"));
    }

    @Test
    void singletonsOfOneNameRunOneAfterAnother() {
        List.of("a", "b", "c").forEach(name -> cluster.submit(name, "jobName: same, dependency: singleton", 15));
        cluster.submit("other", "dependency: singleton");

        cluster.after(26);

        assertThat(Stream.of("a", "b", "c", "other").map(cluster::summary))
                .containsExactly("Completed None", "Running None", "Pending Dependency", "Running None");
    }

    @Test
    void aCycleIsNamedAndEndsWhenOneOfItsJobsIsDeleted() {
        cluster.submit("a", "dependency: 'afterany:b'");
        cluster.submit("b", "dependency: 'afterany:a'");
        cluster.submit("behind", "dependency: 'afterany:a'");
        assertThat(cluster.status("a").message).isEqualTo("Its dependencies lead into a cycle: a -> b -> a.");
        assertThat(cluster.summary("behind")).isEqualTo("Pending DependencyNeverSatisfied");

        cluster.after(1).delete("b");

        assertThat(cluster.after(5).summary("a")).isEqualTo("Running None");
        assertThat(cluster.summary("behind")).isEqualTo("Pending Dependency");
    }

    @Test
    void theOutcomeOfAnExpiredJobOutlivesTheOperator() {
        long first = cluster.submit("first", "ttlSecondsAfterFinished: 1", 1);
        assertThat(cluster.after(30).objects.all(BatchJob.class)).isEmpty();
        cluster.restartOperator();

        cluster.submit("second", "dependency: 'afterok:" + first + ":first'");

        assertThat(cluster.summary("second")).isEqualTo("Pending Starting");
    }
}
