package dev.fairlead.agent;

import dev.fairlead.step.Step;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What srun reads for its tasks: its own input, or the file of {@code --input}, which only its own node need have. */
final class StepInputs implements Closeable {
    private final Console console;
    private final InputForwarder own = new InputForwarder();
    private final Map<Path, Source> files = new HashMap<>();
    private boolean readsOwn;

    private record Source(InputStream stream, InputForwarder forwarder) {}

    StepInputs(Console console) {
        this.console = console;
    }

    /** Before any task starts. */
    void open(Launch launch) throws IOException {
        Path file = launch.inputFile();
        if (file != null && !files.containsKey(file)) {
            try {
                files.put(file, new Source(new FileInputStream(file.toFile()), new InputForwarder()));
            } catch (FileNotFoundException failure) {
                throw new IOException("cannot read the input file " + failure.getMessage(), failure);
            }
        }
    }

    /** Returns the forwarder that must hear of this agent's answers. */
    InputForwarder connect(Launch launch, Step.Part part, Channel agent) {
        Source file = files.get(launch.inputFile());
        InputForwarder forwarder = file == null ? own : file.forwarder;
        if (part.tasks().stream().anyMatch(launch::forwardsInputTo)) {
            forwarder.add(agent);
            readsOwn |= file == null;
        }
        return forwarder;
    }

    void start() throws IOException {
        if (readsOwn) {
            own.start(console.input(), TaskInputs.ALL);
        }
        files.values().forEach(file -> file.forwarder.start(file.stream, TaskInputs.ALL));
    }

    @Override
    public void close() throws IOException {
        for (Source file : files.values()) {
            file.stream.close();
        }
    }
}
