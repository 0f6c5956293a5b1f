package dev.fairlead.simulation;

import dev.fairlead.fairshare.FairShare;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Shares;
import dev.fairlead.request.Tres;
import dev.fairlead.simulation.History.Run;
import dev.fairlead.usage.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How an account fared, with those below it.
 *
 * @param entitlement its part of the cluster by shares, if all its siblings wanted theirs
 * @param used its part of all billing
 * @param usedWhileWaiting its part of the billing of the time in which some job waited, when shares had a say
 */
public record AccountShare(
        String account, double entitlement, double used, double usedWhileWaiting, int jobs, Spread waitSeconds) {

    static List<AccountShare> of(History history) {
        AccountTree tree = history.policy().accounts();
        Map<String, List<Run>> runs = new HashMap<>();
        for (Run run : history.runs()) {
            tree.lineage(run.payer().account())
                    .forEach(account -> runs.computeIfAbsent(account.name(), _ -> new ArrayList<>())
                            .add(run));
        }
        Contention contention = new Contention(history);
        double all = billed(history.runs());
        double allContended = contention.sum(history.runs(), Tres.BILLING);
        FairShare shares = FairTree.rank(tree, Usage.NONE);
        Map<String, Double> entitlements = new HashMap<>(Map.of(Account.ROOT, 1.0));
        List<AccountShare> accounts = new ArrayList<>();
        for (Account account : tree.topDown()) {
            if (account.name().equals(Account.ROOT)) {
                continue;
            }
            double part = account.terms().shares() instanceof Shares.Parent
                    ? 1
                    : shares.standing(account.name()).orElseThrow().normShares();
            double entitlement = part * entitlements.getOrDefault(account.parent(), 1.0);
            entitlements.put(account.name(), entitlement);
            List<Run> own = runs.getOrDefault(account.name(), List.of());
            accounts.add(new AccountShare(
                    account.name(),
                    entitlement,
                    all == 0 ? 0 : billed(own) / all,
                    allContended == 0 ? 0 : contention.sum(own, Tres.BILLING) / allContended,
                    own.size(),
                    Summary.waits(own)));
        }
        return accounts;
    }

    private static double billed(List<Run> runs) {
        return runs.stream()
                .mapToDouble(run -> run.held().get(Tres.BILLING) * run.ran().toSeconds())
                .sum();
    }
}
