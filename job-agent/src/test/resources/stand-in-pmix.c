/* Stands in for libpmix's server, on a node with one of two ranks. Once the file PMIX_TEST_GO exists it acts for that
 * rank: it connects, logs, fences, fetches from the other rank and finalizes, and prints what it learns. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct { char nspace[256]; uint32_t rank; } proc_t;
typedef struct { char key[512]; uint32_t flags; struct { uint16_t type; union { char *string; uint32_t uint32; char room[24]; }; } value; } info_t;
typedef void (*done_t)(int, void *);
typedef void (*modex_t)(int, const char *, size_t, void *, void (*)(void *), void *);
typedef struct {
  int (*connected)(const proc_t *, void *, done_t, void *);
  int (*finalized)(const proc_t *, void *, done_t, void *);
  int (*abort)(const proc_t *, void *, int, const char *, proc_t *, size_t, done_t, void *);
  int (*fence)(const proc_t *, size_t, const info_t *, size_t, char *, size_t, modex_t, void *);
  int (*fetch)(const proc_t *, const info_t *, size_t, modex_t, void *);
  void *unused[12];
  void (*log)(const proc_t *, const info_t *, size_t, const info_t *, size_t, done_t, void *);
} module_t;

static module_t host;
static proc_t me;
static char map[100], card[20];

static void finalized(int status, void *unused) { dprintf(STDOUT_FILENO, "finalized\n"); }

static void fetched(int status, const char *data, size_t size, void *unused, void (*release)(void *), void *held) {
  fprintf(stderr, "fetched %.*s\n", (int)size, data);
  release(held);
  host.finalized(&me, NULL, finalized, NULL);
}

static void fenced(int status, const char *data, size_t size, void *unused, void (*release)(void *), void *held) {
  proc_t other = me;
  other.rank = 1 - me.rank;
  fprintf(stderr, "fenced %.*s\n", (int)size, data);
  release(held);
  host.fetch(&other, NULL, 0, fetched, NULL);
}

static void *run(void *unused) {
  proc_t all = me;
  all.rank = UINT32_MAX - 1;
  while (access(getenv("PMIX_TEST_GO"), F_OK) != 0) usleep(10000);
  host.connected(&me, NULL, NULL, NULL);
  if (getenv("PMIX_TEST_CRASH")) _exit(1);
  host.log(&me, &(info_t){.key = "pmix.log.stderr", .value = {.type = 3, .string = "a warning\n"}}, 1, NULL, 0, NULL, NULL);
  host.fence(&all, 1, NULL, 0, card, strlen(card), fenced, NULL);
  return NULL;
}

int PMIx_server_init(module_t *module, info_t *info, size_t count) { host = *module; return 0; }
int PMIx_server_finalize(void) { return 0; }
int PMIx_Register_event_handler(void) { return 0; }

int PMIx_server_register_nspace(const char *nspace, int local, info_t *info, size_t count) {
  for (size_t at = 0; at < count; at++) {
    if (!strcmp(info[at].key, "pmix.job.size")) sprintf(map + strlen(map), "%u", info[at].value.uint32);
    if (!strcmp(info[at].key, "pmix.nmap") || !strcmp(info[at].key, "pmix.pmap")) sprintf(map + strlen(map), " %s", info[at].value.string);
  }
  return 0;
}

int PMIx_server_register_client(const proc_t *proc) { me = *proc; sprintf(card, "<%u>", me.rank); return 0; }

int PMIx_server_setup_fork(const proc_t *proc, char ***environment) {
  static char entry[500], *entries[] = {entry, NULL};
  pthread_t thread;
  sprintf(entry, "PMIX_NAMESPACE=%s %u of %s", proc->nspace, proc->rank, map);
  *environment = entries;
  return pthread_create(&thread, NULL, run, NULL);
}

int PMIx_server_dmodex_request(const proc_t *proc, void (*answer)(int, char *, size_t, void *), void *question) {
  answer(0, card, strlen(card), question);
  return 0;
}
