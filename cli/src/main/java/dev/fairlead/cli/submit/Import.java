package dev.fairlead.cli.submit;

import dev.fairlead.api.Account;
import dev.fairlead.api.Partition;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.input.SiteFiles;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.slurm.SlurmSite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description =
                "Prints a Slurm site's nodes, partitions, settings, accounts, usage and reservations as manifests. What it leaves out, and why, goes to standard error.",
        footer = {
            "  sacctmgr dump mycluster file=site/accounts.cfg",
            "  sacctmgr -P show qos > site/qos.txt",
            "  sshare -a -m -P > site/usage.txt",
            "  scontrol show assoc_mgr flags=assoc,qos > site/budgets.txt",
            "  SLURM_TIME_FORMAT=%%FT%%T%%z scontrol show reservation > site/reservations.txt",
            "  fairlead import /etc/slurm site/ --image ubuntu:24.04 > policy.yaml"
        })
public final class Import implements Callable<Integer> {
    private final Shell shell;

    @Parameters(
            arity = "1..*",
            paramLabel = "PATH",
            description =
                    "slurm.conf, gres.conf, topology.conf or topology.yaml, a sacctmgr dump and the output of the commands below, or folders of them. Any may be absent.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "The container image of every partition, for scripts that name none.")
    private @Nullable String image;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "yaml|json",
            description = "Default: yaml.")
    private Convert.Format format = Convert.Format.YAML;

    Import(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        SlurmSite site = SiteFiles.importFrom(paths);
        List<String> report = new ArrayList<>(site.report());
        List<Partition> partitions = site.objects().stream()
                .filter(Partition.class::isInstance)
                .map(Partition.class::cast)
                .toList();
        partitions.forEach(partition -> partition.getSpec().image = image);
        if (image == null && !partitions.isEmpty()) {
            report.add("The partitions have no image, so scripts must name one; --image sets it");
        }
        if (!partitions.isEmpty() && site.objects().stream().noneMatch(Account.class::isInstance)) {
            report.add("No file has accounts, so keep the chart's account default, without which no job runs");
        }
        Rulebook rules = Rulebook.of(site.objects());
        site.objects()
                .forEach(object -> rules.problem(object)
                        .ifPresent(problem -> report.add(
                                object.getKind() + " " + object.getMetadata().getName() + ": " + problem)));

        if (format == Convert.Format.JSON) {
            Documents.printJson(
                    new TreeMap<>(Map.of("apiVersion", "v1", "kind", "List", "items", site.objects())), shell.out());
        } else {
            site.objects().forEach(object -> shell.out().print(Documents.yaml(object)));
        }
        report.forEach(line -> shell.err().println(Printable.of(line)));
        return 0;
    }
}
