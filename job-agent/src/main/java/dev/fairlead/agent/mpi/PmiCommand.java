package dev.fairlead.agent.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * A request or an answer of PMI: named fields, of which the first is {@code cmd}. Version 1 sends a line, with spaces
 * between the fields. Version 2 sends a length of six characters, and then each field followed by a semicolon.
 */
final class PmiCommand {
    private static final int LONGEST = 1 << 16;
    private static final int LENGTH_FIELD = 6;

    /** These come last in a line, and may have spaces. */
    private static final Set<String> REST_OF_LINE = Set.of("value", "message", "error_msg");

    private final Map<String, String> fields = new LinkedHashMap<>();

    private PmiCommand() {}

    static PmiCommand named(String name) {
        return new PmiCommand().with("cmd", name);
    }

    static PmiCommand readVersion1(InputStream in) throws IOException {
        String rest = line(in).stripLeading();
        if (rest.startsWith("mcmd=")) {
            // A request of several lines, which only spawning uses.
            PmiCommand command = named(rest.substring("mcmd=".length()));
            for (String line = line(in); !line.equals("endcmd"); line = line(in)) {
                if (line.startsWith("totspawns=") || line.startsWith("spawnssofar=")) {
                    command.add(line);
                }
            }
            return command;
        }
        PmiCommand command = new PmiCommand();
        while (!rest.isEmpty()) {
            int space = rest.indexOf(' ');
            int end = space < 0 || REST_OF_LINE.contains(rest.split("=", 2)[0]) ? rest.length() : space;
            command.add(rest.substring(0, end));
            rest = rest.substring(end).stripLeading();
        }
        return command;
    }

    static PmiCommand readVersion2(InputStream in) throws IOException {
        String length = text(in, LENGTH_FIELD).strip();
        if (!length.matches("\\d+") || Integer.parseInt(length) > LONGEST) {
            throw new ProtocolException("a PMI-2 request must begin with its length, of at most " + LONGEST);
        }
        String text = text(in, Integer.parseInt(length));
        PmiCommand command = new PmiCommand();
        StringBuilder field = new StringBuilder();
        for (int at = 0; at < text.length(); ) {
            if (text.startsWith(";;", at)) {
                field.append(';');
                at += 2;
            } else if (text.charAt(at) == ';') {
                command.add(field.toString());
                field.setLength(0);
                at++;
            } else {
                field.append(text.charAt(at++));
            }
        }
        return command;
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            } else if (line.length() == LONGEST) {
                throw new ProtocolException("a PMI-1 request may have at most " + LONGEST + " characters");
            }
            line.append((char) next);
        }
        return line.toString();
    }

    private static String text(InputStream in, int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return new String(bytes, ISO_8859_1);
    }

    private void add(String field) {
        String[] parts = field.split("=", 2);
        fields.put(parts[0], parts.length == 2 ? parts[1] : "");
    }

    PmiCommand with(String name, Object value) {
        fields.put(name, value.toString());
        return this;
    }

    String name() {
        return get("cmd");
    }

    /** Empty if there is none. */
    String get(String name) {
        return fields.getOrDefault(name, "");
    }

    /** For a request that aborts. */
    int exitCode() {
        return get("exitcode").matches("-?\\d{1,9}") ? Integer.parseInt(get("exitcode")) : 1;
    }

    byte[] asVersion1() {
        StringJoiner line = new StringJoiner(" ", "", "\n");
        fields.forEach((name, value) -> line.add(name + "=" + value));
        return line.toString().getBytes(ISO_8859_1);
    }

    byte[] asVersion2() {
        StringBuilder text = new StringBuilder();
        fields.forEach((name, value) -> text.append(name + "=" + value.replace(";", ";;") + ";"));
        String length = Integer.toString(text.length());
        return (" ".repeat(LENGTH_FIELD - length.length()) + length + text).getBytes(ISO_8859_1);
    }
}
