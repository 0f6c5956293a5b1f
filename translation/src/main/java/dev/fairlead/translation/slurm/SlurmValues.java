package dev.fairlead.translation.slurm;

import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.TresText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists of resources and time limits, as Slurm's files write them. */
final class SlurmValues {
    private SlurmValues() {}

    static boolean isCounted(String entry) {
        return entry.matches("(cpu|mem|node|billing|(gres|license)/[^=]*)=[^-].*");
    }

    /** Keeps what Fairlead counts; null if that is nothing. */
    static @Nullable String tres(String text, String place, Omissions omissions) {
        List<String> kept = new ArrayList<>();
        for (String entry : Line.words(Line.lower(text))) {
            if (!isCounted(entry)) {
                omissions.note(
                        place,
                        entry + " is left out: only amounts of cpu, mem, node, billing, gres and licences from 0 up are"
                                + " counted");
            } else {
                kept.add(entry.replaceFirst("=\\.", "=0.").replaceFirst("(?<=[kmgt])b$", ""));
            }
        }
        String list = String.join(",", kept);
        return list.isEmpty() || TresText.amounts(list).isEmpty() ? null : list;
    }

    static @Nullable TimeLimit limit(String text) {
        if (text.isEmpty() || text.equalsIgnoreCase("none")) {
            return null;
        }
        TimeLimit limit = TimeLimit.parse(text);
        Quantities.ofTime(limit);
        return limit;
    }

    static @Nullable String span(String text) {
        TimeLimit limit = limit(text);
        return limit == null ? null : limit.isUnlimited() ? "0s" : Quantities.ofTime(limit);
    }
}
