package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.shell.Shell;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Runs the everyday commands against a made-up API server on loopback and with {@code --from}, so that the build can
 * record the classes that they load. Its argument is a PKCS12 file with the entry {@code key}, under the password
 * {@code training}.
 */
final class TrainingRun {
    private static final char[] PASSWORD = "training".toCharArray();
    private static final List<String> COMMANDS = List.of(
            "squeue",
            "squeue --me --start",
            "squeue --json",
            "sacct",
            "sinfo",
            "sshare",
            "scancel 1",
            "sbatch --gres=gpu:1 -t 5 --mem=1G --wrap=true",
            "scontrol show hostnames n[1-2]",
            "scontrol show job",
            "scontrol show partition --from=slurm",
            "sacctmgr show assoc --from=slurm",
            "sshare -a --from=slurm",
            "sinfo --from=slurm",
            "sinfo --from=manifests");
    private static final Map<String, String> SITE_FILES = Map.of(
            "slurm/slurm.conf", """
        PriorityType=priority/multifactor
        PriorityWeightFairshare=1
        DefMemPerCPU=1024
        NodeName=n[1-2] CPUs=2 RealMemory=4096 Features=a Gres=gpu:a:1
        PartitionName=a Nodes=n[1-2] Default=YES MaxTime=1-0
        """, "slurm/accounts.cfg", """
        Cluster - 'a':Fairshare=1:QOS='normal'
        Parent - 'root'
        Account - 'a':Fairshare=1:GrpTRES=cpu=2
        Parent - 'a'
        User - 'a':DefaultAccount='a':MaxJobs=1
        """, "slurm/usage.txt", """
        Account|User|RawUsage
        a|a|1
        """, "manifests/site.yaml", """
        ---
        {kind: NodeProfile, metadata: {name: a}, spec: {nodeNames: [n1], cpus: 2, memory: 4Gi}}
        ---
        {kind: Partition, metadata: {name: a}, spec: {maxTime: 1h}}
        ---
        {kind: Account, metadata: {name: a}, spec: {users: [{name: a}]}}
        """);
    private static final String ROWS = """
        {"now": 9, "warnings": [], "jobs": [{"id": 1, "rawId": 1, "name": "a", "namespace": "a", "object": "a", "account": "a",
          "partition": "a", "qos": "a", "state": "PENDING", "reason": "None", "timeLimit": 60, "start": 1,
          "detail": {"uid": "a", "message": "", "requested": {"cpu": 1}, "allocated": {}, "shares": [], "options": {}}}]}""";
    private static final Map<String, String> ANSWERS = Map.of(
            LiveApi.JOBS,
            ROWS,
            LiveApi.HISTORY,
            ROWS,
            LiveApi.CLUSTER,
            "{\"nodes\": [], \"partitions\": [], \"reservations\": []}",
            LiveApi.SHARES,
            "{\"rows\": [{\"account\": \"root\", \"shares\": \"\", \"limitMinutes\": {}, \"usedMinutes\": {}, \"runningMinutes\": {}}]}",
            LiveApi.PERSON,
            "{\"name\": \"a\", \"accounts\": []}",
            LiveApi.TRIAL,
            "{\"reason\": \"None\", \"message\": \"\"}");
    /** Will do for every object of Kubernetes that the commands ask for. */
    private static final String ANY_OBJECT = """
        {"metadata": {"name": "a", "annotations": {"fairlead.dev/namespace": "a"}}, "data": {"token": "YQ=="},
         "status": {"id": 1, "userInfo": {"username": "a"}}}""";

    private TrainingRun() {}

    public static void main(String[] arguments) throws IOException, GeneralSecurityException {
        Path file = Path.of(arguments[0]);
        KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD);
        HttpsServer server = serve(keys);
        String certificate = pem("CERTIFICATE", keys.getCertificate("key").getEncoded());
        Path config = Files.writeString(file.resolveSibling("kubeconfig"), """
            apiVersion: v1
            kind: Config
            preferences: {}
            current-context: a
            contexts:
            - name: a
              context: {cluster: a, user: a}
            clusters: [{name: a, cluster: {server: "https://127.0.0.1:%d", certificate-authority-data: %s}}]
            users: [{name: a, user: {client-certificate-data: %s, client-key-data: %s}}]
            """.formatted(
                        server.getAddress().getPort(),
                        certificate,
                        certificate,
                        pem("PRIVATE KEY", keys.getKey("key", PASSWORD).getEncoded())));
        for (Map.Entry<String, String> each : SITE_FILES.entrySet()) {
            Path path = file.resolveSibling(each.getKey());
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.writeString(path, each.getValue());
        }
        Shell own = Shell.ofProcess();
        Shell shell = new Shell(
                Map.of("KUBECONFIG", config.toString()),
                file.toAbsolutePath().resolveSibling("."),
                own.in(),
                own.out(),
                own.err(),
                own.clock());
        System.exit(COMMANDS.stream()
                .mapToInt(command -> Main.run(shell, command.split(" ", -1)))
                .sum());
    }

    private static HttpsServer serve(KeyStore keys) throws IOException, GeneralSecurityException {
        KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        own.init(keys, PASSWORD);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(own.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream body = new GZIPOutputStream(exchange.getResponseBody())) {
                body.write(ANSWERS.getOrDefault(
                                exchange.getRequestURI().getPath().replaceFirst(".*/proxy", ""), ANY_OBJECT)
                        .getBytes(UTF_8));
            }
        });
        server.start();
        return server;
    }

    private static String pem(String kind, byte[] der) {
        String text = "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(der), kind);
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
