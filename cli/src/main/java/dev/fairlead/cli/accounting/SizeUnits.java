package dev.fairlead.cli.accounting;

import dev.fairlead.cli.print.Spelling;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin that says how sizes of memory are spelled. */
final class SizeUnits {
    enum Unit {
        K(10),
        M(20),
        G(30),
        T(40),
        P(50);

        private final int bits;

        Unit(int bits) {
            this.bits = bits;
        }

        long bytes() {
            return 1L << bits;
        }
    }

    @Option(names = "--units", paramLabel = "K|M|G|T|P", description = "Show memory in this unit.")
    private @Nullable Unit unit;

    @Option(names = "--noconvert", description = "Show used memory in bytes, and requested memory in M.")
    private boolean unconverted;

    /** In K, or in a larger unit of which it is a whole or half number. */
    @Nullable
    String used(@Nullable Long bytes) {
        if (bytes == null) {
            return null;
        }
        if (unconverted && unit == null) {
            return bytes.toString();
        }
        long rounded = Math.ceilDiv(bytes, 1024) * 1024;
        Unit exact = Unit.K;
        for (Unit larger : Unit.values()) {
            if (rounded >= larger.bytes() && rounded % (larger.bytes() / 2) == 0) {
                exact = larger;
            }
        }
        return in(unit == null ? exact : unit, rounded);
    }

    String requested(long mib) {
        if (unit != null) {
            return in(unit, mib << 20);
        }
        return unconverted ? mib + "M" : Spelling.memory((double) mib);
    }

    private static String in(Unit unit, long bytes) {
        if (bytes == 0) {
            return "0";
        }
        return bytes % unit.bytes() == 0
                ? bytes / unit.bytes() + unit.name()
                : String.format(Locale.ROOT, "%.2f%s", (double) bytes / unit.bytes(), unit);
    }
}
