package dev.fairlead.fairshare;

import dev.fairlead.policy.Association;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The outcome of {@link FairTree}. Immutable. */
public final class FairShare {
    private final TreeNode root;
    private final Map<String, TreeNode> accounts;
    private final Map<Association, TreeNode> members;
    private final Map<String, TreeNode> newcomers;

    FairShare(
            TreeNode root,
            Map<String, TreeNode> accounts,
            Map<Association, TreeNode> members,
            Map<String, TreeNode> newcomers) {
        this.root = root;
        this.accounts = accounts;
        this.members = members;
        this.newcomers = newcomers;
    }

    /** Above 0 and at most 1; or 0 for someone who is not in the tree. */
    public double factor(Association association) {
        TreeNode member = find(association);
        return member == null ? 0 : (double) member.rank / root.members;
    }

    /** Every listed member, and every guest of an open account who has usage. */
    public Set<Association> associations() {
        return Collections.unmodifiableSet(members.keySet());
    }

    public Optional<Standing> standing(Association association) {
        return Optional.ofNullable(members.get(association)).map(this::standing);
    }

    public Optional<Standing> standing(String account) {
        return Optional.ofNullable(accounts.get(account)).map(this::standing);
    }

    private Standing standing(TreeNode node) {
        boolean isRoot = node.parent == null;
        TreeNode holder = node.passesSharesOn() ? node.shareParent : node;
        return new Standing(
                node.shares,
                holder.parent == null ? 0 : holder.normShares(),
                node.usage,
                root.usage == 0 ? 0 : node.usage / root.usage,
                isRoot ? 1 : node.effectiveUsage(),
                isRoot || node.passesSharesOn() ? OptionalDouble.empty() : OptionalDouble.of(node.levelFs),
                node.children == null ? OptionalDouble.of((double) node.rank / root.members) : OptionalDouble.empty());
    }

    /** Why the member ranks where they do: a sentence for each level from the top, and one for the outcome. */
    public List<String> explain(Association association) {
        TreeNode member = find(association);
        if (member == null) {
            return List.of("There is no " + association + ".");
        }
        List<String> sentences = new ArrayList<>();
        String who = association.member().toString();
        sentences.add(String.format(
                Locale.ROOT,
                "So %s is in place %d of %d, which gives a fair-share factor of %.6f.",
                who,
                root.members - member.rank + 1,
                root.members,
                factor(association)));
        sentences.add(members.containsKey(association) ? level(member, who) : "Nothing is charged to " + who + " yet.");
        for (TreeNode step = member.parent; step != null && step.parent != null; step = step.parent) {
            sentences.add(level(step, "account " + step.name));
        }
        return List.copyOf(sentences.reversed());
    }

    private static String level(TreeNode node, String who) {
        String within = "Within " + node.shareParent.name + ", " + who;
        if (node.passesSharesOn()) {
            return within + " has its parent's shares, so its own usage does not rank it.";
        }
        double levelFs = node.levelFs;
        String verdict = levelFs == 0
                ? "it has no shares and goes last"
                : levelFs > 1
                        ? "it has used less than its share"
                        : levelFs < 1 ? "it has used more than its share" : "it has used just its share";
        return String.format(
                Locale.ROOT,
                "%s has %d of %d shares (%.6f) and %.0f of %.0f usage (%.6f): Level FS %s, so %s.",
                within,
                node.shareCount(),
                node.shareParent.childShares,
                node.normShares(),
                node.usage,
                node.shareParent.usage,
                node.effectiveUsage(),
                Double.isInfinite(levelFs) ? "inf" : String.format(Locale.ROOT, "%.6f", levelFs),
                verdict);
    }

    private @Nullable TreeNode find(Association association) {
        TreeNode member = members.get(association);
        return member == null ? newcomers.get(association.account()) : member;
    }
}
