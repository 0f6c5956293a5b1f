package dev.fairlead.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Workstation;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Runs the checks of e2e/bench/clients as an ordinary user, with each client at the same path inside her jobs. */
public final class Clients {
    /** Most of a check is waiting, and more than two would starve the kubelets of a small machine. */
    private static final int AT_ONCE = 2;

    private static final int PATIENCE_SECONDS = 600;

    private final Workstation alice;
    private final String address;

    private Clients(Workstation alice, String address) {
        this.alice = alice;
        this.address = address;
    }

    /** Takes the folder that has all the clients, and then NAME=FOLDER for each that is to be checked. */
    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        Cluster cluster = new Cluster().open("");
        cluster.apply("Partition", "main", partition(arguments[0]));
        cluster.apply("Identity", "alice", "uid: 2001");
        // In the cluster in namespaces, the API server is where this program runs.
        String server =
                cluster.kubectl().run("config", "view", "--minify", "-o=jsonpath={.clusters[0].cluster.server}");
        Clients clients =
                new Clients(Workstation.of(cluster, "alice"), URI.create(server).getHost());

        List<Callable<List<String>>> checks = Stream.of(arguments)
                .skip(1)
                .map(argument -> argument.split("=", 2))
                .<Callable<List<String>>>map(client -> () -> clients.check(client[0], client[1]))
                .toList();
        List<String> verdicts = new ArrayList<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE)) {
            for (Future<List<String>> checked : threads.invokeAll(checks)) {
                verdicts.addAll(checked.get());
            }
        }
        long failed = verdicts.stream().filter(Clients::isFailure).count();
        if (failed > 0) {
            System.out.println("The cluster's logs and objects are in " + cluster.saveEvidence("clients"));
        }
        cluster.close();
        System.out.printf("{\"passed\": %d, \"failed\": %d}%n", verdicts.size() - failed, failed);
        System.exit(failed == 0 ? 0 : 1);
    }

    /**
     * The image has little but bash, so jobs borrow this machine's tools. Most are kept out of /usr/bin, where srun must
     * be mounted, but R knows no other place for which.
     */
    private static String partition(String clients) {
        return Workstation.PARTITION + """
            , template: {spec: {
              containers: [{name: job, volumeMounts: [
                {name: clients, mountPath: %1$s, readOnly: true},
                {name: libraries, mountPath: /usr/lib, readOnly: true},
                {name: which, mountPath: /usr/bin/which, readOnly: true},
                {name: tools, mountPath: /usr/local/bin, readOnly: true}]}],
              volumes: [
                {name: clients, hostPath: {path: %1$s}},
                {name: libraries, hostPath: {path: /usr/lib}},
                {name: which, hostPath: {path: /usr/bin/which}},
                {name: tools, hostPath: {path: /usr/bin}}]}}""".formatted(clients).replace('\n', ' ');
    }

    /** Returns a line for each check, which begins with ok or FAIL. */
    private List<String> check(String client, String installed) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Path work = alice.home().resolve(client);
        Command.run("cp", "-r", Checkout.file("e2e/bench/clients").toString(), work.toString())
                .orFail();
        Command.run("chmod", "-R", "a+rwX", work.toString()).orFail();
        String line =
                "cd %s && HOME=$PWD USER=alice SBATCH_PARTITION=main SUBMIT_ADDRESS=%s timeout -k 10 %d bash check.sh %s %s </dev/null"
                        .formatted(client, address, PATIENCE_SECONDS, client, installed);
        Path log = work.resolve("check.log");
        int code = new ProcessBuilder(alice.words(line))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();

        List<String> printed =
                new String(Files.readAllBytes(log), UTF_8).lines().toList();
        List<String> verdicts = new ArrayList<>(printed.stream()
                .filter(text -> text.startsWith("ok   ") || isFailure(text))
                .toList());
        if (code != 0 || verdicts.isEmpty()) {
            verdicts.add("FAIL it stopped before its last check, with the exit code " + code);
        }
        Path kept = Files.createDirectories(Checkout.file("e2e/target/clients")).resolve(client);
        Command.run("rm", "-rf", kept.toString()).orFail();
        Command.run("cp", "-r", work.toString(), kept.toString()).orFail();

        List<String> report = new ArrayList<>();
        report.add("== %s, %d s".formatted(client, (System.nanoTime() - start) / 1_000_000_000));
        report.addAll(verdicts);
        if (verdicts.stream().anyMatch(Clients::isFailure)) {
            report.add("Its files are in " + kept + ". Its output ends:");
            printed.stream().skip(Math.max(0, printed.size() - 15)).forEach(text -> report.add("    " + text));
        }
        System.out.println(String.join("\n", report));
        return verdicts;
    }

    private static boolean isFailure(String line) {
        return line.startsWith("FAIL ");
    }
}
