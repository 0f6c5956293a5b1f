package dev.fairlead.cli.submit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.step.Exports;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "convert",
        description = "Prints a batch script as a BatchJob manifest. It needs no cluster.",
        footer = "  fairlead convert train.sh | kubectl apply -f -")
public final class Convert implements Callable<Integer> {
    enum Format {
        YAML,
        JSON
    }

    private final Shell shell;

    @Parameters(index = "0", paramLabel = "SCRIPT", description = "The script; - for standard input.")
    private String file = "";

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Its arguments.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "yaml|json",
            description = "Default: yaml.")
    private Format format = Format.YAML;

    Convert(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        JobScript script = JobScript.read(file, shell.directory(), shell.in());
        JobOptions written = JobOptions.of(ComponentOptions.carryOver(script.components()));
        SbatchOptions options = written.whole();
        ObjectNode manifest = JobManifest.of(shell, written, script, arguments);
        options.get("namespace")
                .ifPresent(namespace -> manifest.withObjectProperty("metadata").put("namespace", namespace));
        Exports.parse(options.get("export").orElse(""))
                .values()
                .forEach((name, value) -> manifest.withObjectProperty("spec")
                        .withObjectProperty("env")
                        .put(name, value));
        if (format == Format.JSON) {
            Documents.printJson(manifest, shell.out());
        } else {
            shell.out().print(Documents.yaml(manifest));
        }
        return 0;
    }
}
