package dev.fairlead.operator.loop;

import dev.fairlead.cluster.Reservation;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.ReservationReader;
import dev.fairlead.translation.ReservationReader.Reading;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The reservations as last read. Their nodes depend on the cluster, and their state on the time. */
final class ReservationCache {
    private List<Reading> readings = List.of();
    private List<Reservation> inForce = List.of();
    private @Nullable Snapshot readFor;
    private long readVersion;

    /** The snapshot with its reservations. They are read again each second, and whenever the policy or a node changes. */
    Snapshot enterInto(Snapshot snapshot, PolicyVersion policy) {
        if (readFor == null
                || readVersion != policy.version()
                || readFor.now().getEpochSecond() != snapshot.now().getEpochSecond()
                || !readFor.pools().equals(snapshot.pools())
                || !readFor.nodes().equals(snapshot.nodes())) {
            readFor = snapshot.with(inForce);
            readVersion = policy.version();
            readings = ReservationReader.read(policy.reservations(), readFor);
            inForce = readings.stream()
                    .map(Reading::reservation)
                    .filter(Objects::nonNull)
                    .toList();
        }
        return snapshot.with(inForce);
    }

    List<Reading> readings() {
        return readings;
    }
}
