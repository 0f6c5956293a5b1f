package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.step.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The shell script that starts this JVM. It unsets what would disturb Java, such as JAVA_TOOL_OPTIONS. */
final class Launcher {
    private Launcher() {}

    /** The variables that the script itself was started with. It leaves them in a file, which this deletes. */
    static Map<String, String> takeEnvironment() throws IOException {
        String name = System.getProperty("fairlead.environment");
        if (name == null) {
            return System.getenv(); // the agent's own image starts Java without the script
        }
        Path file = Path.of(name);
        try {
            return Variables.unpack(new String(Files.readAllBytes(file), UTF_8));
        } finally {
            Files.delete(file);
        }
    }
}
