/*
 * A stand-in for libnvidia-ml.so.1. It answers from files in the folder ../../state, seen from the library, or in the
 * one that -DSTATE names:
 *
 *   driver             its version, or "mismatch"; without the file, the driver is not loaded
 *   hung               while it exists, counting the cards does not return
 *   failing            calls whose names hold this text fail with an unknown error; in a card's folder, only for that card
 *   xids               lines of "CARD XID GPU-INSTANCE" (-1 for the whole card); append one to raise it
 *   cardN/             the card with minor number N; like the real library, a session knows those that it began with
 *     name, memory (MiB), capability (the major number), mode (compute mode), nvlink (cards with the same number are joined)
 *     lost             it has fallen off the bus
 *     ecc              its count of uncorrectable errors; without the file it has no ECC
 *     remap-failed
 *     utilization      percentages: the samples since the last call, of which the last is the current rate too
 *     no-samples       it keeps no samples, and has only the current rate
 *     processes        lines of "PID KIND MIB SM DECODER SLICE". KIND is C, G (graphics), M (an MPS client) or H (in no
 *                      list), MIB may be -1 for unknown, and SLICE is 0 on a whole card
 *     limits           gets a line "CGROUP SOFT HARD" for each memory limit that is set
 *     slices           it is in MIG mode, with one 1g.5gb slice for each place named by a digit in the file
 *
 * Compiled with -include nvml.h, every definition below is checked against NVIDIA's declaration. -DWITHOUT_MEMORY_LIMITS
 * leaves out the call that came with driver 615.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef NVML_API_VERSION
typedef int nvmlReturn_t, nvmlComputeMode_t, nvmlMemoryErrorType_t, nvmlEccCounterType_t;
typedef int nvmlGpuP2PCapsIndex_t, nvmlGpuP2PStatus_t;
typedef void *nvmlDevice_t, *nvmlEventSet_t;
typedef struct { unsigned long long total, free, used; } nvmlMemory_t;
typedef struct { char legacy[16]; unsigned numbers[5]; char busId[32]; } nvmlPciInfo_t;
typedef struct {
    nvmlDevice_t device;
    unsigned long long eventType, eventData;
    unsigned gpuInstanceId, computeInstanceId;
} nvmlEventData_t;
typedef int nvmlSamplingType_t, nvmlValueType_t;
typedef struct { unsigned version; unsigned long long total, reserved, free, used; } nvmlMemory_v2_t;
typedef struct { unsigned gpu, memory; } nvmlUtilization_t;
typedef struct { unsigned long long timeStamp; union { double dVal; unsigned uiVal; } sampleValue; } nvmlSample_t;
typedef struct { unsigned pid; unsigned long long usedGpuMemory; unsigned instances[2]; } nvmlProcessInfo_t;
typedef struct {
    unsigned pid;
    unsigned long long timeStamp;
    unsigned smUtil, memUtil, encUtil, decUtil;
} nvmlProcessUtilizationSample_t;
typedef struct { const char *nameSpace; unsigned long long softLimit, hardLimit; } nvmlSetMemoryLimits_v1_t;
#define nvmlMemory_v2 0x02000028
#endif

#define OK 0
#define UNINITIALIZED 1
#define INVALID 2
#define UNSUPPORTED 3
#define NO_PERMISSION 4
#define NOT_FOUND 6
#define TOO_SMALL 7
#define NOT_LOADED 9
#define TIMED_OUT 10
#define LOST 15
#define MISMATCH 18
#define UNKNOWN 999

/* A card's UUID is this and its minor number. */
#ifndef UUID_START
#define UUID_START "GPU-fake-"
#endif

#define MOST_CARDS 16
#define PLACES 7

/* A handle is the address of one of these. Place 0 is the card itself. */
static char handles[MOST_CARDS][1 + PLACES];
#define HANDLE(card, place) ((nvmlDevice_t)&handles[card][place])
#define CARD(device) ((int)((char *)(device) - handles[0]) / (1 + PLACES))
#define SLICE(device) ((int)((char *)(device) - handles[0]) % (1 + PLACES))

static char state[4096];
static int sessions, count, minors[MOST_CARDS], watched[MOST_CARDS];
static long xids_read;

static FILE *open_file(int card, const char *name, const char *mode) {
    char path[4200];
    if (card < 0) snprintf(path, sizeof path, "%s/%s", state, name);
    else snprintf(path, sizeof path, "%s/card%d/%s", state, card, name);
    return fopen(path, mode);
}

