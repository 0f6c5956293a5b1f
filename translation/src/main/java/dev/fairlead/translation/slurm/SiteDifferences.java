package dev.fairlead.translation.slurm;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.fairlead.api.LimitsSpec;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.Partition;
import dev.fairlead.api.SchedulingPolicySpec;
import dev.fairlead.array.TaskSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names what Slurm does otherwise because of how a site has set, or has not set, a switch that Fairlead lacks. A report
 * of the lines that were left out would miss the defaults.
 */
final class SiteDifferences {
    private static final int USUAL_ARRAY_SIZE = 1001;

    private final Line settings;
    private final Omissions omissions;

    SiteDifferences(Line settings, Omissions omissions) {
        this.settings = settings;
        this.omissions = omissions;
    }

    void ofEnforcement(SiteAccounts site) {
        String key = "AccountingStorageEnforce";
        Set<String> words = words(key, "none");
        boolean safe = words.contains("safe") || words.contains("all");
        boolean limits = safe || words.contains("limits") || words.contains("2");
        boolean qos = words.contains("qos") || words.contains("all");
        boolean associations =
                limits || qos || Stream.of("associations", "wckeys", "1").anyMatch(words::contains);
        boolean hasAccounts = !site.accounts().isEmpty();
        noteIf(
                hasAccounts && !associations,
                key,
                "lacks associations, so Slurm takes any user and account; here a job needs an Account that lists its"
                        + " user, or one with default: true");
        noteIf(
                !limits && limitsOf(site).findAny().isPresent(),
                key,
                "lacks limits, so Slurm ignores those of accounts, users and QOS; here they bind");
        noteIf(
                !qos && site.qos().size() > 1,
                key,
                "lacks qos, so Slurm lets a job name any QOS; here it must be one that its association lists");
        noteIf(
                limits && !safe && hasBudgets(site),
                key,
                "lacks safe, so Slurm starts a job while any of a budget is left; here its whole time limit must fit");
        noteIf(words.contains("wckeys") || words.contains("all"), key, "has wckeys, but no job needs a WCKey here");
        noteIf(
                words.contains("nojobs") || words.contains("nosteps"),
                key,
                "has nojobs or nosteps, but history keeps every job and step here");

        Set<String> partLimits = words("EnforcePartLimits", "no");
        noteIf(
                Stream.of("no", "0", "false").anyMatch(partLimits::contains),
                "EnforcePartLimits",
                "is NO, so Slurm queues a job that breaks its partition's limits; here sbatch refuses it");
        noteIf(
                partLimits.contains("all"),
                "EnforcePartLimits",
                "is ALL, but here a job that names several partitions is taken if one of them allows it");
    }

    void ofLimits(SiteAccounts site, Collection<NodeProfileSpec> nodes) {
        if (limitsOf(site).findAny().isEmpty()) {
            return;
        }
        omissions.note(
                "Limits",
                "Slurm queues for ever a job that alone breaks a limit, unless DenyOnLimit catches it; here"
                        + " sbatch always refuses it");
        if (nodes.stream().anyMatch(NodeLines::sharesCards) && mention(site, "gres/gpu")) {
            omissions.note("Limits", "shards and MPS count in gres/gpu as their fraction of a card, unlike in Slurm");
        }
        if (mention(site, "gres/gpu:")) {
            omissions.note("Limits", "one on a type of GPU also binds jobs that name no type, unlike in Slurm");
        }
        if (mention(site, "node=")) {
            omissions.note("Limits", "two jobs on one node count as two nodes, and in Slurm as one");
        }
        LimitsSpec root = Optional.ofNullable(site.accounts().get(SiteAccounts.ROOT))
                .map(spec -> spec.limits)
                .orElseGet(LimitsSpec::new);
        if (isBudget(root)) {
            omissions.note("Account root", "its budget binds here, while Slurm does not enforce one on the root");
        }
    }

    void ofAllocation(Collection<Line> nodeLines) {
        boolean linear = SettingLines.isLinear(settings);
        String key = "SelectTypeParameters";
        Set<String> words = words(key, linear ? "" : "CR_Core_Memory");
        noteIf(
                words.stream().noneMatch(word -> word.endsWith("_memory")),
                key,
                "lacks Memory, so Slurm does not count it; here every job holds memory, and is limited to it");
        boolean threads = nodeLines.stream()
                .anyMatch(line -> line.number("ThreadsPerCore").orElse(1) > 1);
        noteIf(
                threads && words.stream().anyMatch(word -> word.matches("cr_core(_memory)?")),
                key,
                "makes Slurm give and bill whole cores; here a job gets the threads that it asks for, and no more");
        noteIf(
                words.stream().anyMatch(word -> word.startsWith("cr_socket")),
                key,
                "makes Slurm give and bill whole sockets; here a job gets the CPUs that it asks for, and no more");
        words.stream()
                .filter(word -> !word.matches("cr_((cpu|core|socket)(_memory)?|memory)"))
                .sorted()
                .forEach(word -> noteIf(true, key, "has " + word + ", which is left out: " + Omissions.NO_COUNTERPART));

        int size = settings.number("MaxArraySize").orElse(USUAL_ARRAY_SIZE);
        noteIf(
                size != TaskSet.MAX_INDEX + 1,
                "MaxArraySize",
                "is " + size + " in Slurm; here an array's indexes go up to " + TaskSet.MAX_INDEX);
    }

    void ofRequests(Collection<NodeProfileSpec> nodes, List<Partition> partitions, SchedulingPolicySpec policy) {
        SchedulingPolicySpec.Priority weights =
                requireNonNullElseGet(policy.priority, SchedulingPolicySpec.Priority::new);
        if (nodes.stream().anyMatch(node -> !node.features.isEmpty())) {
            omissions.note(
                    "Features", "Slurm refuses --prefer of a feature that no node has; here the job runs without it");
        }
        if ((weights.tres != null || requireNonNullElse(weights.jobSize, 0L) > 0)
                && partitions.stream().anyMatch(partition -> partition.getSpec().maxMemoryPerCpu != null)) {
            omissions.note(
                    "Priority", "the CPUs that MaxMemPerCPU adds to a job count in its priority, unlike in Slurm");
        }
    }

    private Set<String> words(String key, String otherwise) {
        return Set.copyOf(Line.words(Line.lower(settings.take(key).orElse(otherwise))));
    }

    private void noteIf(boolean differs, String key, String remark) {
        if (differs) {
            omissions.note(settings.placeOf(key), key + " " + remark);
        }
    }

    static boolean hasBudgets(SiteAccounts site) {
        return limitsOf(site).anyMatch(SiteDifferences::isBudget);
    }

    private static boolean isBudget(LimitsSpec limits) {
        return limits.grpTresMins != null || limits.grpWall != null;
    }

    /** Whether a limit on what jobs hold together, or on a single job, has this text. */
    private static boolean mention(SiteAccounts site, String text) {
        return limitsOf(site)
                .anyMatch(limits -> has(limits.grpTres, text)
                        || has(limits.maxTresPerUser, text)
                        || has(limits.maxTresPerJob, text));
    }

    private static boolean has(@Nullable String list, String text) {
        return list != null && list.contains(text);
    }

    private static Stream<LimitsSpec> limitsOf(SiteAccounts site) {
        return Stream.concat(
                site.associations().flatMap(spec -> Stream.ofNullable(spec.limits)),
                site.qos().values().stream().flatMap(spec -> Stream.ofNullable(spec.limits)));
    }
}
