package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.ShareRow;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.policy.Shares;
import dev.fairlead.request.Tres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The share tree in Slurm's JSON. */
record ShareJson(SlurmJson json) {

    /** The whole tree tells who the parents of the shown rows are. */
    void print(ShareTree tree, List<ShareRow> shown) {
        Map<ShareRow, String> parents = new HashMap<>();
        Map<Integer, String> accountAt = new HashMap<>();
        for (ShareRow row : tree.rows()) {
            parents.put(row, accountAt.getOrDefault(row.depth() - 1, ""));
            accountAt.put(row.depth(), row.account());
        }
        List<String> resources = Stream.of(
                        SlurmIds.FIXED_TRES.stream(),
                        Stream.of(Tres.GPU),
                        tree.rows().stream()
                                .flatMap(row -> Stream.of(row.limitMinutes(), row.usedMinutes(), row.runningMinutes()))
                                .flatMap(amounts -> amounts.keySet().stream()))
                .flatMap(names -> names)
                .distinct()
                .sorted(SlurmIds.tresOrder())
                .toList();
        json.print(
                new ShareTree(tree.now(), shown),
                json.object("shares")
                        .set(
                                "shares.shares",
                                shown.stream()
                                        .map(row -> of(row, parents.getOrDefault(row, ""), resources))
                                        .toList()));
    }

    private SlurmObject of(ShareRow row, String parent, List<String> resources) {
        String member = Sshare.memberOf(row);
        boolean isRoot = row.depth() == 0;
        String shares =
                row.shares().equals(Shares.PARENT.toString()) ? Integer.toString(Integer.MAX_VALUE) : row.shares();
        return json.object("share")
                .set("id", Sshare.idOf(row))
                .set("cluster", ReportedCluster.NAME)
                .set("name", member.isEmpty() ? row.account() : member)
                .set("parent", parent)
                .set("partition", row.partition())
                .set("shares_normalized", row.normShares())
                .set("shares", isRoot ? null : shares)
                .set(
                        "tres.run_seconds",
                        resources.stream()
                                .map(name -> amount(name).set("value", seconds(row.runningMinutes(), name)))
                                .toList())
                .set(
                        "tres.group_minutes",
                        resources.stream()
                                .map(name -> amount(name)
                                        .set("value", row.limitMinutes().get(name)))
                                .toList())
                .set(
                        "tres.usage",
                        resources.stream()
                                .map(name -> new Usage(name, seconds(row.usedMinutes(), name)))
                                .toList())
                .set("effective_usage", row.effectiveUsage())
                .set("usage_normalized", isRoot ? null : Double.valueOf(row.normUsage()))
                .set("usage", row.rawUsage())
                .set("fairshare.factor", requireNonNullElse(row.fairShare(), 0.0))
                .set("fairshare.level", row.levelFs())
                .set("type", member.isEmpty() ? "ASSOCIATION" : "USER");
    }

    private SlurmObject amount(String name) {
        return json.object("share-amount").set("name", name);
    }

    private static double seconds(Map<String, Double> minutes, String name) {
        return Math.rint(60 * minutes.getOrDefault(name, 0.0));
    }

    record Usage(String name, double value) {}
}
