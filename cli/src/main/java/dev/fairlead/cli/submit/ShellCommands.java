package dev.fairlead.cli.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Divides a shell script into its simple commands, without comments and here-documents. Quotes are removed, and nothing
 * is expanded: a variable or a substitution stays in its word, with its $ or backquote.
 */
final class ShellCommands {
    /** The line is that on which it begins, counted from 1. */
    record Command(int line, List<String> words) {}

    private static final Pattern HERE_DOCUMENT = Pattern.compile("<<-?[ \\t]*\\\\?['\"]?([A-Za-z_][\\w.-]*)['\"]?");

    private final String text;
    private final List<Command> commands = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private final List<String> delimiters = new ArrayList<>();
    private int at;
    private int start;
    private int line = 1;
    private int counted;

    private ShellCommands(String text) {
        this.text = text;
    }

    static List<Command> of(String script) {
        ShellCommands reader = new ShellCommands(script);
        while (reader.at < script.length()) {
            reader.readNext();
        }
        reader.endCommand();
        return reader.commands;
    }

    private void readNext() {
        if (words.isEmpty() && word.isEmpty()) {
            start = at;
        }
        char next = text.charAt(at++);
        switch (next) {
            case ' ', '\t' -> endWord();
            case ';', '|', '&', '(', ')' -> endCommand();
            case '\n' -> {
                endCommand();
                skipHereDocuments();
            }
            case '\\' -> readEscaped();
            case '\'', '"' -> readQuoted(next);
            case '`' -> {
                word.append(next);
                readQuoted(next);
            }
            case '$' -> readExpansion();
            case '<' -> readRedirection();
            default -> {
                if (next == '#' && word.isEmpty()) {
                    at = endOfLine();
                } else {
                    word.append(next);
                }
            }
        }
    }

    private void readEscaped() {
        if (at < text.length() && text.charAt(at++) != '\n') {
            word.append(text.charAt(at - 1));
        }
    }

    private void readQuoted(char quote) {
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (next == quote) {
                return;
            } else if (next == '\\' && quote != '\'') {
                readEscaped();
            } else {
                word.append(next);
            }
        }
    }

    private void readExpansion() {
        word.append('$');
        int depth = 0;
        while (at < text.length() && (depth > 0 || text.charAt(at) == '(' || text.charAt(at) == '{')) {
            char next = text.charAt(at++);
            word.append(next);
            if (next == '(' || next == '{') {
                depth++;
            } else if ((next == ')' || next == '}') && --depth == 0) {
                return;
            }
        }
    }

    private void readRedirection() {
        Matcher document = HERE_DOCUMENT.matcher(text).region(at - 1, text.length());
        if (text.startsWith("<<", at)) {
            at += 2;
        } else if (document.lookingAt()) {
            delimiters.add(document.group(1));
            at = document.end();
        }
        word.append('<');
    }

    private void skipHereDocuments() {
        while (!delimiters.isEmpty() && at < text.length()) {
            int end = endOfLine();
            if (text.substring(at, end).strip().equals(delimiters.getFirst())) {
                delimiters.removeFirst();
            }
            at = end + 1;
        }
    }

    private int endOfLine() {
        int end = text.indexOf('\n', at);
        return end < 0 ? text.length() : end;
    }

    private void endWord() {
        if (!word.isEmpty()) {
            words.add(word.toString());
            word.setLength(0);
        }
    }

    private void endCommand() {
        endWord();
        if (!words.isEmpty()) {
            for (; counted < start; counted++) {
                line += text.charAt(counted) == '\n' ? 1 : 0;
            }
            commands.add(new Command(line, List.copyOf(words)));
            words.clear();
        }
    }
}
