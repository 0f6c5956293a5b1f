package dev.fairlead.agent;

import java.io.File;
import java.util.Map;

/** Sees to it that TMPDIR names a directory that can be written on this node. */
final class TmpDir {
    private TmpDir() {}

    /** As in Slurm, one that the user has named is made if its parent exists. Else it is the job's own. */
    static void ensureUsable(Map<String, String> variables, Map<String, String> container) {
        String named = variables.getOrDefault("TMPDIR", "");
        if (!isUsable(named)) {
            String own = container.getOrDefault("TMPDIR", "");
            variables.put("TMPDIR", isUsable(own) ? own : "/tmp");
        }
    }

    /** The root would not do, for scripts clear their scratch with rm -rf $TMPDIR/*. */
    private static boolean isUsable(String path) {
        File directory = new File(path);
        return directory.isAbsolute()
                && directory.getParent() != null
                && (directory.mkdir() || directory.isDirectory())
                && directory.canWrite();
    }
}
