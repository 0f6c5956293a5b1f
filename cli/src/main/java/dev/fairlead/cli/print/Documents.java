package dev.fairlead.cli.print;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.util.StringQuotingChecker;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;

/** Prints JSON and YAML. */
public final class Documents {
    private Documents() {}

    /** In ASCII, so that no text in it can steer a terminal. */
    public static void printJson(Object value, PrintStream out) {
        try {
            Json.mapper()
                    .writerWithDefaultPrettyPrinter()
                    .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                    .without(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM)
                    .writeValue(out, value);
            out.println();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** One document, which begins with {@code ---}. */
    public static String yaml(Object value) {
        YAMLFactory factory = YAMLFactory.builder()
                .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
                .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
                .disable(YAMLGenerator.Feature.SPLIT_LINES)
                .stringQuotingChecker(new Cautious())
                .build();
        try {
            return new YAMLMapper(factory).writeValueAsString(value);
        } catch (JsonProcessingException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Some readers take 4:00:00 or 1e3 for a number. */
    private static final class Cautious extends StringQuotingChecker.Default {
        private static final long serialVersionUID = 1;

        @Override
        public boolean needToQuoteValue(String value) {
            return super.needToQuoteValue(value) || !value.matches("[A-Za-z/].*|\\d+[KMGT]i");
        }
    }
}
