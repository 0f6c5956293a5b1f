package dev.fairlead.operator.backup;

import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.store.JobNumbers;
import dev.fairlead.operator.usage.Checkpoint;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The operator's three documents, as a backup has them.
 *
 * @param now when they were taken, in seconds of the Unix epoch
 */
record BackupState(long now, JobNumbers.Reserved numbers, Checkpoint usage, EndedJobs.Entries endedJobs) {
    BackupState {
        Stream.of(numbers, usage, endedJobs).forEach(Objects::requireNonNull);
    }
}
