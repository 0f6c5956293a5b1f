package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.StepEvent;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Appends to the pod's step log, which the device plugin reads. No fault of it may harm the job. */
final class StepLog {
    private final Path file;
    private boolean failing;

    StepLog(PodPaths paths) {
        this.file = paths.stepLog();
    }

    synchronized void append(StepEvent event) {
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write((event + "\n").getBytes(UTF_8));
            failing = false;
        } catch (IOException failure) {
            // A pod of an earlier operator has no such volume.
            if (!failing && Files.exists(file.getParent())) {
                System.err.println("fairlead: error: steps will be missing from sacct: " + failure.getMessage());
            }
            failing = true;
        }
    }
}
