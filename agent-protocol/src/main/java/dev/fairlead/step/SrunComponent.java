package dev.fairlead.step;

import dev.fairlead.request.ComponentOptions;
import dev.fairlead.request.Dialect;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import java.util.stream.IntStream;

/** One of the parts of srun's command line, between which a colon stands. Most command lines have just one. */
public record SrunComponent(SbatchOptions options, List<String> command) {

    /** Options carry over to later parts, and a part without a program takes that of the next. The last may have none. */
    public static List<SrunComponent> parse(List<String> arguments) {
        List<SbatchOptions> own = new ArrayList<>();
        List<List<String>> commands = new ArrayList<>();
        for (int start = 0; start <= arguments.size(); ) {
            ListIterator<String> rest = arguments.listIterator(start);
            own.add(SbatchOptions.parseLeading(rest, Dialect.SRUN));
            List<String> command = arguments.stream()
                    .skip(rest.nextIndex())
                    .takeWhile(word -> !word.equals(ComponentOptions.SEPARATOR))
                    .toList();
            commands.add(command);
            start = rest.nextIndex() + command.size() + 1;
        }
        for (int place = commands.size() - 2; place >= 0; place--) {
            if (commands.get(place).isEmpty()) {
                commands.set(place, commands.get(place + 1));
            }
        }
        List<SbatchOptions> options = ComponentOptions.carryOver(own);
        return IntStream.range(0, options.size())
                .mapToObj(place -> new SrunComponent(options.get(place), commands.get(place)))
                .toList();
    }
}
