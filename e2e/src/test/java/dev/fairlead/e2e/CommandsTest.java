package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Workstation;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Slurm's commands against the running operator, called as its users and their tools call them. */
class CommandsTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void whyExplainsAWaitAndScontrolChangesIt() {
        Workstation alice = Workstation.of(cluster, "alice");
        Job hog = cluster.submit("hog", "gres: [gpu:a100:3], timeLimit: 1h").awaitState("Running");
        Job job = alice.sbatch("--gres=gpu:a100:2 -t 10 -J $'red\\e[31m'", "#!/bin/sh\nsleep 1; echo at last")
                .awaitReason("Resources");
        String id = job.status("id");

        eventually(() -> assertThat(alice.run("fairlead why " + id)).contains("Resources", "gpu:a100:1"));
        assertThat(alice.run("squeue --start --me -h -o '%j %S'"))
                .matches("red\\S+31m 20\\S+")
                .doesNotContain("\033");
        assertThat(alice.attempt("sbatch --test-only --gres=gpu:h100:2 -c 4 --wrap=true")
                        .errors())
                .matches("sbatch: Job \\d+ to start at \\S+ using 4 processors on nodes node1 in partition default\n");
        assertThat(alice.attempt("sbatch --gres=gpu:h100:9 --wrap=true").refusal())
                .contains("Batch job submission failed", "h100");

