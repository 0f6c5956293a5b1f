package dev.fairlead.api.live;

import java.util.List;

/** The operator's state ConfigMaps that could not be read, for as long as the copies that it made of them exist. */
public record StateDamage(List<Copy> copies) {
    /** Every copy has this label, in the operator's namespace. */
    public static final String LABEL = "fairlead.dev/damaged";

    /** The explanation says what could not be read, why, and how the operator went on. */
    public record Copy(String configMap, String explanation) {}
}
