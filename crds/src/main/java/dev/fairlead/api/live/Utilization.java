package dev.fairlead.api.live;

import java.util.List;
import java.util.Map;

/**
 * What became of the cluster's resources between two times.
 *
 * @param resources by Slurm's names, such as {@code cpu}
 * @param rows what the jobs used, in no order
 * @param warnings as in a {@link JobList}
 */
public record Utilization(
        long since, long until, Map<String, Resource> resources, List<Row> rows, List<String> warnings) {
    /**
     * All but the count are in resource-seconds.
     *
     * @param count how much of it there was at the end
     * @param reported all that the nodes had
     * @param down on nodes that were down, or drained and empty
     * @param plannedDown on empty nodes in a reservation for maintenance
     * @param planned free while eligible jobs waited for as much; for CPUs only
     * @param overcommitted what those jobs waited for beyond that
     */
    public record Resource(
            double count,
            double reported,
            double allocated,
            double down,
            double plannedDown,
            double planned,
            double overcommitted) {
        public static final Resource NONE = new Resource(0, 0, 0, 0, 0, 0, 0);

        public double idle() {
            return Math.max(0, reported - allocated - down - plannedDown - planned);
        }
    }

    /**
     * The attempts of one account, {@linkplain JobRow#owner owner}, QOS and number of CPUs.
     *
     * @param seconds resource-seconds
     */
    public record Row(String account, String owner, String qos, int cpus, long runs, Map<String, Double> seconds) {}
}
