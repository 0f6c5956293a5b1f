package dev.fairlead.api;

import java.util.Locale;

/** Spells an enum's constants as the resources do. */
final class EnumWords {
    private EnumWords() {}

    /** {@code NODE_FAIL} is {@code NodeFail}. */
    static String camelCase(Enum<?> constant) {
        StringBuilder word = new StringBuilder();
        for (String part : constant.name().split("_", -1)) {
            word.append(part.charAt(0)).append(part.substring(1).toLowerCase(Locale.ROOT));
        }
        return word.toString();
    }
}
