package dev.fairlead.fairshare;

import dev.fairlead.policy.Account;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Shares;
import dev.fairlead.request.Tres;
import dev.fairlead.usage.Usage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Ranks every member of every account.
 *
 * <pre>Level FS = (shares / siblings' shares) / (usage / siblings' usage)</pre>
 *
 * It runs from 0 (no shares) to infinity (no usage). From the root down, siblings are visited highest first, and
 * members are ranked N, N - 1, ... as they are met, so all members of a better served account rank below all members
 * of a worse served one. The fair-share factor is rank / N.
 *
 * <p>Ties: members with equal Level FS share a rank; tied accounts pool their children; and a member who ties with an
 * account shares the rank of that account's best member.
 */
public final class FairTree {
    private final Map<String, TreeNode> accounts = new LinkedHashMap<>();
    private final Map<Association, TreeNode> members;
    private final Map<String, TreeNode> newcomers = new HashMap<>();

    private FairTree(int expectedMembers) {
        members = LinkedHashMap.newLinkedHashMap(expectedMembers);
    }

    public static FairShare rank(AccountTree accounts, Usage usage) {
        FairTree tree = new FairTree(usage.byAssociation().size());
        accounts.topDown().forEach(tree::addAccount);
        usage.byAssociation().forEach((association, used) -> tree.charge(association, used.get(Tres.BILLING)));
        TreeNode root = tree.sumUpwards();
        rankFrom(root);
        return new FairShare(root, tree.accounts, tree.members, tree.newcomers);
    }

    private void addAccount(Account account) {
        TreeNode parent = account.name().equals(Account.ROOT) ? null : accounts.get(account.parent());
        TreeNode branch = new TreeNode(account.name(), account.terms().shares(), parent, true);
        accounts.put(account.name(), branch);
        for (Account.Membership membership : account.members()) {
            members.computeIfAbsent(
                    membership.in(account),
                    _ -> join(
                            branch,
                            membership.member().name(),
                            membership.terms().shares()));
        }
        if (account.open()) {
            // Stands for whoever comes next: one who has used nothing, and takes no share from the others yet.
            newcomers.put(account.name(), join(branch, "", Shares.PARENT));
        }
    }

    private static TreeNode join(TreeNode account, String name, Shares shares) {
        TreeNode member = new TreeNode(name, shares, account, false);
        account.members++;
        enter(member);
        return member;
    }

    private static void enter(TreeNode node) {
        node.shareParent.childShares += node.shareCount();
        Objects.requireNonNull(node.shareParent.children).add(node);
    }

    /** What a former member used stays with the account. */
    private void charge(Association association, double billing) {
        TreeNode account = accounts.get(association.account());
        if (account == null) {
            return;
        }
        account.usage += billing;
        TreeNode member = members.get(association);
        if (member == null && newcomers.containsKey(association.account())) {
            member = join(account, association.member().name(), Shares.ONE);
            members.put(association, member);
        }
        if (member != null) {
            member.usage = billing;
        }
    }

    private TreeNode sumUpwards() {
        List<TreeNode> topDown = List.copyOf(accounts.values());
        for (TreeNode account : topDown.reversed()) {
            if (account.parent != null) {
                account.parent.usage += account.usage;
                account.parent.members += account.members;
                if (!account.passesSharesOn()) {
                    enter(account);
                }
            }
        }
        topDown.forEach(account -> Objects.requireNonNull(account.children).forEach(TreeNode::computeLevelFs));
        return topDown.getFirst();
    }

    /** Depth first, with a stack of its own so that no tree is too deep. Each entry is a group of equals. */
    private static void rankFrom(TreeNode root) {
        Deque<List<TreeNode>> groups = new ArrayDeque<>(List.of(List.of(root)));
        int next = root.members;
        int shared = next;
        while (!groups.isEmpty()) {
            List<TreeNode> pooled = new ArrayList<>();
            for (TreeNode node : groups.pop()) {
                if (node.children == null) {
                    node.rank = shared;
                    next--;
                } else {
                    pooled.addAll(node.children);
                }
            }
            pooled.removeIf(node -> node.children != null && node.members == 0);
            if (pooled.isEmpty()) {
                shared = next;
            }
            pushGroupsOfEquals(pooled, groups);
        }
    }

    private static void pushGroupsOfEquals(List<TreeNode> nodes, Deque<List<TreeNode>> groups) {
        nodes.sort(TreeNode::compare);
        int end = nodes.size();
        for (int start = end - 1; start >= 0; start--) {
            if (start == 0 || TreeNode.compare(nodes.get(start - 1), nodes.get(start)) != 0) {
                groups.push(nodes.subList(start, end));
                end = start;
            }
        }
    }
}
