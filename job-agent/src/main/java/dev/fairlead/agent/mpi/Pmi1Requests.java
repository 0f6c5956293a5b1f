package dev.fairlead.agent.mpi;

import java.io.IOException;
import java.net.ProtocolException;

/** Answers the requests of PMI 1.1. Spawning and the publishing of names are refused. */
record Pmi1Requests(PmiServer server) {
    /** A spawn of several programs comes in as many requests, and has one answer. */
    static boolean wantsAnswer(PmiCommand request) {
        return request.get("totspawns").equals(request.get("spawnssofar"));
    }

    PmiCommand answer(PmiCommand request) throws IOException, InterruptedException {
        return switch (request.name()) {
            case "init" -> done("response_to_init").with("pmi_version", 1).with("pmi_subversion", 1);
            case "get_maxes" ->
                PmiCommand.named("maxes")
                        .with("kvsname_max", PmiServer.LONGEST_NAME)
                        .with("keylen_max", PmiServer.LONGEST_KEY)
                        .with("vallen_max", PmiServer.LONGEST_VALUE);
            case "get_appnum" -> done("appnum").with("appnum", server.node().program());
            case "get_universe_size" ->
                done("universe_size").with("size", server.layout().size());
            case "get_my_kvsname" ->
                done("my_kvsname").with("kvsname", server.layout().name());
            case "put" ->
                server.put(request.get("key"), request.get("value"))
                        ? done("put_result")
                        : refused("put_result", "too_large");
            case "get" ->
                server.get(request.get("key"))
                        .map(value -> done("get_result").with("value", value))
                        .orElseGet(() -> refused("get_result", "key_not_found"));
            case "barrier_in" -> {
                server.barrier();
                yield done("barrier_out");
            }
            case "finalize" -> done("finalize_ack");
            case "spawn", "publish_name", "unpublish_name", "lookup_name" ->
                refused(request.name().replace("_name", "") + "_result", "not_supported_by_srun");
            default -> throw new ProtocolException("PMI-1 has no such request");
        };
    }

    private static PmiCommand done(String name) {
        return PmiCommand.named(name).with("rc", 0);
    }

    private static PmiCommand refused(String name, String why) {
        return PmiCommand.named(name).with("rc", -1).with("msg", why);
    }
}