/* The file's first line; null without the file. */
static const char *line(int card, const char *name) {
    static char text[96];
    FILE *file = open_file(card, name, "r");
    if (!file) return NULL;
    if (!fgets(text, sizeof text, file)) text[0] = 0;
    fclose(file);
    text[strcspn(text, "\n")] = 0;
    return text;
}

static long long number(int card, const char *name) {
    const char *text = line(card, name);
    return text ? atoll(text) : -1;
}

static int driver(void) {
    const char *version = line(-1, "driver");
    return !version ? NOT_LOADED : strcmp(version, "mismatch") == 0 ? MISMATCH : OK;
}

static int check(nvmlDevice_t device) {
    if (!sessions) return UNINITIALIZED;
    if (driver()) return driver();
    return device && (line(CARD(device), "lost") || !line(CARD(device), "name")) ? LOST : OK;
}

static int fails(nvmlDevice_t device, const char *function) {
    const char *part = line(device ? CARD(device) : -1, "failing");
    return part && strstr(function, part);
}

#define CHECK(device) do { \
    int code = check(device); \
    if (code) return code; \
    if (fails(device, __func__)) return UNKNOWN; \
} while (0)

/* The library's own path is that of the mapping which holds its code. */
static void find_state(void) {
#ifdef STATE
    strcpy(state, STATE);
    return;
#endif
    char entry[4200];
    unsigned long from, to, here = (unsigned long)find_state;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(entry, sizeof entry, maps))
        if (sscanf(entry, "%lx-%lx", &from, &to) == 2 && from <= here && here < to) {
            *strrchr(entry, '/') = 0;
            snprintf(state, sizeof state, "%.4000s/../../state", strchr(entry, '/'));
        }
    fclose(maps);
}

nvmlReturn_t nvmlInit_v2(void) {
    find_state();
    if (driver()) return driver();
    if (sessions++) return OK;
    count = 0;
    for (int card = 0; card < MOST_CARDS; card++) {
        watched[card] = 0;
        if (line(card, "name")) minors[count++] = card;
    }
    FILE *xids = open_file(-1, "xids", "r");
    fseek(xids, 0, SEEK_END);
    xids_read = ftell(xids);
    fclose(xids);
    return OK;
}

nvmlReturn_t nvmlShutdown(void) { return sessions ? (sessions--, OK) : UNINITIALIZED; }

const char *nvmlErrorString(nvmlReturn_t code) { return code == NOT_FOUND ? "Not Found" : "Some Error"; }

nvmlReturn_t nvmlSystemGetDriverVersion(char *version, unsigned size) {
    CHECK(NULL);
    snprintf(version, size, "%s", line(-1, "driver"));
    return OK;
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *cards) {
    while (line(-1, "hung")) usleep(10000);
    CHECK(NULL);
    *cards = count;
    return OK;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
    if (index >= count) return INVALID;
    CHECK(HANDLE(minors[index], 0));
    *device = HANDLE(minors[index], 0);
    return OK;
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device) {
    int card, place = 0;
    if (sscanf(uuid, UUID_START "%d", &card) != 1 && sscanf(uuid, "MIG-fake-%d-%d", &card, &place) != 2) return NOT_FOUND;
    if (card >= MOST_CARDS || place > PLACES || !line(card, "name")) return NOT_FOUND;
    CHECK(HANDLE(card, 0));
    *device = HANDLE(card, place);
    return OK;
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned size) {
    CHECK(device);
    if (SLICE(device)) snprintf(uuid, size, "MIG-fake-%d-%d", CARD(device), SLICE(device));
    else snprintf(uuid, size, UUID_START "%d", CARD(device));
    return OK;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned size) {
    CHECK(device);
    snprintf(name, size, "%s%s", line(CARD(device), "name"), SLICE(device) ? " MIG 1g.5gb" : "");
    return OK;
}

nvmlReturn_t nvmlDeviceGetMinorNumber(nvmlDevice_t device, unsigned *minor) {
    CHECK(device);
    *minor = CARD(device);
    return SLICE(device) ? INVALID : OK;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
    CHECK(device);
    /* Only root may ask this of a card in MIG mode, and anyone may run probe. */
    if (!SLICE(device) && line(CARD(device), "slices")) return NO_PERMISSION;
    memory->total = (SLICE(device) ? 4864ULL : (unsigned long long)number(CARD(device), "memory")) << 20;
    memory->used = 1 << 20;
    memory->free = memory->total - memory->used;
    return OK;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
    CHECK(device);
    *major = number(CARD(device), "capability");
    *minor = 9;
    return OK;
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci) {
    CHECK(device);
    memset(pci, 0, sizeof *pci);
    snprintf(pci->busId, sizeof pci->busId, "00000000:%02X:00.0", (0xA0 + CARD(device)) & 0xFF);
    return OK;
}

