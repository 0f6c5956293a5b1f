package dev.fairlead.translation.slurm;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.AssociationSpec;
import dev.fairlead.api.LimitsSpec;
import dev.fairlead.api.QosSpec;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TimeLimit;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** sacctmgr's settings, from a dump or a command line, as the fields of an Account, a member or a Qos. */
public final class SacctmgrTerms {
    private static final int PARENT = Integer.MAX_VALUE;

    private SacctmgrTerms() {}

    /** The inherited QOS are those to which {@code QOS+=} adds. */
    public static <S extends AssociationSpec> S association(
            S spec, Line line, List<String> inherited, Omissions omissions) {
        spec.shares = line.take(
                        text -> text.equalsIgnoreCase("parent") ? Integer.valueOf(PARENT) : Line.parseNumber(text),
                        "Fairshare",
                        "Shares",
                        "Share")
                .map(shares -> shares == PARENT ? new IntOrString("parent") : new IntOrString(shares))
                .orElse(null);
        spec.priority = line.number("Priority").orElse(null);
        spec.defaultQos =
                line.names("DefaultQOS").stream().map(Line::lower).findFirst().orElse(null);
        spec.limits = limits(line, omissions);

        List<String> changes =
                new ArrayList<>(Line.words(line.take("QOS", "QOSLevel").orElse("")));
        line.names("QOS+").forEach(name -> changes.add("+" + name));
        line.names("QOS-").forEach(name -> changes.add("-" + name));
        Set<String> allowed = new LinkedHashSet<>(
                changes.stream().allMatch(change -> change.matches("[+-].*")) ? inherited : List.of());
        for (String change : changes) {
            String name = Line.lower(change.replaceFirst("^[+-]", ""));
            if (!Names.isValid(name)) {
                throw InvalidRequestException.notA("the name of a QOS", name, "normal")
                        .at(line.place());
            }
            var _ = change.startsWith("-") ? allowed.remove(name) : allowed.add(name);
        }
        if (spec.defaultQos != null && !changes.isEmpty()) {
            allowed.add(spec.defaultQos);
        }
        spec.qos = changes.isEmpty() ? List.of() : List.copyOf(allowed);
        return spec;
    }

    public static QosSpec qos(Line line, Omissions omissions) {
        QosSpec spec = new QosSpec();
        spec.priority = line.number("Priority").orElse(null);
        spec.usageFactor = line.take(SacctmgrTerms::factor, "UsageFactor").orElse(null);
        spec.limits = limits(line, omissions);
        spec.preempt = line.names("Preempt").stream().map(Line::lower).toList();
        spec.preemptMode = SettingLines.preemptMode(line, omissions).orElse(null);
        spec.graceTime = line.take(
                        text -> text.contains(":")
                                ? TimeLimit.parseClock(text).toSeconds() + "s"
                                : requireNonNullElse(Line.parseNumber(text), 0) + "s",
                        "GraceTime")
                .filter(time -> !time.equals("0s"))
                .orElse(null);
        spec.preemptExemptTime = line.take(
                        text -> text.matches("\\d{1,8}") ? text + "s" : SlurmValues.span(text), "PreemptExemptTime")
                .orElse(null);
        spec.usageThreshold =
                line.take(SacctmgrTerms::factor, "UsageThreshold", "UsageThres").orElse(null);
        spec.limitFactor = line.take(SacctmgrTerms::factor, "LimitFactor")
                .filter(factor -> factor > 0)
                .orElse(null);
        limitsOfQos(spec, line, omissions);
        flags(spec, line, omissions);
        return spec;
    }

    private static void limitsOfQos(QosSpec spec, Line line, Omissions omissions) {
        Function<String, @Nullable String> tres = text -> SlurmValues.tres(text, line.place(), omissions);
        spec.minTresPerJob = line.take(tres, "MinTRESPerJob", "MinTRES").orElse(null);
        spec.maxTresPerAccount =
                line.take(tres, "MaxTRESPerAccount", "MaxTRESPA").orElse(null);
        spec.maxTresRunMinsPerAccount =
                line.take(tres, "MaxTRESRunMinsPerAccount", "MaxTRESRunMinsPA").orElse(null);
        spec.maxTresRunMinsPerUser =
                line.take(tres, "MaxTRESRunMinsPerUser", "MaxTRESRunMinsPU").orElse(null);
        spec.maxJobsAccruePerAccount =
                line.number("MaxJobsAccruePerAccount", "MaxJobsAccruePA").orElse(null);
        spec.minPriorityThreshold =
                line.number("MinPrioThreshold", "MinPrioThresh", "MinPrioThres").orElse(null);
        spec.maxJobsPerAccount = line.number("MaxJobsPerAccount", "MaxJobsPA").orElse(null);
        spec.maxSubmitJobsPerAccount = line.number("MaxSubmitJobsPerAccount", "MaxSubmitJobsPA", "MaxSubmitPA")
                .orElse(null);
    }

