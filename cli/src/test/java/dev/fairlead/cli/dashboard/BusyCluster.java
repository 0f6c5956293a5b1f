package dev.fairlead.cli.dashboard;

import dev.fairlead.api.live.CardRow;
import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.ReservationRow;
import dev.fairlead.api.live.ShareRow;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.api.live.SlurmState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** A made-up cluster at work, the same for the same size. */
final class BusyCluster {
    private static final long NOW = 1_900_000_000;
    private static final List<String> NAMES =
            List.of("pretrain", "finetune", "sweep", "evaluate", "notebook", "embed", "distil");
    private static final List<String> USERS = List.of("user1", "user2", "user3", "user4");

    private final Random random = new Random(4);
    private final List<JobRow> jobs = new ArrayList<>();
    private final List<NodeRow> nodes = new ArrayList<>();

    static PageServer.Contents of(int nodeCount, int waiting, String nameOfFirstWaiting) {
        BusyCluster cluster = new BusyCluster();
        IntStream.rangeClosed(1, nodeCount).forEach(cluster::addNode);
        for (int i = 0; i < waiting; i++) {
            cluster.addJob(
                    i == 0 ? nameOfFirstWaiting : null,
                    "gpu%02d".formatted(1 + i % nodeCount),
                    8,
                    3600L * (3 + 2 * (i / nodeCount)) + 60L * (i % 7),
                    90_000 - i);
        }
        List<ShareRow> shares = List.of(
                share("root", null, 0, 1, 1, null),
                share("speech", null, 1, .4, .29, null),
                share("speech", "user1", 2, .5, .7, .75),
                share("speech", "user2", 2, .5, .3, 1.0),
                share("vision", null, 1, .6, .71, null),
                share("vision", "user3", 2, .75, .55, .5),
                share("vision", "user4", 2, .25, .45, .25));
        return new PageServer.Contents(
                new ClusterView(
                        NOW,
                        cluster.nodes,
                        List.of(),
                        List.of(new ReservationRow(
                                "firmware", NOW + 19_000, null, "gpu[07-08]", List.of(), List.of(), true))),
                new JobList(NOW, cluster.jobs, List.of()),
                new ShareTree(NOW, shares));
    }

    private void addNode(int number) {
        String name = "gpu%02d".formatted(number);
        List<CardRow> cards = new ArrayList<>();
        long whole = addJob(null, name, number % 3 == 0 ? 4 : 8, -600L * random.nextInt(1, 6), 0);
        for (int index = 0; index < 8; index++) {
            String mode = number % 3 != 0 || index < 4 ? "gpu" : index < 6 ? "shard" : index == 6 ? "mps" : null;
            List<CardRow.Holder> holders = mode == null
                    ? List.of()
                    : mode.equals("gpu")
                            ? List.of(new CardRow.Holder("" + whole, 1))
                            : List.of(new CardRow.Holder(
                                    "" + addJob(null, name, .75, -900, 0), mode.equals("mps") ? 75 : 6));
            cards.add(new CardRow(
                    index, "h100", 81_920, 8, 100, true, mode, mode == null && number == 6 ? "Xid 79" : null, holders));
        }
        nodes.add(new NodeRow(
                name,
                NodeRow.State.MIXED,
                null,
                null,
                List.of("main"),
                List.of(),
                1,
                Map.of(),
                Map.of(),
                Map.of(),
                cards,
                List.of()));
    }

    private long addJob(String name, String node, double gpus, long startsIn, long priority) {
        long id = 101L + jobs.size();
        boolean runs = startsIn < 0;
        int user = random.nextInt(USERS.size());
        jobs.add(new JobRow(
                id,
                null,
                id,
                null,
                name == null ? NAMES.get(random.nextInt(NAMES.size())) : name,
                "lab",
                "job",
                USERS.get(user),
                user < 2 ? "speech" : "vision",
                "main",
                "normal",
                runs ? SlurmState.RUNNING : SlurmState.PENDING,
                runs ? "None" : priority == 90_000 ? "Resources" : "Priority",
                priority,
                1,
                8,
                65_536,
                gpus,
                runs ? node : null,
                runs ? null : node,
                gpus == 8 && runs ? 10_800 - startsIn : 1800L * random.nextInt(2, 5),
                NOW - 7200,
                NOW + startsIn,
                null,
                null,
                priority == 90_000 ? "JobSet/llama" : null));
        return id;
    }

    private static ShareRow share(
            String account, String user, int depth, double entitled, double used, Double fairShare) {
        return new ShareRow(
                account, user, null, depth, "1", entitled, 0, used, used, null, fairShare, Map.of(), Map.of(),
                Map.of());
    }
}
