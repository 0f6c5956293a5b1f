package dev.fairlead.cli.dashboard;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Occupancy;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.translation.live.RowFilter;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The live API's answers, told in YAML as they differ from plain ones. A time such as {@code T+60} is in minutes from
 * noon on January 2. A field that the API does not have is refused.
 */
final class MadeUpCluster implements ClusterReader.Routes {
    private static final long NOON = 1_893_585_600;
    private static final Pattern TIME = Pattern.compile("\\bT([+-]\\d+)");
    private static final ObjectMapper YAML = new YAMLMapper();
    private static final ObjectNode NODE = fields("""
            state: MIXED, partitions: [main], features: [], weight: 1, configured: {}, allocated: {}, foreign: {},
            cards: [], gres: []""");
    private static final ObjectNode CARD =
            fields("type: h100, memoryMiB: 81920, shards: 8, mps: 100, simulated: true, holders: []");
    private static final ObjectNode JOB = fields("""
            name: train, namespace: lab, object: job, user: alice, account: vision, partition: main, qos: normal,
            priority: 100, nodes: 1, cpus: 8, memoryMiB: 65536, gpus: 1, timeLimit: 7200, submit: T-180""");
    private static final ObjectNode DETAIL = fields("""
            uid: u, attempt: 1, restarts: 0, message: '', taskCount: 1, requested: {}, allocated: {}, shares: [],
            backfilled: false, options: {}""");
    private static final ObjectNode WHY = fields("now: T+0, standing: [], ahead: [], inTheWay: [], alternatives: []");

    private final ObjectNode cluster = fields(
            "now: T+0, nodes: [], reservations: [], partitions: [{name: main, state: UP, nodeList: '', configured: {}}]");
    private final ObjectNode queue = fields("now: T+0, jobs: [], warnings: []");
    private final ObjectNode ended = queue.deepCopy();
    private final ObjectNode shares = fields("now: T+0, rows: []");
    private final ObjectNode occupancy =
            fields("plannedTasks: [], stopping: {}, healthChecks: {}, countedNodes: '', idleCards: []");
    private final ObjectNode why = WHY.deepCopy();
    private final Map<String, ObjectNode> nodes = new HashMap<>();
    private final IdentityHashMap<JsonNode, Object> typed = new IdentityHashMap<>();
    private boolean isOlder;

    synchronized MadeUpCluster node(String name, int cards, String fields) {
        ObjectNode node = nodeRow(name, cards, fields);
        nodes.put(name, node);
        return add(cluster, "nodes", node);
    }

    synchronized MadeUpCluster card(String node, int index, String fields) {
        cardAt(node, index).setAll(fields(fields));
        return this;
    }

    /** Gives the job that much of each of these cards. */
    synchronized MadeUpCluster holds(String job, String mode, int count, String node, int... indexes) {
        for (int index : indexes) {
            cardAt(node, index)
                    .put("mode", mode)
                    .withArrayProperty("holders")
                    .addObject()
                    .put("job", job)
                    .put("count", count);
        }
        typed.clear();
        return this;
    }

    MadeUpCluster running(int id, String nodeList, String fields) {
        return add(
                queue,
                "jobs",
                jobRow(id, "state: RUNNING, reason: None, start: T-60", fields).put("nodeList", nodeList));
    }

    MadeUpCluster waiting(int id, String fields) {
        return add(queue, "jobs", jobRow(id, "state: PENDING, reason: Priority", fields));
    }

    /** An attempt that only history has. */
    MadeUpCluster ended(int id, String fields) {
        String usual = "state: COMPLETED, reason: None, start: T-120, end: T-90, detail: {}";
        return add(ended, "jobs", jobRow(id, usual, fields));
    }

    MadeUpCluster reservation(String fields) {
        return add(cluster, "reservations", fields("users: [], accounts: []").setAll(fields(fields)));
    }

    MadeUpCluster domain(String fields) {
        return add(cluster, "domains", fields("children: [], " + fields));
    }