    private static void flags(QosSpec spec, Line line, Omissions omissions) {
        Set<QosSpec.Flag> flags = EnumSet.noneOf(QosSpec.Flag.class);
        for (String word : Line.words(line.take("Flags").orElse(""))) {
            Optional<QosSpec.Flag> flag = Stream.of(QosSpec.Flag.values())
                    .filter(each -> each.name().replace("_", "").equalsIgnoreCase(word))
                    .findFirst();
            if (flag.isPresent()) {
                flags.add(flag.get());
            } else if (word.equalsIgnoreCase("NoDecay")) {
                spec.noDecay = true;
            } else if (!word.equalsIgnoreCase("UsageFactorSafe")) {
                omissions.unsupported(line.place(), "Flags=" + word);
            }
        }
        spec.flags = List.copyOf(flags);
    }

    private static @Nullable LimitsSpec limits(Line line, Omissions omissions) {
        Function<String, @Nullable String> tres = text -> SlurmValues.tres(text, line.place(), omissions);
        LimitsSpec limits = new LimitsSpec();
        limits.grpTres = line.take(tres, "GrpTRES").orElse(null);
        limits.grpTresMins = line.take(tres, "GrpTRESMins").orElse(null);
        limits.grpTresRunMins = line.take(tres, "GrpTRESRunMins").orElse(null);
        limits.maxTresPerJob =
                line.take(tres, "MaxTRESPerJob", "MaxTRESPJ", "MaxTRES").orElse(null);
        limits.maxTresPerNode = line.take(tres, "MaxTRESPerNode", "MaxTRESPN").orElse(null);
        limits.maxTresPerUser = line.take(tres, "MaxTRESPerUser", "MaxTRESPU").orElse(null);
        limits.grpJobs = line.number("GrpJobs").orElse(null);
        limits.maxJobs = line.number("MaxJobs", "MaxJobsPerUser", "MaxJobsPU").orElse(null);
        limits.maxSubmitJobs = line.number(
                        "MaxSubmitJobs", "MaxSubmitJobsPerUser", "MaxSubmitJobsPU", "MaxSubmit", "MaxSubmitPU")
                .orElse(null);
        limits.grpSubmitJobs = line.number("GrpSubmitJobs", "GrpSubmit").orElse(null);
        limits.maxTresMinsPerJob = line.take(tres, "MaxTRESMinsPerJob", "MaxTRESMinsPJ", "MaxTRESMins")
                .orElse(null);
        limits.grpJobsAccrue = line.number("GrpJobsAccrue").orElse(null);
        limits.maxJobsAccrue = line.number("MaxJobsAccrue", "MaxJobsAccruePerUser", "MaxJobsAccruePU")
                .orElse(null);
        limits.maxWall = wall(line, "MaxWallDurationPerJob", "MaxWall");
        limits.grpWall = wall(line, "GrpWall");
        boolean any = Stream.<@Nullable Object>of(
                        limits.grpTres,
                        limits.grpTresMins,
                        limits.grpTresRunMins,
                        limits.maxTresPerJob,
                        limits.maxTresPerNode,
                        limits.maxTresPerUser,
                        limits.grpJobs,
                        limits.maxJobs,
                        limits.maxSubmitJobs,
                        limits.grpSubmitJobs,
                        limits.maxTresMinsPerJob,
                        limits.grpJobsAccrue,
                        limits.maxJobsAccrue,
                        limits.maxWall,
                        limits.grpWall)
                .anyMatch(Objects::nonNull);
        return any ? limits : null;
    }

    private static @Nullable String wall(Line line, String... keys) {
        return line.take(SlurmValues::limit, keys)
                .filter(limit -> !limit.isUnlimited())
                .map(Quantities::ofTime)
                .orElse(null);
    }

    private static @Nullable Double factor(String text) {
        if (text.matches("|-1(\\.0*)?")) {
            return null;
        }
        if (!text.matches("\\d{1,6}(\\.\\d{0,12})?")) {
            throw InvalidRequestException.notA("a factor", text, "0.5");
        }
        return Double.valueOf(text);
    }
}