nvmlReturn_t nvmlDeviceGetP2PStatus(nvmlDevice_t one, nvmlDevice_t other, nvmlGpuP2PCapsIndex_t way,
                                    nvmlGpuP2PStatus_t *status) {
    CHECK(one);
    CHECK(other);
    /* Any two cards can reach each other in the other ways, over PCIe. */
    *status = way != 2 || number(CARD(one), "nvlink") == number(CARD(other), "nvlink") ? 0 : 5;
    return OK;
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t kind, nvmlEccCounterType_t since,
                                         unsigned long long *errors) {
    CHECK(device);
    if (!line(CARD(device), "ecc")) return UNSUPPORTED;
    /* Every card has had some corrected errors, and some uncorrected ones in an earlier life. */
    *errors = kind == 1 && since == 0 ? number(CARD(device), "ecc") : 7;
    return OK;
}

nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t device, unsigned *corrected, unsigned *uncorrected,
                                       unsigned *pending, unsigned *failed) {
    CHECK(device);
    *corrected = *uncorrected = *pending = 1;
    *failed = line(CARD(device), "remap-failed") != NULL;
    return OK;
}

nvmlReturn_t nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t *mode) {
    CHECK(device);
    *mode = number(CARD(device), "mode");
    return OK;
}

nvmlReturn_t nvmlDeviceSetComputeMode(nvmlDevice_t device, nvmlComputeMode_t mode) {
    CHECK(device);
    FILE *file = open_file(CARD(device), "mode", "w");
    if (!file) return UNSUPPORTED;
    fprintf(file, "%d\n", mode);
    fclose(file);
    return OK;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned *current, unsigned *pending) {
    CHECK(device);
    *current = line(CARD(device), "slices") != NULL;
    *pending = !*current;
    return OK;
}

nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t device, unsigned *places) {
    CHECK(device);
    *places = PLACES;
    return OK;
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t device, unsigned index, nvmlDevice_t *slice) {
    CHECK(device);
    const char *places = line(CARD(device), "slices");
    if (!places || !strchr(places, '1' + index)) return NOT_FOUND;
    *slice = HANDLE(CARD(device), 1 + index);
    return OK;
}

nvmlReturn_t nvmlDeviceGetGpuInstanceId(nvmlDevice_t device, unsigned *id) {
    *id = 6 + SLICE(device);
    return SLICE(device) ? check(device) : UNSUPPORTED;
}

nvmlReturn_t nvmlDeviceGetComputeInstanceId(nvmlDevice_t device, unsigned *id) {
    *id = 0;
    return SLICE(device) ? check(device) : UNSUPPORTED;
}

nvmlReturn_t nvmlEventSetCreate(nvmlEventSet_t *set) {
    *set = (nvmlEventSet_t)&xids_read;
    return check(NULL);
}

nvmlReturn_t nvmlEventSetFree(nvmlEventSet_t set) { return OK; }

nvmlReturn_t nvmlDeviceRegisterEvents(nvmlDevice_t device, unsigned long long types, nvmlEventSet_t set) {
    CHECK(device);
    if (set != (nvmlEventSet_t)&xids_read) return INVALID;
    watched[CARD(device)] = (types & 8) != 0;
    return OK;
}

nvmlReturn_t nvmlEventSetWait_v2(nvmlEventSet_t set, nvmlEventData_t *event, unsigned milliseconds) {
    CHECK(NULL);
    int card, xid, instance, found = 0;
    FILE *xids = open_file(-1, "xids", "r");
    fseek(xids, xids_read, SEEK_SET);
    while (!found && fscanf(xids, "%d %d %d", &card, &xid, &instance) == 3) {
        xids_read = ftell(xids);
        found = watched[card];
    }
    fclose(xids);
    if (!found) {
        usleep(1000 * milliseconds);
        return TIMED_OUT;
    }
    *event = (nvmlEventData_t){.device = HANDLE(card, 0), .eventType = 8, .eventData = xid,
                               .gpuInstanceId = instance, .computeInstanceId = -1};
    return OK;
}

struct process { int pid; char kind; long long mib; int sm, decoder, slice; };

