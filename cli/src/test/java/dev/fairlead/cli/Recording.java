package dev.fairlead.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** A session with Slurm. A line with - is only Slurm's, one with + only Fairlead's, and one with # a comment. */
final class Recording {
    private Recording() {}

    /** Each command, with what Fairlead should print. */
    static Stream<Arguments> commandsIn(Path file) throws IOException {
        String ours = Files.readString(file).replaceAll("(?m)^(#|-(?!--)).*\n|^\\+", "");
        return Stream.of(ours.split("(?m)^\\$ ", -1))
                .skip(1)
                .map(entry -> Arguments.of((Object[]) entry.split("\n", 2)));
    }
}
