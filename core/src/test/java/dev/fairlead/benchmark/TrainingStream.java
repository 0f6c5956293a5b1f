package dev.fairlead.benchmark;

import java.util.Random;

/** A seeded stream of jobs for nodes of 4 GPUs. Each runs for 30 minutes to 8 hours, and asks for up to twice that. */
final class TrainingStream {
    /** How many in 100 jobs have one node, 2 to 7 nodes, and 8 to 16; the rest have 32 to 256. */
    record Mix(int single, int small, int medium) {
        /** Jobs below 8 nodes do 19% of the work. */
        static final Mix MANY_SMALL = new Mix(55, 25, 14);

        /** They do 5%, too little to fill the two nodes that segments of 4 and 16 leave in each rack. */
        static final Mix FEW_SMALL = new Mix(35, 15, 34);

        /** The share of the GPU time that goes to jobs whose nodes may lie anywhere, in a long stream. */
        double smallShare() {
            TrainingStream stream = new TrainingStream(this, 0);
            double ofSmall = 0;
            double ofAll = 0;
            for (int count = 0; count < 1_000_000; count++) {
                Job job = stream.next();
                int work = job.nodes * job.gpusPerNode * job.runMinutes;
                ofSmall += job.segment() == 1 ? work : 0;
                ofAll += work;
            }
            return ofSmall / ofAll;
        }
    }

    record Job(int nodes, int gpusPerNode, int runMinutes, int limitMinutes) {
        /** As in NVIDIA's study: 16 nodes from 128 GPUs on, 4 from 32 on, and else 1. */
        int segment() {
            return nodes >= 32 ? 16 : nodes >= 8 ? 4 : 1;
        }

        String options(boolean withSegments) {
            return "-N %d --gres=gpu:%d -c %d --mem=%dG -t %d%s"
                    .formatted(
                            nodes,
                            gpusPerNode,
                            32 * gpusPerNode,
                            200 * gpusPerNode,
                            limitMinutes,
                            withSegments ? " --segment=" + segment() : "");
        }
    }

    /** Times are multiples of this, so that no node idles between two passes. */
    static final int STEP_MINUTES = 10;

    private static final int[] LARGE = {32, 32, 32, 32, 32, 64, 64, 64, 64, 128, 128, 256};

    private final Mix mix;
    private final Random random;

    TrainingStream(Mix mix, long seed) {
        this.mix = mix;
        random = new Random(seed);
    }

    Job next() {
        int kind = random.nextInt(100) - mix.single;
        int nodes;
        if (kind < mix.small) {
            nodes = kind < 0 ? 1 : random.nextInt(2, 8);
        } else {
            nodes = kind < mix.small + mix.medium ? 4 * random.nextInt(2, 5) : LARGE[random.nextInt(LARGE.length)];
        }
        int steps = random.nextInt(3, 49);
        return new Job(
                nodes,
                nodes == 1 ? 1 << random.nextInt(3) : 4,
                STEP_MINUTES * steps,
                STEP_MINUTES * random.nextInt(steps, 2 * steps + 1));
    }
}
