package dev.fairlead.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Workstation;
import java.util.function.BiConsumer;

/** Whole processes of the packaged command line and of kubectl, with a short queue and with 10,000 jobs. */
public final class CommandLine {
    private CommandLine() {}

    public static void main(String[] arguments) {
        Figures figures = new Figures();
        Load load = new Load(20);
        Workstation shell = Workstation.ofAdministrator(load.cluster);
        String kubectl = Command.run("sh", "-c", "command -v kubectl").orFail();
        BiConsumer<String, String> time =
                (name, line) -> figures.put(name, Figures.median(11, () -> Figures.seconds(() -> shell.run(line))));
        load.fill(Load.GPUS_PER_NODE);
        load.queue(0, 20, 20);
        Load.settledWrites();

        time.accept("squeue_s", "squeue");
        time.accept("kubectl_get_s", kubectl + " get batchjobs");
        time.accept("scontrol_s", "scontrol show partition");
        time.accept("scontrol_from_s", "scontrol show partition --from=" + Checkout.file("examples/slurm-site"));
        time.accept("sbatch_s", "sbatch -p simulated --gres=gpu:1 --wrap=true");
        time.accept(
                "kubectl_create_s",
                "echo '%s' | sed s/NAME/j$RANDOM$RANDOM/ | %s create -f -"
                        .formatted(load.job("NAME", "gres: [gpu:1]"), kubectl));
        load.queue(20, 10_000, 200);
        Load.settledWrites();
        assertThat(shell.run("squeue -h").lines().count()).isGreaterThan(10_000);
        time.accept("squeue_10k_s", "squeue");
        time.accept("kubectl_get_10k_s", kubectl + " get batchjobs");
        figures.finish();
    }
}
