package dev.fairlead.translation.slurm;

import static java.util.stream.Collectors.groupingBy;

import dev.fairlead.api.Partition;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.request.InvalidRequestException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A Slurm site's files as Fairlead's objects.
 *
 * @param report every setting that was left out or changed, and why
 */
public record SlurmSite(List<HasMetadata> objects, List<String> report) {
    private static final Set<String> OWN_LINES =
            Set.of("nodename", "nodeset", "partitionname", "downnodes", "frontendname");

    /** Any kind of file may be absent. A fault is an InvalidRequestException that names file and line. */
    public static SlurmSite of(List<SourceFile> files, SourceFile.Includes includes) {
        Omissions omissions = new Omissions();
        Map<SourceFile.Kind, List<SourceFile>> byKind = files.stream().collect(groupingBy(SourceFile::kind));
        Function<SourceFile.Kind, List<SourceFile>> only = kind -> byKind.getOrDefault(kind, List.of());
        ConfReader reader = new ConfReader(includes);
        List<Line> conf = reader.read(only.apply(SourceFile.Kind.SLURM_CONF));
        GresLines gres = new GresLines(reader.read(only.apply(SourceFile.Kind.GRES_CONF)), omissions);
        NodeLines nodes = new NodeLines(gres, omissions);
        List<Line> topologyConf = reader.read(only.apply(SourceFile.Kind.TOPOLOGY_CONF));
        only.apply(SourceFile.Kind.OTHER).stream()
                .filter(file -> !reader.wasIncluded(file))
                .forEach(file -> omissions.note(
                        file.name(),
                        file.name().replaceFirst(".*/", "")
                                + " is left out: it is no slurm.conf, gres.conf or sacctmgr dump, nor what sshare -P,"
                                + " sacctmgr -P show qos or scontrol show assoc_mgr or reservation prints, with its"
                                + " header"));

        Line settings = conf.stream()
                .filter(line -> !OWN_LINES.contains(line.kind()))
                .reduce((earlier, later) -> later.over(earlier))
                .map(all -> new Line(all.place().replaceFirst(":\\d+$", "")).over(all))
                .orElse(new Line(""));
        ofKind("nodename", conf).forEach(nodes::read);
        PartitionLines partitionLines = new PartitionLines(settings, nodes.byNode(), omissions);
        ofKind("nodeset", conf).forEach(partitionLines::readNodeSet);
        ofKind("partitionname", conf).forEach(partitionLines::read);
        Stream.concat(ofKind("downnodes", conf), ofKind("frontendname", conf))
                .forEach(line -> line.reportRest(omissions));

        SiteAccounts accounts = accounts(only, omissions);
        TopologyFiles topology = new TopologyFiles(settings, omissions);
        SiteDomains domains = topology.read(
                only.apply(SourceFile.Kind.TOPOLOGY_YAML),
                topologyConf,
                nodes.byNode().keySet());

        Names.Unique names = new Names.Unique();
        List<Partition> partitions = partitionLines.partitions(names);
        List<HasMetadata> objects = new ArrayList<>();
        accounts.makeMissingQos(partitions.stream().flatMap(partition -> Stream.ofNullable(partition.getSpec().qos)));
        SiteDifferences differences = new SiteDifferences(settings, omissions);
        differences.ofLimits(accounts, nodes.byNode().values());
        if (!conf.isEmpty()) {
            SchedulingPolicy policy = SettingLines.policy(settings, omissions);
            objects.add(policy);
            differences.ofRequests(nodes.byNode().values(), partitions, policy.getSpec());
            differences.ofEnforcement(accounts);
            differences.ofAllocation(ofKind("nodename", conf).toList());
        }
        topology.addTo(objects, domains, names);
        settings.reportRest(omissions);
        objects.addAll(nodes.profiles(names));
        objects.addAll(partitions);
        objects.addAll(accounts.objects(names));
        List<SourceFile> reservations = only.apply(SourceFile.Kind.RESERVATIONS);
        reservations.forEach(file -> objects.addAll(new ReservationLines(names, omissions).read(file)));
        if (reservations.isEmpty() && !conf.isEmpty()) {
            omissions.note(
                    "Reservations", "no file has them, so there are none; add scontrol show reservation's output");
        }
        return new SlurmSite(objects, omissions.lines());
    }

    private static SiteAccounts accounts(Function<SourceFile.Kind, List<SourceFile>> only, Omissions omissions) {
        SiteAccounts site = new SiteAccounts(omissions);
        QosLines qos = new QosLines(omissions);
        only.apply(SourceFile.Kind.ACCOUNT_DUMP).forEach(new AccountLines(site, qos, omissions)::read);
        only.apply(SourceFile.Kind.QOS_TABLE).forEach(qos::readTable);
        qos.enter(site);
        only.apply(SourceFile.Kind.ACCOUNT_DUMP).forEach(site::noteIfNormalIsMissing);
        List<SourceFile> shares = only.apply(SourceFile.Kind.SHARES);
        if (shares.size() > 1) {
            throw new InvalidRequestException("usage would be counted twice, since "
                            + shares.getFirst().name() + " has sshare's output too; keep one")
                    .at(shares.get(1).name());
        }
        SpentBudgets spent = new SpentBudgets();
        shares.forEach(new ShareLines(site, spent, omissions)::read);
        only.apply(SourceFile.Kind.ASSOC_MGR).forEach(new AssocMgrLines(site, spent, omissions)::read);
        spent.enter(site, omissions);
        if (shares.isEmpty() && only.apply(SourceFile.Kind.ASSOC_MGR).isEmpty()) {
            only.apply(SourceFile.Kind.ACCOUNT_DUMP)
                    .forEach(dump -> omissions.note(
                            dump.name(),
                            "no file has usage, so fair share starts afresh; add the output of sshare -a -m -P"));
        }
        return site;
    }

    private static Stream<Line> ofKind(String kind, List<Line> lines) {
        return lines.stream().filter(line -> line.kind().equals(kind));
    }
}
