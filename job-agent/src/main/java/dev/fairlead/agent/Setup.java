package dev.fairlead.agent;

import dev.fairlead.step.Briefing;
import dev.fairlead.step.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** The init container's work: it brings the programs, the submitter's variables and a key into the pod. */
record Setup(PodPaths paths) {

    int run(Path programs) throws IOException {
        copy(programs, paths.programs());
        if (!Files.exists(paths.annotation("briefing"))) {
            return 0; // a login pod
        }
        Briefing briefing = paths.briefing();
        if (Files.exists(paths.secret())) {
            byte[] variables = Files.readAllBytes(paths.secret());
            if (briefing.environmentSha256() != null
                    && !briefing.environmentSha256().equals(Variables.sha256(variables))) {
                throw new IOException("the Secret of spec.environmentSecret does not match spec.environmentSha256");
            }
            Files.write(paths.environment(), variables);
        }
        if (briefing.nodes().size() > 1) {
            paths.writeTerminationMessage(PodTls.createKey(paths));
        }
        return 0;
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Path copy = to.resolve(from.relativize(file).toString());
                if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
                    Files.createDirectories(copy);
                } else {
                    // The JVM's class cache is valid only while the times of the jars stay as they were.
                    Files.copy(
                            file,
                            copy,
                            LinkOption.NOFOLLOW_LINKS,
                            StandardCopyOption.REPLACE_EXISTING,
                            StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
    }
}
