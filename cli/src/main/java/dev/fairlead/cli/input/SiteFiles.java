package dev.fairlead.cli.input;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.translation.slurm.SlurmSite;
import dev.fairlead.translation.slurm.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files and folders that describe a cluster: manifests, Slurm's own files, or both. */
public final class SiteFiles {
    private static final long LARGEST_IN_FOLDER = 64 << 20;

    private SiteFiles() {}

    /** A folder's files, or the file itself. */
    static List<Path> at(Path path) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> Files.isRegularFile(file)
                            && !String.valueOf(file.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new BadInputException("cannot read " + path + ": " + TextFile.causeOf(failure));
        }
    }

    static boolean isManifest(Path file, String text) {
        if (SourceFile.isTopologyYaml(text)) {
            return false;
        }
        return file.toString().matches("(?i).*\\.(ya?ml|json)")
                || Pattern.compile("(?m)^(\\{|kind:)").matcher(text).find();
    }

    /** What the path holds. In a folder, a file that is not text reads as empty, and so is reported as left out. */
    static Map<Path, String> read(Path path) {
        Map<Path, String> texts = new LinkedHashMap<>();
        for (Path file : at(path)) {
            try {
                texts.put(
                        file,
                        !file.equals(path) && file.toFile().length() > LARGEST_IN_FOLDER ? "" : TextFile.read(file));
            } catch (BadInputException unreadable) {
                if (file.equals(path) || !Files.isReadable(file)) {
                    throw unreadable;
                }
                texts.put(file, "");
            }
        }
        return texts;
    }

    /** Slurm's files alone, of which there must be one. */
    public static SlurmSite importFrom(List<Path> paths) {
        Map<Path, String> texts = new LinkedHashMap<>();
        paths.forEach(path -> texts.putAll(read(path)));
        SlurmSite site = importFrom(texts, _ -> {});
        if (site.objects().isEmpty()) {
            throw new BadInputException(paths.getFirst()
                    + ": nothing to import; give a slurm.conf, a sacctmgr dump or the output of sshare -a -P");
        }
        return site;
    }

    static SlurmSite importFrom(Map<Path, String> texts, Consumer<Path> onInclude) {
        return SlurmSite.of(
                texts.entrySet().stream()
                        .map(each -> new SourceFile(each.getKey().normalize().toString(), each.getValue()))
                        .toList(),
                (from, name) -> include(from, name, onInclude));
    }

    /** The files have often been copied out of /etc/slurm, so a neighbour of the same name comes before an absolute path. */
    private static SourceFile include(SourceFile from, String name, Consumer<Path> onInclude) {
        try {
            Path named = Path.of(from.name()).resolveSibling(TextFile.path(name));
            Path neighbour = Path.of(from.name()).resolveSibling(String.valueOf(named.getFileName()));
            Path file = (TextFile.path(name).isAbsolute() && Files.exists(neighbour) ? neighbour : named).normalize();
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new BadInputException(file + " is not a plain file");
            }
            onInclude.accept(file);
            return new SourceFile(file.toString(), TextFile.read(file));
        } catch (BadInputException unreadable) {
            throw new InvalidRequestException(String.valueOf(unreadable.getMessage()));
        }
    }
}
