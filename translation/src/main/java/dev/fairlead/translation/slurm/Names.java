package dev.fairlead.translation.slurm;

import dev.fairlead.request.InvalidRequestException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Slurm's names, and names for Kubernetes that are made from them. */
public final class Names {
    private static final Pattern VALID = Pattern.compile("[\\pL\\pN_][\\pL\\pN_.+@-]{0,252}");

    /** Leaves room for a suffix within the 63 characters of a label. */
    private static final int LONGEST_LABEL = 50;

    private Names() {}

    /** Kubernetes allows neither capitals nor underscores in a node's name. */
    public static String node(String slurms) {
        return Line.lower(slurms).replace('_', '-');
    }

    /** A Reservation has no slurmName, so its name is changed as a node's is. */
    public static String reservation(String slurms) {
        return node(slurms);
    }

    /** Whether an account, a partition, a QOS or a feature may be called so. */
    public static boolean isValid(String name) {
        return VALID.matcher(name).matches();
    }

    /** Returns the name if it is valid, and otherwise throws an InvalidRequestException. */
    public static String requireValid(String name) {
        if (!isValid(name)) {
            throw InvalidRequestException.notA("a name of letters, digits and _.+@-", name, "vision_lab");
        }
        return name;
    }

    /** The nearest name of lower-case letters, digits and hyphens; {@code otherwise} if nothing is left. */
    public static String label(String name, String otherwise) {
        String plain = Normalizer.normalize(name, Normalizer.Form.NFKD)
                .replaceAll("\\pM", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-");
        String label =
                plain.substring(0, Math.min(plain.length(), LONGEST_LABEL)).replaceAll("^-|-$", "");
        return label.isEmpty() ? otherwise : label;
    }

    /** The name to keep in {@code slurmName}; null if the object could take it as it is. */
    static @Nullable String ifChanged(HasMetadata object, String name) {
        return object.getMetadata().getName().equals(name) ? null : name;
    }

    /** Names objects, no two of a kind alike. */
    static final class Unique {
        private final Set<String> taken = new HashSet<>();

        <T extends HasMetadata> T named(T object, String name) {
            // A name that had to change is told apart by its own hash, so that it stays the same from import to import.
            String label = label(name, "x");
            String chosen = label.equals(name) ? name : label + "-" + Integer.toString(name.hashCode() >>> 12, 36);
            while (!taken.add(object.getKind() + "/" + chosen)) {
                chosen += "x";
            }
            object.getMetadata().setName(chosen);
            return object;
        }
    }
}
