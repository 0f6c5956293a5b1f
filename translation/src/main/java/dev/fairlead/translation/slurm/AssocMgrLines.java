package dev.fairlead.translation.slurm;

import dev.fairlead.request.InvalidRequestException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what has been spent of budgets from {@code scontrol show assoc_mgr}, where a limit reads {@code 600(42)}. */
final class AssocMgrLines {
    private static final Pattern ASSOCIATION =
            Pattern.compile("^\\h*ClusterName=\\S*\\h+Account=(\\S+)\\h+UserName=([^\\s(]*)\\S*\\h+Partition=(\\S*)");
    private static final Pattern QOS = Pattern.compile("^\\h*QOS=([^\\s(]+)\\(\\d+\\)");
    private static final Pattern MINUTES = Pattern.compile("\\bGrpTRESMins=(\\S*)");
    private static final Pattern WALL = Pattern.compile("\\bGrpWall=(\\S*)");
    private static final Pattern LIMIT_AND_USE = Pattern.compile("(?:N|\\d++)\\(([\\d.]++)\\)");

    private final SiteAccounts site;
    private final SpentBudgets spent;
    private final Omissions omissions;

    AssocMgrLines(SiteAccounts site, SpentBudgets spent, Omissions omissions) {
        this.site = site;
        this.spent = spent;
        this.omissions = omissions;
    }

    void read(SourceFile file) {
        Optional<?> holder = Optional.empty();
        List<String> lines = file.text().lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            String text = lines.get(at).replaceAll("\\h", " ");
            String place = file.name() + ":" + (at + 1);
            Matcher association = ASSOCIATION.matcher(text);
            Matcher qos = QOS.matcher(text);
            boolean isAssociation = association.find();
            if (isAssociation || qos.find()) {
                holder = isAssociation
                        ? association(association)
                        : Optional.ofNullable(site.qos().get(Line.lower(qos.group(1))));
                if (holder.isEmpty()) {
                    omissions.note(place, "this record is left out: no other file has its association or QOS");
                }
            }
            holder.ifPresent(spec -> {
                used(MINUTES, text, place).ifPresent(list -> spent.setMinutes(spec, list, place + ": GrpTRESMins"));
                used(WALL, text, place).ifPresent(minutes -> spent.setWall(spec, minutes, place + ": GrpWall"));
            });
        }
    }

    private Optional<?> association(Matcher record) {
        String account = Line.lower(record.group(1));
        return record.group(2).isEmpty()
                ? Optional.ofNullable(site.accounts().get(account))
                : site.entry(record.group(2), account, record.group(3).isEmpty() ? null : record.group(3));
    }

    /** The value of the key, with each limit and its use cut down to the use. */
    private static Optional<String> used(Pattern key, String text, String place) {
        Matcher setting = key.matcher(text);
        if (!setting.find()) {
            return Optional.empty();
        }
        if (!Line.words(setting.group(1)).stream()
                .allMatch(entry -> LIMIT_AND_USE.matcher(entry).find())) {
            throw InvalidRequestException.notA("a limit with its use", setting.group(), "GrpTRESMins=cpu=600(42)")
                    .at(place);
        }
        return Optional.of(LIMIT_AND_USE.matcher(setting.group(1)).replaceAll("$1"));
    }
}
