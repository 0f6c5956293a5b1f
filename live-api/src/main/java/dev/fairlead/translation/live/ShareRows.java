package dev.fairlead.translation.live;

import static java.util.stream.Collectors.groupingBy;

import dev.fairlead.api.live.ShareRow;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.fairshare.Standing;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Terms;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.usage.Usage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The share tree as sshare shows it. */
public final class ShareRows {
    private final Snapshot snapshot;
    private final AccountTree accounts;
    private final Usage toRun;

    public ShareRows(Snapshot snapshot) {
        this.snapshot = snapshot;
        this.accounts = snapshot.policy().accounts();
        Map<Association, Tres> left = new LinkedHashMap<>();
        for (RunningJob job : snapshot.running()) {
            if (!job.timeLimit().isUnlimited()) {
                long seconds = Math.max(
                        0,
                        job.timeLimit().seconds()
                                - Duration.between(job.start(), snapshot.now()).toSeconds());
                Tres held = job.priceUnder(snapshot.policy())
                        .addedTo(job.allocation().footprint().total());
                left.merge(job.payer().association(), held.times((double) seconds), Tres::plus);
            }
        }
        toRun = new Usage(snapshot.now(), left, Map.of());
    }

    public ShareTree tree() {
        Map<String, Tres> used = snapshot.usage().byAccount(accounts);
        Map<String, Tres> running = toRun.byAccount(accounts);
        Map<String, List<Account>> children = accounts.topDown().stream()
                .filter(account -> !account.name().equals(Account.ROOT))
                .sorted(Comparator.comparing(Account::name).reversed())
                .collect(groupingBy(Account::parent));
        Map<String, List<Association>> members = snapshot.fairShare().associations().stream()
                .sorted(Comparator.comparing(association -> association.member().name()))
                .collect(groupingBy(Association::account));

        List<ShareRow> rows = new ArrayList<>();
        Map<String, Integer> depths = new HashMap<>();
        Deque<Account> next =
                new ArrayDeque<>(List.of(accounts.find(Account.ROOT).orElseThrow()));
        while (!next.isEmpty()) {
            Account account = next.pop();
            String name = account.name();
            int depth = depths.getOrDefault(account.parent(), -1) + 1;
            depths.put(name, depth);
            rows.add(row(
                    name,
                    null,
                    depth,
                    snapshot.fairShare().standing(name).orElseThrow(),
                    account.terms(),
                    used.get(name),
                    running.get(name)));
            for (Association member : members.getOrDefault(name, List.of())) {
                rows.add(row(
                        name,
                        member,
                        depth + 1,
                        snapshot.fairShare().standing(member).orElseThrow(),
                        accounts.termsOf(member),
                        snapshot.usage().byAssociation().get(member),
                        toRun.byAssociation().get(member)));
            }
            children.getOrDefault(name, List.of()).forEach(next::push);
        }
        return new ShareTree(snapshot.now().getEpochSecond(), rows);
    }

    private static ShareRow row(
            String account,
            @Nullable Association association,
            int depth,
            Standing standing,
            Terms terms,
            @Nullable Tres used,
            @Nullable Tres running) {
        Member member = association == null ? null : association.member();
        return new ShareRow(
                account,
                nameIf(member, Member.Kind.USER),
                nameIf(member, Member.Kind.NAMESPACE),
                depth,
                standing.shares().toString(),
                standing.normShares(),
                standing.rawUsage(),
                standing.normUsage(),
                standing.effectiveUsage(),
                boxed(standing.levelFs()),
                boxed(standing.fairShare()),
                terms.limits().grpTresMins().asMap(),
                minutes(used),
                minutes(running),
                association == null ? null : association.partition());
    }

    private static @Nullable String nameIf(@Nullable Member member, Member.Kind kind) {
        return member != null && member.kind() == kind ? member.name() : null;
    }

    private static @Nullable Double boxed(OptionalDouble value) {
        return value.isPresent() ? Double.valueOf(value.getAsDouble()) : null;
    }

    private static Map<String, Double> minutes(@Nullable Tres seconds) {
        if (seconds == null) {
            return Map.of();
        }
        Map<String, Double> minutes = new TreeMap<>(seconds.times(1.0 / 60).asMap());
        minutes.remove(Usage.WALL);
        return minutes;
    }
}
