package dev.fairlead.cli.dashboard;

import java.util.stream.IntStream;

/** Made-up clusters at work. */
final class BusyCluster {
    private static final int[] ALL = IntStream.range(0, 8).toArray();

    private BusyCluster() {}

    /** It has a little of everything, and is the one in the README. */
    static MadeUpCluster small() {
        MadeUpCluster cluster = new MadeUpCluster()
                .node("gpu01", 8, "state: ALLOCATED")
                .node("gpu02", 8, "state: ALLOCATED")
                .node("gpu03", 8, "")
                .node("gpu04", 8, "")
                .node("gpu05", 8, "reason: 'card 7: Xid 79'")
                .card("gpu05", 7, "fault: Xid 79")
                .node("gpu06", 8, "state: DRAINED, reason: new fans")
                .domain("name: r1, level: rack, height: 0, nodes: 'gpu[01-02]'")
                .domain("name: r2, level: rack, height: 0, nodes: 'gpu[03-06]'")
                .running(101, "gpu[01-02]", """
                        name: pretrain, nodes: 2, cpus: 192, gpus: 16, timeLimit: 14400, detail: {requested: {cpu: 16}}""")
                .holds("101", "gpu", 1, "gpu01", ALL)
                .holds("101", "gpu", 1, "gpu02", ALL)
                .running(102, "gpu03", """
                        name: finetune, user: bob, gpus: 4, cpus: 32, memoryMiB: 262144, timeLimit: 10800,
                        detail: {measured: {steps: [],
                          used: {cpuMillis: 43200000, totalMaxRssBytes: 96636764160, gpuUtilization: 187},
                          ranks: [{rank: 0, node: gpu03, cards: [
                            {index: 0, utilization: 94, maxMemoryBytes: 68719476736, memoryBytes: 85899345920},
                            {index: 1, utilization: 93, maxMemoryBytes: 68719476736, memoryBytes: 85899345920},
                            {index: 2, utilization: 0, maxMemoryBytes: 0, memoryBytes: 85899345920},
                            {index: 3, utilization: 0, maxMemoryBytes: 0, memoryBytes: 85899345920}]}]}}""")
                .ended(102, """
                        state: REQUEUED, reason: Preempted, nodeList: gpu04, detail: {message: It made room for job 97.}""")
                .holds("102", "gpu", 1, "gpu03", 0, 1, 2, 3)
                .running(103, "gpu03", "name: notebook, user: carol, account: speech, gpus: .25, timeLimit: 18000")
                .running(104, "gpu03", "name: serve, user: dave, account: speech, gpus: .5, workload: Deployment/serve")
                .running(105, "gpu03", "name: embed, user: dave, account: speech, gpus: .25")
                .holds("103", "shard", 2, "gpu03", 4)
                .holds("104", "shard", 4, "gpu03", 4)
                .holds("105", "mps", 25, "gpu03", 5)
                .running(106, "gpu05", "name: distil, user: bob, gpus: 7, timeLimit: 12600")
                .holds("106", "gpu", 1, "gpu05", 0, 1, 2, 3, 4, 5, 6);
        String sweep = "name: sweep, user: carol, account: speech, gpus: 4, throttle: 2, ";
        return cluster.running(110, "gpu04", sweep + "tasks: '1', rawId: 111")
                .running(110, "gpu04", sweep + "tasks: '2', rawId: 112")
                .holds("110_1", "gpu", 1, "gpu04", 0, 1, 2, 3)
                .holds("110_2", "gpu", 1, "gpu04", 4, 5, 6, 7)
                .waiting(110, sweep + "tasks: 3-6, reason: JobArrayTaskLimit, start: T+60, plannedNodes: gpu04")
                .waiting(120, """
                        name: llama, workload: JobSet/llama, reason: Resources, priority: 900, nodes: 2, gpus: 16,
                        start: T+180, timeLimit: 10800, plannedNodes: 'gpu[01-02]'""")
                .waiting(121, "name: evaluate, user: bob, gpus: 7, start: T+150, plannedNodes: gpu05")
                .occupancy("""
                        idleCards: [{job: '102', node: gpu03, index: 2, since: T-60},
                                    {job: '102', node: gpu03, index: 3, since: T-60}],
                        plannedTasks: [{job: '110_3', start: T+60, nodeList: gpu04}, {job: '110_4', start: T+60, nodeList: gpu04},
                                       {job: '110_5', start: T+180, nodeList: gpu04}, {job: '110_6', start: T+180, nodeList: gpu04}]""")
                .reservation("name: firmware, start: T+240, end: T+480, nodeList: gpu06, maintenance: true")
                .share("account: speech, depth: 1, normShares: .4, effectiveUsage: .29")
                .share("account: speech, user: carol, depth: 2, normShares: .5, effectiveUsage: .7, fairShare: .75")
                .share("account: speech, user: dave, depth: 2, normShares: .5, effectiveUsage: .3, fairShare: 1")
                .share("account: vision, depth: 1, normShares: .6, effectiveUsage: .71")
                .share("account: vision, user: alice, depth: 2, normShares: .75, effectiveUsage: .55, fairShare: .5")
                .share("account: vision, user: bob, depth: 2, normShares: .25, effectiveUsage: .45, fairShare: .25");
    }

    /** Nodes in racks of 20, each full with two jobs; the other jobs wait, and each has a planned start. */
    static MadeUpCluster of(int nodes, int jobs) {
        MadeUpCluster cluster = new MadeUpCluster();
        for (int node = 0; node < nodes; node++) {
            String name = "gpu%04d".formatted(node);
            cluster.node(name, 8, "")
                    .running(2 * node + 1, name, "gpus: 4")
                    .running(2 * node + 2, name, "gpus: 4")
                    .holds("" + (2 * node + 1), "gpu", 1, name, 0, 1, 2, 3)
                    .holds("" + (2 * node + 2), "gpu", 1, name, 4, 5, 6, 7);
            if (node % 20 == 0) {
                cluster.domain("name: r%d, level: rack, height: 0, nodes: 'gpu[%04d-%04d]'"
                        .formatted(node / 20, node, Math.min(nodes, node + 20) - 1));
            }
        }
        for (int job = 0; job < jobs - 2 * nodes; job++) {
            cluster.waiting(
                    2 * nodes + 1 + job,
                    "name: run%d, user: user%d, gpus: 8, timeLimit: 3600, start: T+%d, plannedNodes: gpu%04d"
                            .formatted(job, job % 300, 60 * (1 + job / nodes), job % nodes));
        }
        return cluster;
    }
}
