package dev.fairlead.api;

/**
 * CEL rules that several fields share, each with the message that a refusal shows. They catch typos at apply time;
 * the grammar in {@code core} has the last word. The API server prices a rule on an int-or-string field as if the
 * value filled a whole request, so those patterns must stay short.
 */
final class Syntax {
    static final String COUNT = "self >= 1 && self <= 1000000";
    static final String COUNT_HINT = "must be a count from 1 to 1000000, such as 4";

    static final String TIME = "type(self) == int ? self >= -1 && self <= 52560000 : self.matches("
            + "r'^(?i)((\\d{1,5}-)?\\d{1,8}(:\\d{1,8}){0,2}|(\\d{1,8}[dhms]){1,4}|unlimited|infinite)$')";
    static final String TIME_HINT =
            "must be a time such as 90 (minutes), \"4:00:00\", \"2-12\" (days-hours), 4h, 1h30m or UNLIMITED";

    static final String QUANTITY_PATTERN = "r'^\\d{1,12}(\\.\\d{1,6})?([KMGTP]i|[kMGTP])$'";
    static final String MEMORY = "type(self) == string && self.matches(" + QUANTITY_PATTERN + ")";
    static final String MEMORY_HINT = "must be a quantity with its unit, such as 16Gi or 500Mi";

    /** Wide enough for what Slurm sites have: {@code NVIDIAA100-PCIE-40GB}, {@code 1g.10gb}, {@code lab@a100}. */
    static final String NAME_PATTERN = "[\\pL\\pN_][\\pL\\pN_.+@-]*";

    static final String NAME = "self.matches(r'^" + NAME_PATTERN + "$')";
    static final String NAME_HINT = "must be a name of letters, digits and _.+@-, such as vision_lab";

    static final String LICENSES = "(self + ',').matches(r'^(\\w[\\w.@+-]*(:\\d{1,9})?,)+$')";
    static final String LICENSES_HINT = "must be name[:count], joined by commas, such as matlab:2,ansys";

    static final String ABSOLUTE_PATH = "self.startsWith('/')";
    static final String ABSOLUTE_PATH_HINT = "must be an absolute path, such as /home";

    private Syntax() {}
}
