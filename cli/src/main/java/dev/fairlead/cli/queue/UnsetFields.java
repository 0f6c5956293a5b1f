package dev.fairlead.cli.queue;

import dev.fairlead.cli.print.Field;
import java.util.List;

/** The fields of squeue that have no meaning here, each with its letter, its header and what Slurm prints when unset. */
final class UnsetFields {
    /** The misspelt header is Slurm's. */
    private static final String OF_JOBS = """
            - admin_comment     ADMIN_COMMENT        (null)
            - AllocNodes        ALLOC_NODES          (null)
            - AllocSID          ALLOC_SID            0
            - BoardsPerNode     BOARDS_PER_NODE      0
            - BurstBuffer       BURST_BUFFER         (null)
            - BurstBufferState  BURST_BUFFER_STATE   (null)
            - Cluster           CLUSTER              fairlead
            - ClusterFeature    CLUSTER_FEATURES     (null)
            o Command           COMMAND              (null)
            - Container         CONTAINER            (null)
            - ContainerID       CONTAINERID          (null)
            O Contiguous        CONTIGUOUS           0
            I Cores             CORES_PER_SOCKET     *
            X CoreSpec          CORE_SPEC            N/A
            - DelayBoot         DELAY_BOOT           0:00
            - HetJobID          HET_JOB_ID           N/A
            - HetJobIDSet       HET_JOB_ID_SET       N/A
            - HetJobOffset      HET_JOB_OFFSET       N/A
            - MCSLabel          MCSLABEL             (null)
            - Network           NETWORK              (null)
            - NTPerBoard        NTASKS_PER_BOARD     0
            - NTPerCore         NTASKS_PER_CORE      N/A
            - NTPerSocket       NTASKS_PER_SOCKET    N/A
            - Origin            ORIGIN               NA
            - OriginRaw         ORIGIN_RAW           NA
            - PreemptTime       PREEMPT_TIME         N/A
            - Profile           PROFILE              NotSet
            - Reboot            REBOOT               0
            - ResizeTime        RESIZE_TIME          N/A
            z SCT               S:C:T                *:*:*
            - SiblingsActive    ACTIVE_SIBLINGS      NA
            - SiblingsActiveRaw ACTIVE_SIBLINGS_RAW  NA
            - SiblingsViable    VIABLE_SIBLINGS      NA
            - SiblingsViableRaw VIALBLE_SIBLINGS_RAW NA
            H Sockets           SOCKETS_PER_NODE     *
            - SPerBoard         SOCKETS_PER_BOARD    0
            - system_comment    SYSTEM_COMMENT       (null)
            J Threads           THREADS_PER_CORE     *
            - tres-freq         TRES_FREQ            N/A
            - tres-per-socket   TRES_PER_SOCKET      N/A
            w WCKey             WCKEY                (null)
            """;

    private static final String OF_STEPS = """
            - Cluster           CLUSTER              fairlead
            - Container         CONTAINER            (null)
            - ContainerID       CONTAINERID          (null)
            - CPUFreq           CPU_FREQ             Unknown-Unknown:Unknown
            - cpus-per-tres     CPUS_PER_TRES        (null)
            - mem-per-tres      MEM_PER_TRES         (null)
            - Network           NETWORK              (null)
            - ResvPorts         RESERVED_PORTS       (null)
            l TimeLimit         TIME_LIMIT           UNLIMITED
            - tres-bind         TRES_BIND            (null)
            - tres-freq         TRES_FREQ            (null)
            b tres-per-node     TRES_PER_JOB         (null)
            - tres-per-socket   TRES_PER_SOCKET      (null)
            - tres-per-step     TRES_PER_STEP        (null)
            - tres-per-task     TRES_PER_TASK        (null)
            """;

    private UnsetFields() {}

    static List<Field<QueueLine>> ofJobs() {
        return Field.constants(OF_JOBS);
    }

    static List<Field<StepLine>> ofSteps() {
        return Field.constants(OF_STEPS);
    }
}
