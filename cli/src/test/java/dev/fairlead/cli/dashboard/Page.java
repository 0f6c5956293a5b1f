package dev.fairlead.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The dashboard as a user has it in a browser. Its clock stands still, and an error in its script fails the test. */
public final class Page implements BeforeEachCallback, AfterEachCallback {
    static final int WIDE = 1280;
    static final int NARROW = 390;

    /** Counted and not timed, so that a machine that stands still fails nothing. */
    private static final int MOST_LOOKS = 6000;

    private static final Map<String, Integer> KEY_CODES = Map.of("Tab", 9, "Enter", 13, "Escape", 27);

    private final Browser browser = Browser.shared();
    private PageServer server;

    @Override
    public void beforeEach(ExtensionContext context) {
        resize(WIDE, 860);
        prefer("light");
        liveIn("UTC");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stopServer();
        assertThat(strings("window.harness?.errors.splice(0) ?? []")).isEmpty();
    }

    void stopServer() {
        if (server != null) {
            server.close();
        }
        server = null;
    }

    URI serve(ClusterReader.Routes cluster) {
        try {
            stopServer();
            server = new PageServer(0, new ClusterReader(cluster));
            return server.address();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void open(ClusterReader.Routes cluster) {
        open(serve(cluster));
        assertThat(texts("#trouble")).isEmpty();
    }

    /** Returns once the first answer, or failure, is shown. */
    public void open(URI address) {
        evaluate("window.isFormer = true");
        browser.call("Page.navigate", Map.of("url", address.toString()));
        await("!window.isFormer && /ago|No data/.test(document.getElementById('age')?.textContent)");
    }

    public URI address() {
        return URI.create(evaluate("location.href").asText());
    }

    void resize(int width, int height) {
        browser.call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    void prefer(String scheme) {
        browser.call(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    void liveIn(String zone) {
        browser.call("Emulation.setTimezoneOverride", Map.of("timezoneId", zone));
    }

    /** Moves the page's clock, and fires the timers that are due. */
    void advance(int seconds) {
        evaluate("harness.advance(" + seconds * 1000 + ")");
    }

    /** Replaces what the search box holds, by keyboard. */
    public void search(String words) {
        evaluate("document.activeElement.blur()");
        browser.call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", "/", "text", "/"));
        browser.call("Input.insertText", Map.of("text", words));
    }

    void press(String key) {
        String text = key.equals("Enter") ? "\r" : "";
        browser.call(
                "Input.dispatchKeyEvent",
                Map.of("type", "keyDown", "key", key, "text", text, "windowsVirtualKeyCode", KEY_CODES.get(key)));
    }

    void tabTo(String selector) {
        String isThere = "document.activeElement.matches(" + quoted(selector) + ")";
        for (int presses = 0; !evaluate(isThere).asBoolean(); presses++) {
            assertThat(presses).as("presses of Tab to reach " + selector).isLessThan(100);
            press("Tab");
        }
    }

    public void click(String selector) {
        JsonNode at = centre(selector);
        for (String type : List.of("mousePressed", "mouseReleased")) {
            browser.call(
                    "Input.dispatchMouseEvent",
                    Map.of("type", type, "x", at.get("x"), "y", at.get("y"), "button", "left", "clickCount", 1));
        }
    }

    /** The tap's times are given, or a busy machine would make it a long press. */
    void tap(String selector) {
        JsonNode at = centre(selector);
        double now = System.currentTimeMillis() / 1000.0;
        Map<String, ?> down = Map.of("type", "touchStart", "touchPoints", List.of(at), "timestamp", now);
        Map<String, ?> up = Map.of("type", "touchEnd", "touchPoints", List.of(), "timestamp", now + .01);
        browser.callTogether("Input.dispatchTouchEvent", List.of(down, up));
    }

    private JsonNode centre(String selector) {
        return evaluate("Promise.resolve(harness.centre(" + quoted(selector)
                + ")).then(at => harness.painted().then(() => at))");
    }

    /** What each visible element reads, with single spaces. */
    public List<String> texts(String selector) {
        return strings("harness.texts(" + quoted(selector) + ")");
    }

    public String text(String selector) {
        return String.join(" | ", texts(selector));
    }

    /** What a screen reader calls each. */
    public List<String> names(String selector) {
        return strings("harness.names(" + quoted(selector) + ")");
    }

    List<String> clipped(String selector) {
        assertThat(texts(selector)).isNotEmpty();
        return strings("harness.clipped(" + quoted(selector) + ")");
    }

    boolean isInView(String selector) {
        return evaluate("harness.isInView(" + quoted(selector) + ")").asBoolean();
    }

    public void awaitText(String selector, String part) {
        await("harness.texts(" + quoted(selector) + ").join().includes(" + quoted(part) + ")");
    }

    void await(String condition) {
        for (int looks = 0; looks < MOST_LOOKS; looks++) {
            // It fails while the page is being replaced.
            JsonNode answer = browser.send("Runtime.evaluate", Map.of("expression", condition));
            if (answer.at("/result/result/value").asBoolean()) {
                return;
            }
            LockSupport.parkNanos(10_000_000);
        }
        throw new AssertionError("never true: " + condition + "\nThe page reads: " + text("body"));
    }

    List<String> strings(String expression) {
        return evaluate(expression).valueStream().map(JsonNode::asText).toList();
    }

    JsonNode evaluate(String expression) {
        JsonNode answer = browser.call(
                "Runtime.evaluate", Map.of("expression", expression, "awaitPromise", true, "returnByValue", true));
        assertThat(answer.at("/exceptionDetails/exception/description").asText())
                .isEmpty();
        return answer.at("/result/value");
    }

    /** It is left in target/. */
    void screenshot(String name) throws IOException {
        JsonNode image = browser.call("Page.captureScreenshot", Map.of());
        Files.write(
                Path.of("target", name + ".png"),
                Base64.getDecoder().decode(image.path("data").asText()));
    }

    private static String quoted(String text) {
        return Json.text(TextNode.valueOf(text));
    }
}
