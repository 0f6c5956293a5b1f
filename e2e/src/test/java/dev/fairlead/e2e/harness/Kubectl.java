package dev.fairlead.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** kubectl, as some user and in some namespace. */
public final class Kubectl {
    static final Kubectl ADMINISTRATOR = new Kubectl(List.of(), "");

    private final List<String> options;
    private final String input;

    private Kubectl(List<String> options, String input) {
        this.options = options;
        this.input = input;
    }

    public Kubectl in(String namespace) {
        return with("--namespace=" + namespace);
    }

    /** With this user's rights and no others. */
    public Kubectl as(String user) {
        return with("--as=" + user);
    }

    /** As the only user that may create pods with allocations. */
    public Kubectl asOperator() {
        return as("system:serviceaccount:" + Release.NAMESPACE + ":fairlead-operator");
    }

    /** With a token such as the pod has, which names the pod and its node. */
    public Kubectl asPod(Pod pod) {
        String token = ADMINISTRATOR
                .in(pod.json().at("/metadata/namespace").asText())
                .run(
                        "create",
                        "token",
                        pod.json().at("/spec/serviceAccountName").asText(),
                        "--bound-object-kind=Pod",
                        "--bound-object-name=" + pod.name());
        JsonNode config = Api.parse(ADMINISTRATOR.run("config", "view", "--minify", "--flatten", "--output=json"));
        ((ObjectNode) config.at("/users/0")).putObject("user").put("token", token.strip());
        try {
            Path file = Files.writeString(Files.createTempFile("e2e", ".kubeconfig"), config.toString());
            file.toFile().deleteOnExit();
            return with("--kubeconfig=" + file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With this text on standard input, for {@code -f -}. */
    public Kubectl given(String text) {
        return new Kubectl(options, text);
    }

    /** Returns what kubectl printed, and fails the test if kubectl fails. */
    public String run(String... arguments) {
        return attempt(arguments).orFail();
    }

    /** Returns kubectl's complaint, and fails the test if it has none. */
    public String refused(String... arguments) {
        return attempt(arguments).refusal();
    }

    public Command attempt(String... arguments) {
        var words = Stream.of(List.of("kubectl"), options, List.of(arguments)).flatMap(List::stream);
        return Command.run(words.toList(), input);
    }

    private Kubectl with(String option) {
        return new Kubectl(Stream.concat(options.stream(), Stream.of(option)).toList(), input);
    }
}
