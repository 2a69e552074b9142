/* The POSIX twins of the drills in primitives/drills.ts. It runs one drill once, with `size` operations in each thread,
 * and prints the time and the total as JSON. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Two cache lines, since some processors fetch them in pairs. */
#define APART _Alignas(128)

enum { MOST_THREADS = 4, QUEUE_CAPACITY = 1024 };

static struct {
  APART pthread_rwlock_t rwlock;
  APART sem_t semaphore;
  APART pthread_mutex_t first;
  APART pthread_mutex_t second;
  APART volatile uint32_t guarded_total;
  APART volatile uint32_t one;
  APART atomic_uint added_total;
} shared = {.rwlock = PTHREAD_RWLOCK_INITIALIZER,
            .first = PTHREAD_MUTEX_INITIALIZER,
            .second = PTHREAD_MUTEX_INITIALIZER,
            .one = 1};

/* The textbook bounded queue: one mutex and two conditions. */
static struct {
  APART pthread_mutex_t mutex;
  pthread_cond_t not_full, not_empty;
  unsigned sent, received;
  double slots[QUEUE_CAPACITY];
} queue = {
    .mutex = PTHREAD_MUTEX_INITIALIZER, .not_full = PTHREAD_COND_INITIALIZER, .not_empty = PTHREAD_COND_INITIALIZER};

static int threads;
static long size;

static void read_rwlock(int thread_index) {
  uint32_t sum = 0;
  for (long left = size; left > 0; left--) {
    pthread_rwlock_rdlock(&shared.rwlock);
    sum += shared.one;
    pthread_rwlock_unlock(&shared.rwlock);
  }
  shared.added_total += sum;
}

static void write_rwlock(int thread_index) {
  for (long left = size; left > 0; left--) {
    pthread_rwlock_wrlock(&shared.rwlock);
    shared.guarded_total++;
    pthread_rwlock_unlock(&shared.rwlock);
  }
}

static void take_permit(int thread_index) {
  for (long left = size; left > 0; left--) {
    sem_wait(&shared.semaphore);
    shared.guarded_total++;
    sem_post(&shared.semaphore);
  }
}

static void lock_two(int thread_index) {
  for (long left = size; left > 0; left--) {
    pthread_mutex_lock(&shared.first);
    pthread_mutex_lock(&shared.second);
    shared.guarded_total++;
    pthread_mutex_unlock(&shared.second);
    pthread_mutex_unlock(&shared.first);
  }
}

static void send_number(double message) {
  pthread_mutex_lock(&queue.mutex);
  while (queue.sent - queue.received == QUEUE_CAPACITY) pthread_cond_wait(&queue.not_full, &queue.mutex);
  queue.slots[queue.sent++ % QUEUE_CAPACITY] = message;
  pthread_mutex_unlock(&queue.mutex);
  pthread_cond_signal(&queue.not_empty);
}

static double receive_number(void) {
  pthread_mutex_lock(&queue.mutex);
  while (queue.sent == queue.received) pthread_cond_wait(&queue.not_empty, &queue.mutex);
  double message = queue.slots[queue.received++ % QUEUE_CAPACITY];
  pthread_mutex_unlock(&queue.mutex);
  pthread_cond_signal(&queue.not_full);
  return message;
}

/* The first thread sends 0, 1, 2 and so on, and the second counts those that arrive in their place. */
static void one_to_one(int thread_index) {
  for (long index = 0; index < size; index++) {
    if (thread_index == 0) send_number(index);
    else shared.guarded_total += receive_number() == index;
  }
}

/* Two threads each send 0, 1, 2 and so on, and two add up what they receive. */
static void two_to_two(int thread_index) {
  uint32_t sum = 0;
  for (long index = 0; index < size; index++) {
    if (thread_index < 2) send_number(index);
    else sum += (uint32_t)receive_number();
  }
  shared.added_total += sum;
}

static const struct drill {
  const char *name;
  void (*part)(int thread_index);
} DRILLS[] = {{"RwLock reads", read_rwlock}, {"RwLock writes", write_rwlock}, {"Semaphore", take_permit},
              {"lockAll of 2", lock_two},    {"Channel", one_to_one},         {"Channel, 2 to 2", two_to_two}};
static const struct drill *drill;

static struct worker {
  pthread_t thread;
  double start_ms, end_ms;
} workers[MOST_THREADS];

static double ms_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* macOS has no pthread_barrier. */
static void pass_gate(void) {
  static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
  static int arrived;
  pthread_mutex_lock(&gate);
  if (++arrived == threads) pthread_cond_broadcast(&opened);
  while (arrived < threads) pthread_cond_wait(&opened, &gate);
  pthread_mutex_unlock(&gate);
}

static void *run(void *argument) {
  struct worker *worker = argument;
  pass_gate();
  worker->start_ms = ms_on(CLOCK_MONOTONIC);
  drill->part(worker - workers);
  worker->end_ms = ms_on(CLOCK_MONOTONIC);
  return NULL;
}

static int fail(const char *cause) {
  fprintf(stderr, "%s\n", cause);
  return 1;
}

int main(int argc, char **argv) {
  for (size_t at = 0; argc == 4 && at < sizeof DRILLS / sizeof *DRILLS; at++) {
    if (strcmp(argv[1], DRILLS[at].name) == 0) drill = &DRILLS[at];
  }
  if (!drill || (threads = atoi(argv[2])) < 1 || threads > MOST_THREADS) return fail("arguments: drill threads size");
  size = atol(argv[3]);
  if (drill->part == take_permit && sem_init(&shared.semaphore, 0, 1) != 0) return fail("sem_init is not supported");

  /* Even one thread is a created one: glibc's mutex is not atomic in a process that has never made a thread. */
  double cpu_before_ms = ms_on(CLOCK_PROCESS_CPUTIME_ID);
  for (int at = 0; at < threads; at++) {
    if (pthread_create(&workers[at].thread, NULL, run, &workers[at]) != 0) return fail("could not start a thread");
  }
  double start_ms = 0, end_ms = 0;
  for (int at = 0; at < threads; at++) {
    pthread_join(workers[at].thread, NULL);
    if (at == 0 || workers[at].start_ms < start_ms) start_ms = workers[at].start_ms;
    if (workers[at].end_ms > end_ms) end_ms = workers[at].end_ms;
  }
  printf("{\"ms\":%f,\"cpuMs\":%f,\"total\":%u}\n", end_ms - start_ms, ms_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_before_ms,
         shared.guarded_total + shared.added_total);
  return 0;
}
