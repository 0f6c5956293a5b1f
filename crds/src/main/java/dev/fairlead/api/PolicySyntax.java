package dev.fairlead.api;

/** The CEL rules of partitions, accounts, QOS and the scheduling policy. See {@link Syntax}. */
final class PolicySyntax {
    static final String NUMBER = "self >= 0 && self <= 2147483647";
    static final String NUMBER_HINT = "must be from 0 to 2147483647, such as 10";

    static final String NODES = "type(self) == int ? self >= 0 && self <= 1000000 : self.matches(r'^(100|\\d\\d?)%$')";
    static final String NODES_HINT = "must be a number of nodes or a percentage, such as 2 or 10%";

    static final String WEIGHT = "self >= 0 && self <= 4294967295";
    static final String WEIGHT_HINT = "must be from 0 to 4294967295, such as 10000";

    /** The API server prices "in" far below "==", which matters in a list of thousands of users. */
    static final String SHARES = "type(self) in [int] ? self >= 0 && self <= 2147483647 : self in ['parent']";

    static final String SHARES_HINT = "must be a number from 0 to 2147483647, such as 10, or the word parent";

    /** A plain string, unlike {@link Syntax#TIME}: the price of an int-or-string rule forbids it in a long list. */
    static final String SPAN = "self.matches(r'^((\\d{1,5}-)?\\d{1,8}(:\\d{1,8}){0,2}|(\\d{1,8}[dhms]){1,4})$')";

    static final String SPAN_HINT = "must be a time such as \"4:00:00\", \"7-0\" (days-hours), 7d or 90s";

    static final String NOT_ZERO = "self.matches('[1-9]')";
    static final String NOT_ZERO_HINT = "must be longer than 0, such as 60s";

    /** The price of a rule grows with its pattern, and at this length an Account's list of users just allows it. */
    static final String TRES = "(self + ',').matches("
            + "r'^(?i)((cpu|mem|node|billing|(gres|license)/[\\w.:+-]+)=\\d+(\\.\\d+)?([kmgt]i?)?,)+$')";

    static final String TRES_HINT =
            "must be amounts of cpu, mem, node, billing, gres/NAME or license/NAME, such as cpu=64,mem=512G,gres/gpu=8";

    private PolicySyntax() {}
}
