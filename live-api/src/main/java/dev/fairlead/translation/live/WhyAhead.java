package dev.fairlead.translation.live;

import dev.fairlead.fairshare.FairShare;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Association;
import dev.fairlead.priority.Factors;
import dev.fairlead.request.Tres;
import dev.fairlead.translation.JobReading;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** Says in a sentence why one job is ahead of another in the queue. */
final class WhyAhead {
    /** By how many points the job ahead leads in one factor of priority. */
    private record Lead(String factor, double points) {}

    private final Moment moment;

    WhyAhead(Moment moment) {
        this.moment = moment;
    }

    String sentence(JobReading.Accepted ahead, Factors theirs, JobReading.Accepted job, Factors own) {
        if (ahead.routes().getFirst().partition().priorityTier()
                > job.routes().getFirst().partition().priorityTier()) {
            return "Its partition has a higher tier.";
        }
        if (theirs.priority() <= own.priority()) {
            return theirs.priority() == own.priority()
                    ? "It has the same priority, and came first."
                    : "It has a reservation, or may preempt.";
        }
        Lead fairShare = new Lead("fair share", theirs.fairShare() - own.fairShare());
        List<Lead> leads = List.of(
                new Lead("a lower nice value", (double) own.nice() - theirs.nice()),
                new Lead("age", theirs.age() - own.age()),
                fairShare,
                new Lead("its QOS", theirs.qos() - own.qos()),
                new Lead("its association's priority", theirs.association() - own.association()),
                new Lead("its partition", theirs.partition() - own.partition()),
                new Lead("size", theirs.jobSize() - own.jobSize()),
                new Lead("the resources that it asks for", sum(theirs.tres()) - sum(own.tres())));
        Lead most = Collections.max(leads, Comparator.comparingDouble(Lead::points));
        String sentence = "It has " + Math.round(most.points) + " more points for " + most.factor;
        if (!most.equals(fairShare)) {
            return sentence + ".";
        }
        return sentence + ": "
                + compareShares(ahead.payer().association(), job.payer().association());
    }

    /** Fair Tree ranks two members at the level at which their branches part. */
    private String compareShares(Association theirs, Association own) {
        AccountTree accounts = moment.rules().policy().accounts();
        List<String> theirPath = accounts.lineage(theirs.account()).reversed().stream()
                .map(each -> each.name())
                .toList();
        List<String> ownPath = accounts.lineage(own.account()).reversed().stream()
                .map(each -> each.name())
                .toList();
        int level = 1;
        while (level < Math.min(theirPath.size(), ownPath.size())
                && theirPath.get(level).equals(ownPath.get(level))) {
            level++;
        }
        return "within " + ownPath.get(level - 1) + ", " + branch(theirs, theirPath, level) + " and "
                + branch(own, ownPath, level) + ".";
    }

    private String branch(Association member, List<String> path, int level) {
        FairShare tree = moment.snapshot().fairShare();
        OptionalDouble levelFs = (level < path.size() ? tree.standing(path.get(level)) : tree.standing(member))
                .map(standing -> standing.levelFs())
                .orElse(OptionalDouble.of(Double.POSITIVE_INFINITY));
        String figure = levelFs.isEmpty()
                ? "its parent's shares"
                : Double.isInfinite(levelFs.getAsDouble())
                        ? "no usage"
                        : String.format(Locale.ROOT, "Level FS %.3f", levelFs.getAsDouble());
        return (level < path.size() ? "account " + path.get(level) : member.member()) + " has " + figure;
    }

    private static double sum(Tres points) {
        return points.asMap().values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
