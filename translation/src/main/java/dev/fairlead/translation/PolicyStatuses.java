package dev.fairlead.translation;

import dev.fairlead.api.AccountStatus;
import dev.fairlead.api.PartitionStatus;
import dev.fairlead.api.QosStatus;
import dev.fairlead.api.ShareStatus;
import dev.fairlead.cluster.Node;
import dev.fairlead.fairshare.FairShare;
import dev.fairlead.fairshare.Standing;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Tres;
import dev.fairlead.usage.Usage;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The figures in the statuses of policy objects, by {@link Rulebook#nameOf}. The caller adds the conditions. */
public final class PolicyStatuses {
    private static final int MOST_MEMBERS = 200;
    private static final int MOST_EXPLAINED = 20;

    private final Policy policy;
    private final Usage usage;
    private final FairShare fairShare;
    private final Collection<Node> nodes;
    private final Map<String, Tres> usedByAccount;
    private final Map<String, List<Association>> members;

    public PolicyStatuses(Policy policy, Usage usage, FairShare fairShare, Collection<Node> nodes) {
        this.policy = policy;
        this.usage = usage;
        this.fairShare = fairShare;
        this.nodes = nodes;
        usedByAccount = usage.byAccount(policy.accounts());
        members = fairShare.associations().stream().collect(Collectors.groupingBy(Association::account));
    }

    public AccountStatus account(String name) {
        AccountStatus status = new AccountStatus();
        fairShare.standing(name).ifPresent(standing -> {
            status.shares = standing.shares().toString();
            status.normShares = fraction(standing.normShares());
            status.rawUsage = (long) standing.rawUsage();
            status.effectiveUsage = fraction(standing.effectiveUsage());
            status.levelFs = fraction(standing.levelFs());
            status.tresMinutes = minutes(usedByAccount.get(name));
            List<Association> heaviest = members.getOrDefault(name, List.of()).stream()
                    .sorted(Comparator.comparingDouble(
                            member -> -fairShare.standing(member).orElseThrow().rawUsage()))
                    .limit(MOST_MEMBERS)
                    .toList();
            status.members = IntStream.range(0, heaviest.size())
                    .mapToObj(i -> member(heaviest.get(i), i < MOST_EXPLAINED))
                    .toList();
        });
        return status;
    }

    private ShareStatus member(Association association, boolean explained) {
        Standing standing = fairShare.standing(association).orElseThrow();
        Member member = association.member();
        ShareStatus status = new ShareStatus();
        status.user = member.kind() == Member.Kind.USER ? member.name() : null;
        status.namespace = member.kind() == Member.Kind.NAMESPACE ? member.name() : null;
        status.partition = association.partition();
        status.shares = standing.shares().toString();
        status.normShares = fraction(standing.normShares());
        status.rawUsage = (long) standing.rawUsage();
        status.effectiveUsage = fraction(standing.effectiveUsage());
        status.levelFs = fraction(standing.levelFs());
        status.fairShare = fraction(standing.fairShare());
        status.explanation = explained ? fairShare.explain(association) : List.of();
        return status;
    }

    public QosStatus qos(String name) {
        QosStatus status = new QosStatus();
        status.tresMinutes = minutes(usage.byQos().get(name));
        return status;
    }

    public PartitionStatus partition(String name) {
        PartitionStatus status = new PartitionStatus();
        Partition partition = policy.partitions().get(name);
        if (partition != null) {
            List<Node> own = nodes.stream()
                    .filter(node -> partition.nodes().contains(node.name(), node.labels()))
                    .toList();
            String state = partition.state().name();
            status.state = state.charAt(0) + state.substring(1).toLowerCase(Locale.ROOT);
            status.maxTime = partition.maxTime().toString();
            status.nodes = (long) own.size();
            if (!own.isEmpty()) {
                status.nodeList = HostList.compress(
                        HostList.sorted(own.stream().map(Node::name).toList()));
                status.tres = own.stream()
                        .map(PolicyStatuses::size)
                        .reduce(Tres.NONE, Tres::plus)
                        .toString();
            }
        }
        return status;
    }

    private static Tres size(Node node) {
        Tres.Builder size =
                Tres.builder().nodes(1).cpus(Math.floor(node.allocatable().cpuMillis() / 1000.0));
        node.cards().forEach(card -> size.gres("gpu", card.type(), 1));
        return size.memoryMiB(node.allocatable().memoryMiB()).build();
    }

    /** Whole minutes, so that decay alone seldom changes the text. */
    private static @Nullable String minutes(@Nullable Tres seconds) {
        return seconds == null
                ? null
                : seconds.asMap().entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + (long) (entry.getValue() / 60))
                        .collect(Collectors.joining(","));
    }

    private static @Nullable String fraction(OptionalDouble value) {
        return value.isPresent() ? fraction(value.getAsDouble()) : null;
    }

    private static String fraction(double value) {
        return Double.isInfinite(value) ? "inf" : String.format(Locale.ROOT, "%.6f", value);
    }
}
