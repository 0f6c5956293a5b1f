package dev.fairlead.translation.slurm;

import dev.fairlead.api.Reservation;
import dev.fairlead.api.ReservationSpec;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The output of {@code scontrol show reservation} as Reservations, each on the nodes that it has now. */
final class ReservationLines {
    private static final Pattern SETTING = Pattern.compile("(?<!\\S)([A-Z]\\w*+)=(\\S*+)");
    private static final Set<String> ALIKE = Set.of("MAINT", "ALL_NODES", "SPEC_NODES", "IGNORE_JOBS", "STATIC");
    private static final Set<String> RECURRING = Set.of("HOURLY", "DAILY", "WEEKDAY", "WEEKEND", "WEEKLY");

    private final Names.Unique names;
    private final Omissions omissions;

    ReservationLines(Names.Unique names, Omissions omissions) {
        this.names = names;
        this.omissions = omissions;
    }

    List<Reservation> read(SourceFile file) {
        List<Line> records = new ArrayList<>();
        List<String> lines = file.text().lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            // A comment is free text, and comes last.
            String text = lines.get(at).replaceAll("\\h", " ").replaceFirst("(^| )Comment=.*|^ *#.*", "");
            for (Matcher setting = SETTING.matcher(text); setting.find(); ) {
                if (setting.group(1).equals("ReservationName")) {
                    records.add(new Line(file.name() + ":" + (at + 1)));
                }
                if (!records.isEmpty() && !setting.group(2).matches("|\\(null\\)")) {
                    records.getLast().put(setting.group(1), setting.group(2));
                }
            }
        }
        return records.stream().flatMap(line -> reservation(line).stream()).toList();
    }

    private Optional<Reservation> reservation(Line line) {
        String name = required(line, "ReservationName");
        List<String> flags = words(line, "Flags");
        Optional<String> obstacle = obstacle(line, flags);
        if (obstacle.isPresent()) {
            note(line, "is left out, so it keeps no job away: " + obstacle.get());
            return Optional.empty();
        }
        ReservationSpec spec = new ReservationSpec();
        spec.startTime = instant(line, "StartTime");
        spec.endTime = instant(line, "EndTime");
        spec.nodes = flags.contains("ALL_NODES")
                ? "ALL"
                : line.take(ReservationLines::nodes, "Nodes").orElseThrow();
        spec.maintenance = flags.contains("MAINT") ? Boolean.TRUE : null;
        spec.users = line.names("Users");
        List<String> accounts = line.names("Accounts").stream().map(Line::lower).toList();
        if (spec.users.isEmpty()) {
            spec.accounts = accounts;
        } else if (!accounts.isEmpty()) {
            note(line, "is for its users under any account, since here either would suffice and Slurm wants both");
        }
        for (String flag : flags) {
            if (RECURRING.contains(flag)) {
                note(line, "is " + flag + " in Slurm; here it holds once, so add one for each later window");
            } else if (!ALIKE.contains(flag)) {
                note(line, "loses its flag " + flag + ": " + Omissions.NO_COUNTERPART);
            }
        }
        Stream.of("Groups", "Licenses", "BurstBuffer", "MaxStartDelay")
                .filter(key -> line.take(key).isPresent())
                .forEach(key -> note(line, "loses its " + key + ": a Reservation has only nodes, users and accounts"));

        Reservation reservation = names.named(new Reservation(), Names.label(name, "reservation"));
        reservation.setSpec(spec);
        String ours = reservation.getMetadata().getName();
        if (!ours.equals(name)) {
            boolean answers = ours.equals(Names.reservation(name));
            note(line, "is called " + ours + " here, and jobs " + (answers ? "may use either" : "must name it so"));
        }
        return Optional.of(reservation);
    }

    /** Why no Reservation can stand for it. */
    private static Optional<String> obstacle(Line line, List<String> flags) {
        List<String> holders = Stream.concat(words(line, "Users").stream(), words(line, "Accounts").stream())
                .toList();
        if (line.take("Nodes").isEmpty() || line.take("CoreIDs").isPresent()) {
            return Optional.of("only whole nodes can be reserved");
        } else if (flags.contains("TIME_FLOAT")) {
            return Optional.of("a window cannot move with the time");
        } else if (holders.stream().anyMatch(holder -> holder.startsWith("-"))
                || (holders.isEmpty() && !flags.contains("MAINT"))) {
            return Optional.of("a Reservation lists the users or accounts that it is for");
        }
        return Optional.empty();
    }

    private static String nodes(String list) {
        return HostList.compress(
                HostList.sorted(HostList.expand(list).stream().map(Names::node).toList()));
    }

    private String instant(Line line, String key) {
        String text = required(line, key);
        boolean zoned = !text.matches(".*T[\\d:]+");
        if (!zoned) {
            omissions.note(
                    line.place(), "times without a zone are taken as UTC; run scontrol with SLURM_TIME_FORMAT=%FT%T%z");
        }
        try {
            return OffsetDateTime.parse(zoned ? text.replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2") : text + "Z")
                    .toInstant()
                    .toString();
        } catch (DateTimeParseException unreadable) {
            throw InvalidRequestException.notA("a date and time", text, "2030-01-31T08:00:00+0100")
                    .at(line.place() + ": " + key);
        }
    }

    private static String required(Line line, String key) {
        return line.take(key)
                .orElseThrow(() -> new InvalidRequestException("the reservation has no " + key).at(line.place()));
    }

    private static List<String> words(Line line, String key) {
        return Line.words(line.take(key).orElse(""));
    }

    private void note(Line line, String remark) {
        omissions.note(line.place(), "reservation " + required(line, "ReservationName") + " " + remark);
    }
}
