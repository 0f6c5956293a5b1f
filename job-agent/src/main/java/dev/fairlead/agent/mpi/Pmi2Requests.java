package dev.fairlead.agent.mpi;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Answers one rank's requests of PMI 2.0. Spawning, connecting and the publishing of names are refused. */
record Pmi2Requests(PmiServer server, int rank) {
    PmiCommand welcome(PmiCommand request) {
        return answerTo(request, 0)
                .with("pmi-version", 2)
                .with("pmi-subversion", 0)
                .with("rank", rank)
                .with("size", server.layout().size())
                .with("appnum", server.node().program())
                .with("debugged", "FALSE")
                .with("pmiverbose", "FALSE");
    }

    PmiCommand answer(PmiCommand request) throws IOException, InterruptedException {
        String key = request.get("key");
        return switch (request.name()) {
            case "fullinit" -> welcome(request);
            case "job-getid" ->
                answerTo(request, 0).with("jobid", server.layout().name());
            case "kvs-put" -> stored(request, server.put(key, request.get("value")));
            case "kvs-get" -> found(request, server.get(key));
            case "kvs-fence" -> {
                server.barrier();
                yield answerTo(request, 0);
            }
            case "info-putnodeattr" -> stored(request, server.putOnNode(rank, key, request.get("value")));
            case "info-getnodeattr" ->
                found(request, nodeAttribute(key, request.get("wait").equalsIgnoreCase("TRUE")));
            case "info-getjobattr" ->
                found(
                        request,
                        key.equals("universeSize")
                                ? Optional.of(Integer.toString(server.layout().size()))
                                : server.get(key));
            case "finalize" -> answerTo(request, 0);
            default -> answerTo(request, -1).with("errmsg", "not supported by srun");
        };
    }

    private Optional<String> nodeAttribute(String key, boolean await) throws InterruptedException {
        List<Integer> ranks = server.node().ranks();
        return switch (key) {
            case "localRanksCount" -> Optional.of(Integer.toString(ranks.size()));
            case "localRanks" -> Optional.of(ranks.stream().map(String::valueOf).collect(joining(",")));
            default -> server.getOnNode(rank, key, await);
        };
    }

    private static PmiCommand stored(PmiCommand request, boolean fits) {
        return fits ? answerTo(request, 0) : answerTo(request, -1).with("errmsg", "too large");
    }

    private static PmiCommand found(PmiCommand request, Optional<String> value) {
        return value.map(text -> answerTo(request, 0).with("found", "TRUE").with("value", text))
                .orElseGet(() -> answerTo(request, 0).with("found", "FALSE"));
    }

    /** A client with several threads tells by {@code thrid} whose answer it is. */
    private static PmiCommand answerTo(PmiCommand request, int code) {
        PmiCommand answer = PmiCommand.named(request.name() + "-response");
        return (request.get("thrid").isEmpty() ? answer : answer.with("thrid", request.get("thrid"))).with("rc", code);
    }
}