        alice.run("scontrol hold %s && scontrol update JobId=%s TimeLimit=20".formatted(id, id));
        eventually(() ->
                assertThat(alice.run("scontrol show job " + id)).contains("Reason=JobHeldUser", "TimeLimit=00:20:00"));
        assertThat(Workstation.of(cluster, "bob").attempt("scancel " + id).refusal())
                .contains("Access/permission denied");
        alice.run("scontrol release " + id);
        var following = CompletableFuture.supplyAsync(() -> alice.run("fairlead logs -f " + id));
        hog.finish();
        job.awaitState("Completed");
        assertThat(following.join()).endsWith("at last");
        assertThat(cluster.get("batchjob/" + job.name())
                        .at("/spec/ttlSecondsAfterFinished")
                        .asInt())
                .isPositive();
    }

    @Test
    void theCallsOfWorkflowToolsGetTheAnswersThatTheyParseEvenAfterTheJobIsDeleted() {
        Workstation user = Workstation.of(cluster, "wf");
        String name = UUID.randomUUID().toString();
        Job job = user.sbatch(
                "--job-name %s --export=ALL --comment \"rule'; DROP TABLE runs\" --clusters all --array=0-1 --wckey=x --signal B:USR2@30 /dev/stdin"
                        .formatted(name),
                "#!/bin/sh\nexit $SLURM_ARRAY_TASK_ID");
        Job held = user.sbatch("-H --array=4-9%2", "#!/bin/sh\ntrue");
        String id = job.awaitState("Failed").status("id");
        String other = held.status("id");

        assertThat(user.run("squeue --noheader -o '%i %t' -t all -p default -u wf")
                        .lines())
                .contains(id + "_0 CD", id + "_1 F", other + "_[4-9%2] PD");
        job.delete();
        job.awaitGone();

        assertThat(user.run("sacct -o JobID,State --parsable2 -j %s -j %s".formatted(id, other))
                        .lines()
                        .filter(line -> !line.contains(".")))
                .containsExactly("JobID|State", id + "_0|COMPLETED", id + "_1|FAILED", other + "_[4-9%2]|PENDING");
        assertThat(user.run(
                        "sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime 2020-01-01T00:00 --endtime now --name "
                                + name))
                .matches("\\d+\\|COMPLETED\n\\d+\\|FAILED");
        assertThat(user.run(
                        "sacct --name=%s --parsable2 --noheader --format=JobID,JobName,Comment,Elapsed,TotalCPU,NNodes,NCPUS,MaxRSS,ReqMem"
                                .formatted(name)))
                .contains("|rule'; DROP TABLE runs|");
        assertThat(user.run("sacct -j %s_1 -n -X -o nodelist%%-256; sacct -j %s_1.0 --format=Reason --noheader"
                        .formatted(id, id)))
                .startsWith("node");
        assertThat(user.run(
                        "sacctmgr -n -s list user wf format=account%256; sshare -U --format Account%256 --noheader"))
                .contains("default");
        assertThat(user.run("sinfo -o %P; scontrol show config; scontrol show partition -M any"))
                .contains("default*", "MinJobAge", "MaxArraySize", "PartitionName=default");
        assertThat(user.run("sreport cluster AccountUtilizationByUser start=2020-01-01 end=now"))
                .contains("wf");
        assertThat(Api.parse(user.run("squeue --json -j " + other)).findValuesAsText("state"))
                .containsExactly("PENDING");
        user.run("scancel %s --clusters=all".formatted(other));
        held.awaitState("Cancelled");
    }

    @Test
    void anAdministratorDrainsANodeAndKubectlFindsThePlugin() {
        Workstation administrator = Workstation.ofAdministrator(cluster);
        cluster.afterwards(() -> administrator.run("scontrol update nodename=node2 state=resume"));

        administrator.run("scontrol update nodename=node2 state=drain reason='new fans'");

        String kubectl = Command.run("sh", "-c", "command -v kubectl").orFail();
        eventually(() ->
                assertThat(administrator.run(kubectl + " fairlead sinfo -R")).containsPattern("new fans .* node2"));
        cluster.apply("Reservation", "fans", "duration: 1h, nodes: node2, users: [bob]");
        eventually(() -> assertThat(administrator.run("scontrol show reservation"))
                .contains("ReservationName=fans", "Nodes=node2", "Users=bob"));
    }

    @Test
    void withoutTheLiveApiSqueueAnswersFromStatus() {
        Job job = cluster.submit("held", "hold: true").awaitReason("JobHeldUser");

        Command outsider = Workstation.of(cluster, "outsider")
                .attempt(
                        "sed -i 's/\"as\":\"outsider\"/&,\"as-groups\":[\"system:unauthenticated\"]/' $KUBECONFIG; squeue -h -o %i");

        assertThat(outsider.orFail()).isEqualTo(job.status("id"));
        assertThat(outsider.errors()).contains("fairlead-observer", "from the statuses");
    }

    @Test
    void doctorAndHelmTestPassAndDoctorNamesWhatIsWrong() {
        Workstation administrator = Workstation.ofAdministrator(cluster);
        Command.run("helm", "test", "fairlead", "--namespace=" + Release.NAMESPACE, "--timeout=60s")
                .orFail();
        cluster.apply("Account", "orphan", "parent: nobody");
        cluster.patch("node/node1", "spec: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}");
        cluster.patch("node/node2", "spec: {taints: [{key: team, value: vision, effect: NoSchedule}]}");

        eventually(() -> assertThat(administrator.run("fairlead doctor"))
                .contains(
                        "node1: 8 simulated cards in service",
                        "Account/orphan",
                        "node2: no partition's jobs get past team=vision:NoSchedule",
                        "not durable",
                        "fix: set history.volume")
                .doesNotContain("nvidia.com/gpu=present"));

        Command guest = administrator.attempt("sed -i 's/\"as\":\"\"/\"as\":\"guest\"/' $KUBECONFIG; fairlead doctor");
        assertThat(guest.exitCode()).isEqualTo(1);
        assertThat(guest.output()).contains("--clusterrole=fairlead-user --user=guest", "not checked");
    }

    @Test
    void theDashboardServesTheClusterWithTheUsersCredentials() {
        Job job = cluster.submit("shown", "gres: [gpu:a100:1]").awaitState("Running");
        String id = job.status("id");

        List<JsonNode> answers = Workstation.of(cluster, "alice")
                .run("""
                    fairlead dashboard --no-open >address & trap "kill $!" EXIT
                    until [ -s address ]; do kill -0 $! || exit; sleep 0.1; done; IFS=/: read -r _ _ _ host port path <address
                    get() { exec 3<>/dev/tcp/$host/$port; printf 'GET /%s/%s HTTP/1.0\\r\\n\\r\\n' ${path%/} "$1" >&3; tail -n 1 <&3; echo; }
                    get contents; get job?id=""" + id)
                .lines()
                .map(Api::parse)
                .toList();

        JsonNode contents = answers.getFirst();
        assertThat(contents.at("/queue/jobs").findValuesAsText("name")).contains("shown");
        assertThat(contents.at("/cluster/nodes").findValuesAsText("job")).contains(id);
        assertThat(contents.at("/occupancy/idleCards").isArray()).isTrue();
        JsonNode report = answers.getLast();
        assertThat(report.at("/why/0").asText()).startsWith("Job " + id + " (shown) is RUNNING.");
        assertThat(report.at("/attempts/0/detail/shares/0/node").asText()).isEqualTo("node2");
    }
}
