package dev.fairlead.translation.slurm;

import java.util.regex.Pattern;

/** A file's text, with plain newlines, under the name that messages call it. */
public record SourceFile(String name, String text) {

    public enum Kind {
        SLURM_CONF,
        GRES_CONF,
        ACCOUNT_DUMP,
        SHARES,
        QOS_TABLE,
        ASSOC_MGR,
        TOPOLOGY_CONF,
        TOPOLOGY_YAML,
        RESERVATIONS,
        OTHER
    }

    /** Finds the file that an Include line of another names. */
    public interface Includes {
        SourceFile resolve(SourceFile from, String path);
    }

    private static final Pattern DUMP = Pattern.compile("(?im)^\\h*(Cluster|Parent|Account|User|QOS)\\h*-\\h*['\"\\w]");
    static final Pattern SHARES = Pattern.compile("(?im)^[^#\\n]*\\bRaw\\h?Usage\\b");

    /** A header with Name and a column that only a QOS has. */
    static final Pattern QOS_TABLE = Pattern.compile(
            "(?im)^(?=\\h*+[\\w\"][\\w\"\\h]*+\\|[\\w\"\\h|]*+$)(?=.*\\bName\\b)"
                    + ".*\\b(Priority|Preempt|UsageFactor|GraceTime|Flags|(Max|Min|Grp)(TRES|Wall|Jobs|Submit)\\w*)\\b");

    private static final Pattern ASSOC_MGR =
            Pattern.compile("(?m)^\\h*(ClusterName=\\S*\\h+Account=|QOS=[^\\s(]+\\(\\d+\\))");
    private static final Pattern TOPOLOGY_CONF = Pattern.compile("(?im)^\\h*(SwitchName|BlockName|BlockSizes)\\h*=");

    /** A list, as no manifest is, whose first entry has the key topology. */
    private static final Pattern TOPOLOGY_YAML = Pattern.compile(
            "\\A(?:\\s++|#.*+|%YAML.*+|---)*+[-\\[][\\s{]*+(?:\\S+:.*+\\s++){0,3}?[\"']?topology[\"']?\\h*:");

    private static final Pattern RESERVATIONS =
            Pattern.compile("(?m)^\\h*(ReservationName=|No reservations in the system)");
    private static final Pattern GRES = Pattern.compile("(?im)^([^#\\n]*\\h)?(Name|AutoDetect)\\h*=");
    private static final Pattern CONF = Pattern.compile(
            "(?im)^\\h*((NodeName|PartitionName|NodeSet|ClusterName|SlurmctldHost|ControlMachine|Priority\\w+|SelectType)\\h*=|Include\\h)");

    /** Other files of Slurm's that have NodeName or Include lines: job_container.conf, helpers.conf, plugstack.conf. */
    private static final Pattern NEIGHBOUR = Pattern.compile(
            "(?im)^([^#\\n]*\\h)?(BasePath|Helper)\\h*=|^\\h*(required|optional)\\h|^\\h*include\\h+\\S*plugstack");

    public static boolean isTopologyYaml(String text) {
        return TOPOLOGY_YAML.matcher(text).find();
    }

    /** Told from the content, since sites name these files as they like. */
    public Kind kind() {
        if (isTopologyYaml(text)) {
            return Kind.TOPOLOGY_YAML;
        }
        if (TOPOLOGY_CONF.matcher(text).find()) {
            return Kind.TOPOLOGY_CONF;
        }
        if (RESERVATIONS.matcher(text).find()) {
            return Kind.RESERVATIONS;
        }
        if (DUMP.matcher(text).find()) {
            return Kind.ACCOUNT_DUMP;
        }
        if (SHARES.matcher(text).find()) {
            return Kind.SHARES;
        }
        if (ASSOC_MGR.matcher(text).find()) {
            return Kind.ASSOC_MGR;
        }
        if (QOS_TABLE.matcher(text).find()) {
            return Kind.QOS_TABLE;
        }
        if (NEIGHBOUR.matcher(text).find()) {
            return Kind.OTHER;
        }
        return GRES.matcher(text).find() ? Kind.GRES_CONF : CONF.matcher(text).find() ? Kind.SLURM_CONF : Kind.OTHER;
    }
}
