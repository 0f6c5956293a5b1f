package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Database;
import dev.fairlead.e2e.harness.FakeDriver;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Release;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What a soak does to the cluster. Each fault undoes itself, and stays inside the test cluster's namespaces. */
final class Faults {
    /** The number is how many of a round of 50 are of this kind. */
    enum Kind {
        KILL_OPERATOR(3),
        KILL_EXTENDER(3),
        KILL_SCHEDULER(4),
        KILL_PLUGIN(4),
        CHANGE_LEADER(2),
        PAUSE_LEADER(1),
        RESTART_API_SERVER(1),
        DROP_WATCHES(4),
        THROTTLE(3),
        LOSE_ANSWERS(2),
        RESTART_KUBELET(2),
        CUT_OFF_NODE(1),
        FAIL_CARD(3),
        DELETE_POD(5),
        DELETE_JOB(5),
        DELETE_ACCOUNT(3),
        STOP_DATABASE(3),
        UPGRADE(1);

        final int weight;

        Kind(int weight) {
            this.weight = weight;
        }
    }

    /** The pods of the control node, which are the operator's and the scheduler's. */
    private static final String OWN_PODS = "10.244.0.0/24";

    private static final String REJECT_ALL = """
        ---
        {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: reject-all},
         spec: {type: Limited, limited: {nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: {type: Reject}}}}
        ---
        {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: reject-all}, spec: {priorityLevelConfiguration: {name: reject-all}, matchingPrecedence: 50, rules: [{
          subjects: [{kind: Group, group: {name: "system:serviceaccounts:fairlead"}}],
          resourceRules: [{verbs: ["*"], apiGroups: ["", fairlead.dev], resources: ["*"], namespaces: ["*"], clusterScope: true}]}]}}""";

    private final Cluster cluster;
    private final Database database;
    private final FakeDriver driver;
    private final Random random;
    private final String values;
    private final Timeline timeline;
    private int upgrades;

    Faults(Cluster cluster, Database database, FakeDriver driver, Random random, String values, Timeline timeline) {
        this.cluster = cluster;
        this.database = database;
        this.driver = driver;
        this.random = random;
        this.values = values;
        this.timeline = timeline;
    }

    static List<Kind> round(Random random) {
        List<Kind> round = new ArrayList<>();
        Stream.of(Kind.values()).forEach(kind -> round.addAll(Collections.nCopies(kind.weight, kind)));
        Collections.shuffle(round, random);
        return round;
    }

    void cause(Kind kind) {
        String target = switch (kind) {
            case KILL_PLUGIN, RESTART_KUBELET, CUT_OFF_NODE -> random.nextBoolean() ? "node1" : "node2";
            case FAIL_CARD -> "node2";
            case DELETE_ACCOUNT -> SoakPolicy.ACCOUNTS.get(random.nextInt(SoakPolicy.ACCOUNTS.size()));
            default -> "";
        };
        if (kind == Kind.DELETE_POD || kind == Kind.DELETE_JOB) {
            Pod pod = runningPod();
            String job = pod.allocation().path("job").asText();
            String path =
                    kind == Kind.DELETE_POD ? pod.path() : cluster.job(job).path();
            noted(kind, job, -1, () -> Api.delete(path));
        } else {
            int card = kind == Kind.FAIL_CARD ? random.nextInt(4) : -1;
            noted(kind, target, card, () -> disturb(kind, target, card));
        }
    }

    private void disturb(Kind kind, String target, int card) {
        switch (kind) {
            case KILL_OPERATOR -> Component.OPERATOR.kill();
            case KILL_EXTENDER -> Component.SCHEDULER.kill("extender");
            case KILL_SCHEDULER -> Component.SCHEDULER.kill("kube-scheduler");
            case KILL_PLUGIN -> Component.devicePluginOn(target).kill();
            case CHANGE_LEADER -> Api.delete(Component.OPERATOR.pod().path());
            case PAUSE_LEADER -> Component.OPERATOR.whilePaused(() -> Uptime.pause(20));
            case RESTART_API_SERVER ->
                Command.run(Checkout.file("e2e/cluster/cluster.sh").toString(), "restart-api-server")
                        .orFail();
            case DROP_WATCHES -> filter(1, "REJECT", "--reject-with", "tcp-reset");
            case LOSE_ANSWERS -> {
                filter(4, "DROP");
                filter(1, "REJECT", "--reject-with", "tcp-reset");
            }
            case THROTTLE -> throttle();
            case RESTART_KUBELET -> cluster.node(target).restartKubelet();
            case CUT_OFF_NODE -> during(30, cluster.node(target)::cutOff, cluster.node(target)::reconnect);
            case FAIL_CARD -> {
                String file = "state/card" + card + "/lost";
                during(3, () -> driver.change("touch " + file), () -> driver.change("rm " + file));
            }
            case DELETE_POD, DELETE_JOB -> throw new IllegalArgumentException(kind + " needs a running pod");
            case DELETE_ACCOUNT ->
                during(
                        2,
                        () -> Api.delete(Api.FAIRLEAD + "/accounts/" + target),
                        () -> SoakPolicy.openAccount(cluster, target));
            case STOP_DATABASE -> during(4, database::stop, database::start);
            case UPGRADE -> Release.install("helm", values + "logFormat: " + (++upgrades % 2 == 0 ? "text" : "json"));
        }
    }

    private void throttle() {
        double before = throttled();
        during(
                3,
                () -> cluster.kubectl().given(REJECT_ALL).run("apply", "-f", "-"),
                () -> cluster.kubectl().given(REJECT_ALL).run("delete", "-f", "-"));
        assertThat(throttled()).as("requests answered with 429").isGreaterThan(before);
    }

    private static double throttled() {
        return Api.text("/metrics")
                .lines()
                .filter(line ->
                        line.startsWith("apiserver_flowcontrol_rejected_requests_total{flow_schema=\"reject-all\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    private Pod runningPod() {
        List<Pod> running = new ArrayList<>();
        within(Duration.ofMinutes(2), () -> {
            running.addAll(Pod.list(cluster.namespace(), "&fieldSelector=status.phase=Running"));
            assertThat(running).as("running pods").isNotEmpty();
        });
        return running.get(random.nextInt(running.size()));
    }

    private void noted(Kind kind, String target, int card, Runnable fault) {
        double from = Uptime.now();
        try {
            fault.run();
        } finally {
            timeline.faults().add(new Timeline.Fault(kind, target, card, from, Uptime.now()));
        }
    }

    /** Requests still arrive and take effect; it is the API server's side of each connection that is cut. */
    private static void filter(int seconds, String... target) {
        Consumer<String> rule = verb -> Command.run(
                        Stream.concat(
                                        Stream.of(
                                                "iptables",
                                                verb,
                                                "OUTPUT",
                                                "-p",
                                                "tcp",
                                                "--sport",
                                                "6443",
                                                "-d",
                                                OWN_PODS,
                                                "-j"),
                                        Stream.of(target))
                                .toList(),
                        "")
                .orFail();
        during(seconds, () -> rule.accept("-A"), () -> rule.accept("-D"));
    }

    private static void during(int seconds, Runnable begin, Runnable end) {
        begin.run();
        try {
            Uptime.pause(seconds);
        } finally {
            end.run();
        }
    }
}
