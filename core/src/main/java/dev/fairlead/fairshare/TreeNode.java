package dev.fairlead.fairshare;

import dev.fairlead.policy.Shares;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An account or a member, with the sums that {@link FairTree} fills in once and nobody changes after. */
final class TreeNode {
    /** Level FS that differ by less than this part may differ by rounding alone. */
    private static final double ROUNDING = 1e-12;

    final String name;
    final Shares shares;

    /** The account that holds it; null for the root. */
    final @Nullable TreeNode parent;

    /** The nearest account above whose shares are its own: it is ranked among that one's children. */
    final TreeNode shareParent;

    /** Those that are ranked within this account; null for a member. */
    final @Nullable List<TreeNode> children;

    double usage;
    long childShares;
    int members;
    double levelFs;
    int rank;

    TreeNode(String name, Shares shares, @Nullable TreeNode parent, boolean isAccount) {
        this.name = name;
        this.shares = shares;
        this.parent = parent;
        this.children = isAccount ? new ArrayList<>() : null;
        this.shareParent = parent == null ? this : parent.passesSharesOn() ? parent.shareParent : parent;
    }

    boolean passesSharesOn() {
        return parent != null && shares instanceof Shares.Parent;
    }

    long shareCount() {
        return shares instanceof Shares.Own own ? own.count() : 0;
    }

    double normShares() {
        return shareParent.childShares == 0 ? 0 : (double) shareCount() / (double) shareParent.childShares;
    }

    double effectiveUsage() {
        return shareParent.usage == 0 ? 0 : usage / shareParent.usage;
    }

    void computeLevelFs() {
        if (shares instanceof Shares.Own own && own.count() == 0) {
            levelFs = 0;
        } else {
            levelFs = usage == 0 || passesSharesOn() ? Double.POSITIVE_INFINITY : normShares() / effectiveUsage();
        }
    }

    /** Highest Level FS first. Two that are equal as fractions compare as equal, however their quotients round. */
    static int compare(TreeNode a, TreeNode b) {
        double larger = Math.max(a.levelFs, b.levelFs);
        if (larger == 0 || Double.isInfinite(larger) || Math.abs(a.levelFs - b.levelFs) > larger * ROUNDING) {
            return Double.compare(b.levelFs, a.levelFs);
        }
        if (a.shareParent.usage == b.shareParent.usage && a.shareParent.childShares == b.shareParent.childShares) {
            return compareProducts((double) b.shareCount(), a.usage, (double) a.shareCount(), b.usage);
        }
        return b.numerator().multiply(a.denominator()).compareTo(a.numerator().multiply(b.denominator()));
    }

    /** Exact, and cheap: where two products round to the same double, fma gives what each lost in rounding. */
    private static int compareProducts(double a, double b, double c, double d) {
        double left = a * b;
        double right = c * d;
        double difference = left != right ? left - right : Math.fma(a, b, -left) - Math.fma(c, d, -right);
        return (int) Math.signum(difference);
    }

    private BigDecimal numerator() {
        return BigDecimal.valueOf(shareCount()).multiply(new BigDecimal(shareParent.usage));
    }

    private BigDecimal denominator() {
        return BigDecimal.valueOf(shareParent.childShares).multiply(new BigDecimal(usage));
    }
}
