package dev.fairlead.translation.slurm;

import static dev.fairlead.translation.slurm.SiteAccounts.ROOT;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.request.InvalidRequestException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the output of {@code sacctmgr dump}. */
final class AccountLines {
    private static final Pattern RECORD =
            Pattern.compile("(?i)(Cluster|Parent|Account|User|QOS)\\h*+-\\h*+(?:'([^']*+)'|\"([^\"]*+)\"|([^:]*+))");

    /** A colon ends a value only if a key follows, so that it may stand in a time or in a typed GRES. */
    private static final Pattern SETTING = Pattern.compile(
            "\\G\\h*+:\\h*+(\\w++[+-]?)\\h*+=\\h*+(?:'([^']*+)'|\"([^\"]*+)\"|(.*?)(?=:\\h*+[A-Z]\\w*+[+-]?=|$))",
            Pattern.DOTALL);

    private final SiteAccounts site;
    private final QosLines qos;
    private final Omissions omissions;

    AccountLines(SiteAccounts site, QosLines qos, Omissions omissions) {
        this.site = site;
        this.qos = qos;
        this.omissions = omissions;
    }

    void read(SourceFile file) {
        String parent = ROOT;
        List<String> lines = file.text().lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            String text = lines.get(at)
                    .replaceFirst("(^|\\h)#[^']*$|^\\h*#.*", "")
                    .replaceAll("\\h", " ")
                    .strip();
            String place = file.name() + ":" + (at + 1);
            Matcher record = RECORD.matcher(text);
            if (text.isEmpty()) {
                continue;
            } else if (!record.lookingAt()) {
                throw InvalidRequestException.notA("a line of a dump", text, "User - 'ada':Fairshare=1")
                        .at(place);
            }
            String name = quotedOrNot(record);
            Line line = settings(text.substring(record.end()), place);
            switch (Line.lower(record.group(1))) {
                case "cluster" -> site.define(ROOT, ROOT, line);
                case "qos" -> {
                    qos.add(name, line);
                    continue;
                }
                case "user" -> user(SiteAccounts.userName(name, place), parent, line);
                case "parent" -> {
                    parent = SiteAccounts.name(name, place);
                    if (!parent.equals(ROOT) && !site.accounts().containsKey(parent)) {
                        throw new InvalidRequestException("no earlier line defines the account " + parent).at(place);
                    }
                }
                default -> site.define(SiteAccounts.name(name, place), parent, line);
            }
            line.reportRest(omissions);
        }
    }

    private void user(String name, String account, Line line) {
        boolean preferred =
                line.take("DefaultAccount").filter(account::equalsIgnoreCase).isPresent();
        String partition = line.names("Partition").stream().findFirst().orElse(null);
        site.entry(name, account, partition).ifPresent(earlier -> {
            omissions.note(line.place(), "this line takes the place of an earlier one for " + name + " in " + account);
            site.accounts().values().forEach(spec -> spec.users.remove(earlier));
        });
        site.addUser(name, account, partition, line).isDefault = preferred ? Boolean.TRUE : null;
    }

    private static Line settings(String text, String place) {
        Line line = new Line(place);
        int end = 0;
        for (Matcher setting = SETTING.matcher(text); setting.find(); end = setting.end()) {
            line.put(setting.group(1), quotedOrNot(setting));
        }
        if (!text.substring(end).isBlank()) {
            throw InvalidRequestException.notA("a setting", text.substring(end), ":Fairshare=1")
                    .at(place);
        }
        return line;
    }

    private static String quotedOrNot(Matcher matcher) {
        return requireNonNullElse(
                        matcher.group(2), requireNonNullElse(matcher.group(3), String.valueOf(matcher.group(4))))
                .strip();
    }
}