    MadeUpCluster pool(String name, String fields) {
        return add(cluster, "pools", fields(fields).put("name", name).set("template", nodeRow(name, 8, "")));
    }

    MadeUpCluster share(String fields) {
        return add(
                shares,
                "rows",
                fields("shares: '1', limitMinutes: {}, usedMinutes: {}, runningMinutes: {}")
                        .setAll(fields(fields)));
    }

    synchronized MadeUpCluster occupancy(String fields) {
        occupancy.setAll(fields(fields));
        typed.clear();
        return this;
    }

    synchronized MadeUpCluster why(String fields) {
        why.setAll(fields(fields));
        return this;
    }

    /** Until this, the scheduler's clock stands still. */
    synchronized MadeUpCluster nextPass() {
        cluster.put("now", cluster.path("now").asLong() + 1);
        typed.clear();
        return this;
    }

    synchronized MadeUpCluster withOlderOperator() {
        isOlder = true;
        return this;
    }

    @Override
    public synchronized <T> T ask(String route, Class<T> type) {
        String[] parts = route.split("\\?", 2);
        RowFilter filter = new RowFilter(JobQuery.parse(parts.length == 1 ? "" : parts[1]));
        if (isOlder && route.equals(LiveApi.OCCUPANCY)) {
            throw new KubeException(404, "there is no route " + route);
        }
        return type.cast(
                switch (parts[0]) {
                    case LiveApi.CLUSTER -> typed(cluster, ClusterView.class);
                    case LiveApi.SHARES -> typed(shares, ShareTree.class);
                    case LiveApi.OCCUPANCY -> typed(occupancy, Occupancy.class);
                    case LiveApi.JOBS -> rows(filter, queue);
                    case LiveApi.HISTORY -> rows(filter, ended, queue);
                    case LiveApi.WHY -> {
                        JobRow row = rows(filter, queue).jobs().getFirst();
                        ObjectNode job = YAML.valueToTree(row);
                        job.putIfAbsent("detail", DETAIL);
                        yield YAML.convertValue(why.deepCopy().set("job", job), type);
                    }
                    default -> throw new KubeException(404, "there is no route " + route);
                });
    }

    private JobList rows(RowFilter filter, ObjectNode... lists) {
        List<JobRow> rows = Stream.of(lists)
                .flatMap(list -> typed(list, JobList.class).jobs().stream())
                .flatMap(filter::apply)
                .toList();
        return new JobList(NOON, rows, List.of());
    }

    private <T> T typed(JsonNode json, Class<T> type) {
        return type.cast(typed.computeIfAbsent(json, _ -> YAML.convertValue(json, type)));
    }

    private synchronized MadeUpCluster add(ObjectNode answer, String list, ObjectNode row) {
        answer.withArrayProperty(list).add(row);
        typed.clear();
        return this;
    }

    private ObjectNode cardAt(String node, int index) {
        return (ObjectNode) nodes.get(node).path("cards").get(index);
    }

    private static ObjectNode nodeRow(String name, int cards, String fields) {
        ObjectNode node = NODE.deepCopy().put("name", name).setAll(fields(fields));
        for (int index = 0; index < cards; index++) {
            node.withArrayProperty("cards").add(CARD.deepCopy().put("index", index));
        }
        return node;
    }

    private static ObjectNode jobRow(int id, String usual, String fields) {
        ObjectNode job = JOB.deepCopy().put("id", id).put("rawId", id).setAll(fields(usual));
        job.setAll(fields(fields));
        if (job.get("detail") instanceof ObjectNode given) {
            job.set("detail", DETAIL.deepCopy().setAll(given));
        }
        return job;
    }

    private static ObjectNode fields(String text) {
        try {
            return (ObjectNode) YAML.readTree("{"
                    + TIME.matcher(text).replaceAll(time -> "" + (NOON + 60 * Long.parseLong(time.group(1)))) + "}");
        } catch (JsonProcessingException mistyped) {
            throw new IllegalArgumentException(text, mistyped);
        }
    }
}