/* The next of this card's or slice's processes in the file, which it closes at the end. */
static int next_process(FILE *file, nvmlDevice_t device, struct process *p) {
    if (!file) return 0;
    while (fscanf(file, "%d %c %lld %d %d %d", &p->pid, &p->kind, &p->mib, &p->sm, &p->decoder, &p->slice) == 6)
        if (p->slice == SLICE(device)) return 1;
    fclose(file);
    return 0;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory) {
    CHECK(device);
    if (memory->version != nvmlMemory_v2) return INVALID;
    memory->total = (SLICE(device) ? 4864ULL : (unsigned long long)number(CARD(device), "memory")) << 20;
    memory->reserved = SLICE(device) ? 0 : 512 << 20;
    memory->used = 0;
    struct process p;
    for (FILE *file = open_file(CARD(device), "processes", "r"); next_process(file, device, &p);)
        if (p.mib > 0) memory->used += p.mib << 20;
    memory->free = memory->total - memory->reserved - memory->used;
    return OK;
}

static int list_processes(nvmlDevice_t device, char kind, unsigned *count, nvmlProcessInfo_t *infos) {
    unsigned room = *count;
    struct process p;
    *count = 0;
    for (FILE *file = open_file(CARD(device), "processes", "r"); next_process(file, device, &p);)
        if (p.kind == kind && (*count)++ < room)
            infos[*count - 1] = (nvmlProcessInfo_t){.pid = p.pid, .usedGpuMemory = p.mib < 0 ? -1 : p.mib << 20};
    return *count > room ? TOO_SMALL : OK;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *infos) {
    CHECK(device);
    return list_processes(device, 'C', count, infos);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *infos) {
    CHECK(device);
    return list_processes(device, 'G', count, infos);
}

nvmlReturn_t nvmlDeviceGetMPSComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count, nvmlProcessInfo_t *infos) {
    CHECK(device);
    return list_processes(device, 'M', count, infos);
}

/* The driver's clock. A sample is stamped with the call that gives it. */
static unsigned long long ticks;

nvmlReturn_t nvmlDeviceGetProcessUtilization(nvmlDevice_t device, nvmlProcessUtilizationSample_t *samples,
                                             unsigned *count, unsigned long long after) {
    CHECK(device);
    if (line(CARD(device), "slices")) return UNSUPPORTED;
    if (after > ticks++) return NOT_FOUND;
    unsigned room = *count;
    struct process p;
    *count = 0;
    for (FILE *file = open_file(CARD(device), "processes", "r"); next_process(file, device, &p);)
        if ((p.sm || p.decoder) && (*count)++ < room)
            samples[*count - 1] = (nvmlProcessUtilizationSample_t){
                .pid = p.pid, .timeStamp = ticks, .smUtil = p.sm, .decUtil = p.decoder};
    return !*count ? NOT_FOUND : *count > room ? TOO_SMALL : OK;
}

nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t type, unsigned long long after,
                                  nvmlValueType_t *value_type, unsigned *count, nvmlSample_t *samples) {
    CHECK(device);
    if (type != 1 || line(CARD(device), "slices")) return UNSUPPORTED;
    if (after > ticks++ || line(CARD(device), "no-samples")) return NOT_FOUND;
    unsigned room = *count, percent;
    int length;
    *count = 0;
    *value_type = 1;
    const char *text = line(CARD(device), "utilization");
    for (; text && *count < room && sscanf(text, "%u%n", &percent, &length) == 1; text += length)
        samples[(*count)++] = (nvmlSample_t){.timeStamp = ticks, .sampleValue.uiVal = percent};
    return *count ? OK : NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
    CHECK(device);
    if (line(CARD(device), "slices")) return UNSUPPORTED;
    const char *text = line(CARD(device), "utilization");
    rates->gpu = !text ? 0 : atoi(strrchr(text, ' ') ? strrchr(text, ' ') : text);
    rates->memory = 3;
    return OK;
}

#ifndef WITHOUT_MEMORY_LIMITS
nvmlReturn_t nvmlDeviceSetMemoryLimits_v1(nvmlDevice_t device, nvmlSetMemoryLimits_v1_t *limits) {
    CHECK(device);
    FILE *file = SLICE(device) ? NULL : open_file(CARD(device), "limits", "a");
    if (!file) return UNSUPPORTED;
    fprintf(file, "%s %llu %llu\n", limits->nameSpace, limits->softLimit, limits->hardLimit);
    fclose(file);
    return OK;
}
#endif
