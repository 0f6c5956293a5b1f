package dev.fairlead.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever points into the manual, or from it into the checkout, finds its target. */
class ManualLinksTest {
    private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
    private static final Set<String> SKIPPED = Set.of(".git", ".idea", "target", "dist", "ManualLinksTest.java");

    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
    private static final Pattern MENTION = Pattern.compile("(?<![\\w./-])(?:\\.\\./)*(docs/[\\w./#-]*\\w)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    @Test
    void everyLinkAndEveryPageThatTheSourceNamesExists() throws IOException {
        assertThat(brokenIn(CHECKOUT)).isEmpty();
    }

    @Test
    void everyPageIsInTheIndex() throws IOException {
        Path manual = CHECKOUT.resolve("docs");
        List<String> pages = filesIn(manual).stream()
                .map(page -> manual.relativize(page).toString())
                .filter(page -> page.endsWith(".md") && !page.equals("README.md"))
                .toList();

        assertThat(found(RELATIVE_LINK, prose(manual.resolve("README.md")))).containsAll(pages);
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path root) throws IOException {
        Files.writeString(Files.createDirectory(root.resolve("docs")).resolve("a.md"), """
            ## What's `sbatch`?
            [sound](#whats-sbatch), [outside](https://example.org), [no file](b.md), [no heading](a.md#comment)
            ```sh
            # comment
            ```
            """);
        Files.writeString(root.resolve("values.yaml"), "# See docs/a.md. Or see docs/c.md.");

        assertThat(brokenIn(root))
                .containsExactlyInAnyOrder("docs/a.md: b.md", "docs/a.md: a.md#comment", "values.yaml: docs/c.md");
    }

    private static List<String> brokenIn(Path root) throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path file : filesIn(root)) {
            boolean isPage = file.toString().endsWith(".md");
            for (String link : isPage ? found(RELATIVE_LINK, prose(file)) : found(MENTION, text(file))) {
                String[] parts = link.split("#", 2);
                Path target =
                        !isPage ? root.resolve(parts[0]) : parts[0].isEmpty() ? file : file.resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
                    broken.add(root.relativize(file) + ": " + link);
                }
            }
        }
        return broken;
    }

    /** As GitHub makes them: a heading that is repeated gets -1, -2 and so on. */
    private static Set<String> anchors(Path page) throws IOException {
        Set<String> anchors = new HashSet<>();
        for (String heading : found(HEADING, prose(page))) {
            String anchor = heading.toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\d _-]", "")
                    .replace(' ', '-');
            String unique = anchor;
            for (int repeat = 1; !anchors.add(unique); repeat++) {
                unique = anchor + "-" + repeat;
            }
        }
        return anchors;
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.toList()) {
                if (SKIPPED.contains(folder.relativize(entry).toString())) {
                    continue;
                }
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    files.addAll(filesIn(entry));
                } else if (Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                    files.add(entry);
                }
            }
        }
        return files;
    }

    private static List<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(text(page)).replaceAll("");
    }

    /** Unlike readString, this takes a file that is not text. */
    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
