package dev.fairlead.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Qos;
import dev.fairlead.request.Tres;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The numbers that Slurm's database gives to associations, QOS and resources. Fairlead knows these by name, so a number
 * is Slurm's own where that is fixed, and otherwise a checksum of the name, which is the same in every answer.
 */
public final class SlurmIds {
    /** These have the numbers from 1. */
    public static final List<String> FIXED_TRES =
            List.of(Tres.CPU, Tres.MEMORY, "energy", Tres.NODE, Tres.BILLING, "fs/disk", "vmem", "pages");

    private static final int FIRST_FREE = 1001;

    private SlurmIds() {}

    /** The user is empty for the account itself. */
    public static long association(String account, String user, @Nullable String partition) {
        return account.equals(Account.ROOT) && user.isEmpty()
                ? 1
                : checksum(account + "/" + user + "/" + Objects.toString(partition, ""));
    }

    /** The one that the job is charged to. The row must have its detail. */
    public static long association(JobRow job) {
        JobDetail detail = job.detail();
        JobDetail.Membership entry = detail == null ? null : detail.membership();
        boolean ofNamespace = entry == null ? job.user() == null : entry.ofNamespace();
        return association(
                job.account(),
                ofNamespace ? "ns:" + job.namespace() : job.owner(),
                entry == null ? null : entry.partition());
    }

    public static long qos(String name) {
        return name.equals(Qos.NORMAL.name()) ? 1 : checksum(name);
    }

    public static long tres(String name) {
        return FIXED_TRES.contains(name)
                ? FIXED_TRES.indexOf(name) + 1
                : name.equals(Tres.GPU) ? FIRST_FREE : checksum(name);
    }

    /** Slurm's list of resources. It counts whole ones, so the part of a card that shards amount to is left out. */
    public static List<SlurmObject> tresList(Map<String, Double> amounts, SlurmJson json) {
        return amounts.entrySet().stream()
                .filter(each -> each.getValue() == 0 || each.getValue() >= 1)
                .sorted(Map.Entry.comparingByKey(tresOrder()))
                .map(each -> tres(each.getKey(), json.object("tres")).set("count", Math.ceil(each.getValue())))
                .toList();
    }

    /** Names the resource in the object. */
    public static SlurmObject tres(String name, SlurmObject object) {
        String[] parts = name.split("/", 2);
        return object.set("type", parts[0])
                .set("name", parts.length == 1 ? null : parts[1])
                .set("id", tres(name));
    }

    public static Comparator<String> tresOrder() {
        return Comparator.<String>comparingLong(name -> Math.min(tres(name), FIRST_FREE))
                .thenComparing(Comparator.naturalOrder());
    }

    private static long checksum(String name) {
        CRC32 sum = new CRC32();
        sum.update(name.getBytes(UTF_8));
        return FIRST_FREE + 1 + sum.getValue() % (Integer.MAX_VALUE - FIRST_FREE - 1);
    }
}
