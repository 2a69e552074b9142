/* The loop of locks/thread.ts on a default pthread_mutex. It takes a Job (locks/job.ts) as arguments, runs it once,
 * and prints a Tally as JSON. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

/* Two cache lines, since some processors fetch them in pairs. */
#define APART _Alignas(128)

/* As in harness/waits.ts. */
enum { FINE_BITS = 4, BUCKETS = (33 - FINE_BITS) << FINE_BITS };
enum { MOST_THREADS = 256 };

struct worker {
  APART pthread_t thread;
  uint64_t count, start_ns, end_ns;
  uint32_t noise;
  uint64_t waits[BUCKETS];
};

static struct {
  APART pthread_mutex_t mutex;
  APART volatile uint32_t counter;
  APART atomic_int stop;
} shared = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static struct worker workers[MOST_THREADS];
static int locks, threads, inside_steps, outside_steps, times_waits;
static double duration_ms, polite_pause_ms;

static uint64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void sleep_ms(double ms) {
  uint64_t ns = ms * 1e6;
  nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL);
}

static double cpu_ms(void) {
  struct rusage used;
  getrusage(RUSAGE_SELF, &used);
  return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3;
}

static int bucket_of(uint64_t ns) {
  uint32_t whole = ns > UINT32_MAX ? UINT32_MAX : ns;
  int shift = whole >> FINE_BITS ? 31 - FINE_BITS - __builtin_clz(whole) : 0;
  return (shift << FINE_BITS) + (whole >> shift);
}

/* The threads and main all pass here. macOS has no pthread_barrier. */
static void pass_gate(void) {
  static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
  static int arrived;
  pthread_mutex_lock(&gate);
  if (++arrived > threads) pthread_cond_broadcast(&opened);
  while (arrived <= threads) pthread_cond_wait(&opened, &gate);
  pthread_mutex_unlock(&gate);
}

/* Each step needs the one before. The empty asm keeps the compiler from dropping steps or moving them past a lock. */
static inline uint32_t work(uint32_t noise, int steps) {
  for (int step = 0; step < steps; step++) {
    noise = (noise * 0x2c1b3c6dU) ^ step;
    __asm__ volatile("" : "+r"(noise));
  }
  return noise;
}

/* Always inlined, so that each caller's constant flags leave no test in the loop. */
static inline __attribute__((always_inline)) void loop(struct worker *worker, int with_lock, int timed, int polite) {
  const int inside = polite ? 0 : inside_steps, outside = outside_steps;
  uint32_t noise = 1;
  uint64_t count = 0;
  do {
    if (polite) sleep_ms(polite_pause_ms);
    uint64_t asked_ns = timed ? now_ns() : 0;
    if (with_lock) pthread_mutex_lock(&shared.mutex);
    uint64_t waited_ns = timed ? now_ns() - asked_ns : 0;
    uint32_t seen = shared.counter;
    noise = work(noise, inside);
    shared.counter = seen + 1;
    if (with_lock) pthread_mutex_unlock(&shared.mutex);
    if (timed) worker->waits[bucket_of(waited_ns)]++;
    noise = work(noise, outside);
    count++;
  } while (!atomic_load_explicit(&shared.stop, memory_order_relaxed));
  worker->count = count;
  worker->noise = noise;
}

static void *run(void *argument) {
  struct worker *worker = argument;
  pass_gate();
  worker->start_ns = now_ns();
  if (!locks) loop(worker, 0, 0, 0);
  else if (polite_pause_ms > 0 && worker == workers) loop(worker, 1, 1, 1);
  else if (times_waits) loop(worker, 1, 1, 0);
  else loop(worker, 1, 0, 0);
  worker->end_ns = now_ns();
  return NULL;
}

static void print_tally(double used_ms) {
  printf("{\"counter\":%u,\"cpuMs\":%f,\"threads\":[", shared.counter, used_ms);
  for (struct worker *worker = workers; worker < workers + threads; worker++) {
    printf("%s{\"count\":%llu,\"startMs\":%f,\"endMs\":%f,\"waits\":[", worker == workers ? "" : ",",
           (unsigned long long)worker->count, worker->start_ns / 1e6, worker->end_ns / 1e6);
    for (int at = 0; at < BUCKETS; at++) printf("%s%llu", at ? "," : "", (unsigned long long)worker->waits[at]);
    printf("]}");
  }
  printf("]}\n");
}

int main(int argc, char **argv) {
  if (argc != 8 || (threads = atoi(argv[2])) < 1 || threads > MOST_THREADS) {
    fprintf(stderr, "arguments: locks threads insideSteps outsideSteps durationMs timesWaits politePauseMs\n");
    return 2;
  }
  locks = atoi(argv[1]);
  inside_steps = atoi(argv[3]);
  outside_steps = atoi(argv[4]);
  duration_ms = atof(argv[5]);
  times_waits = atoi(argv[6]);
  polite_pause_ms = atof(argv[7]);

  /* Even one thread is a created one: glibc's mutex is not atomic in a process that has never made a thread. */
  for (int at = 0; at < threads; at++) {
    if (pthread_create(&workers[at].thread, NULL, run, &workers[at]) == 0) continue;
    fprintf(stderr, "could not start thread %d\n", at + 1);
    return 1;
  }
  double before_ms = cpu_ms();
  pass_gate();
  sleep_ms(duration_ms);
  atomic_store(&shared.stop, 1);
  for (int at = 0; at < threads; at++) pthread_join(workers[at].thread, NULL);
  print_tally(cpu_ms() - before_ms);
  return 0;
}
