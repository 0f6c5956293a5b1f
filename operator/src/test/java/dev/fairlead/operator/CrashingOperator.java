package dev.fairlead.operator;

import java.util.Random;

/** An operator in memory that is started again after each crash, and now and then stays down for a while. */
final class CrashingOperator implements AutoCloseable {
    private final MemoryCluster cluster;
    private final TroubledServer server;
    private final Random random;
    private MemoryOperator operator;
    private int crashes;
    private int downUntil;

    CrashingOperator(MemoryCluster cluster, TroubledServer server, Random random) {
        this.cluster = cluster;
        this.server = server;
        this.random = random;
    }

    void work(int second) {
        if (second >= downUntil && !survives() && random.nextInt(40) == 0) {
            downUntil = second + random.nextInt(25);
        }
    }

    int crashes() {
        return crashes;
    }

    @Override
    public void close() {
        if (operator != null) {
            operator.kill();
        }
    }

    private boolean survives() {
        for (int life = 0; life < 5; life++) {
            try {
                operator = operator == null ? new MemoryOperator(cluster, server, random) : operator;
                operator.work();
                return life == 0;
            } catch (TroubledServer.Crash _) {
                operator = null;
                crashes++;
            }
        }
        return false;
    }
}
