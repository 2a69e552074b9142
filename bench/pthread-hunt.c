/* The random robot's hunt with no library in between: the limit for a move. It has the same lists, generator and draws
 * as lib/game, and a default pthread_mutex wherever that takes a lock. It keeps no undo record, counts no kinds of item
 * and shows a strategy nothing.
 *
 * Its arguments are a world file (game/c-entrant.ts writes it), robots, moves for each, and a seed. It plays once, checks
 * that no item or coin is lost, and prints a Hunt as JSON. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_ROBOTS = 256, SLOTS = 5, STARTING_MONEY = 100, WARM_UP_DRAWS = 15 };

struct item {
  struct item *next, *previous;
  int64_t value;
};

struct holder {
  pthread_mutex_t lock;
  struct item *head, *tail;
  uint32_t count;
};

struct place {
  _Alignas(64) struct holder chest;
  int64_t paid;
  uint32_t exit_count;
  struct place **exits;
};

struct robot {
  /* Two cache lines apart, since some processors fetch them in pairs. */
  _Alignas(128) struct holder backpack;
  struct place *place;
  int64_t money;
  uint32_t random[4];
  uint64_t start_ns, end_ns;
  pthread_t thread;
};

static struct robot robots[MOST_ROBOTS];
static struct place *places;
static long robot_count, place_count, item_count, moves;

static void fail(const char *cause) {
  fprintf(stderr, "%s\n", cause);
  exit(1);
}

static uint64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* A whole number below `bound`, from sfc32, as in lib/random.ts. */
static inline uint32_t draw(struct robot *robot, uint32_t bound) {
  uint32_t *state = robot->random, drawn = state[0] + state[1] + state[3]++;
  state[0] = state[1] ^ (state[1] >> 9);
  state[1] = state[2] + (state[2] << 3);
  state[2] = ((state[2] << 21) | (state[2] >> 11)) + drawn;
  return (uint64_t)drawn * bound >> 32;
}

static inline void append(struct holder *holder, struct item *item) {
  item->previous = holder->tail;
  item->next = NULL;
  *(holder->tail ? &holder->tail->next : &holder->head) = item;
  holder->tail = item;
  holder->count++;
}

static inline void move_item(struct item *item, struct holder *from, struct holder *to) {
  *(item->previous ? &item->previous->next : &from->head) = item->next;
  *(item->next ? &item->next->previous : &from->tail) = item->previous;
  from->count--;
  append(to, item);
}

static inline struct item *nth_item(struct holder *holder, uint32_t position) {
  uint32_t from_tail = holder->count - 1 - position;
  struct item *item = from_tail < position ? holder->tail : holder->head;
  if (from_tail < position) while (from_tail--) item = item->previous;
  else while (position--) item = item->next;
  return item;
}

static inline void sell(struct robot *robot, struct place *place) {
  uint32_t position = draw(robot, robot->backpack.count);
  if (robot->backpack.count == 0) return;
  pthread_mutex_lock(&robot->backpack.lock);
  struct item *item = nth_item(&robot->backpack, position);
  int64_t swing = item->value / 5, price = item->value - swing + draw(robot, 2 * swing + 1);
  move_item(item, &robot->backpack, &place->chest);
  place->paid += price;
  robot->money += price;
  pthread_mutex_unlock(&robot->backpack.lock);
}

static inline void take(struct robot *robot, struct holder *chest) {
  if (chest->count == 0) return;
  pthread_mutex_lock(&robot->backpack.lock);
  if (robot->backpack.count < SLOTS) move_item(nth_item(chest, draw(robot, chest->count)), chest, &robot->backpack);
  pthread_mutex_unlock(&robot->backpack.lock);
}

static inline void move(struct robot *robot) {
  struct place *place = robot->place;
  pthread_mutex_lock(&place->chest.lock);
  if (draw(robot, 2) == 0) sell(robot, place);
  if (draw(robot, 2) == 0) take(robot, &place->chest);
  pthread_mutex_unlock(&place->chest.lock);
  uint32_t way = draw(robot, place->exit_count);
  pthread_mutex_lock(&robot->backpack.lock);
  if (place->exit_count > 0) robot->place = place->exits[way];
  pthread_mutex_unlock(&robot->backpack.lock);
}

/* Every robot passes here. macOS has no pthread_barrier. */
static void pass_gate(void) {
  static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
  static long arrived;
  pthread_mutex_lock(&gate);
  if (++arrived == robot_count) pthread_cond_broadcast(&opened);
  while (arrived < robot_count) pthread_cond_wait(&opened, &gate);
  pthread_mutex_unlock(&gate);
}

static void *play(void *argument) {
  struct robot *robot = argument;
  pass_gate();
  robot->start_ns = now_ns();
  for (long left = moves; left > 0; left--) move(robot);
  robot->end_ns = now_ns();
  return NULL;
}

static long read_below(FILE *file, long limit) {
  long number;
  if (fscanf(file, "%ld", &number) != 1 || number < 0 || number >= limit) fail("the world file is malformed");
  return number;
}

/* Whole numbers: how many places; for each, how many exits and where they lead; how many items; each one's place and value. */
static void read_world(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file) fail("the world file can't be opened");
  place_count = read_below(file, INT32_MAX);
  places = aligned_alloc(_Alignof(struct place), place_count * sizeof *places);
  if (!places) fail("out of memory");
  for (struct place *place = places; place < places + place_count; place++) {
    *place = (struct place){.chest.lock = PTHREAD_MUTEX_INITIALIZER, .exit_count = read_below(file, INT32_MAX)};
    if (!(place->exits = calloc(place->exit_count + 1, sizeof *place->exits))) fail("out of memory");
    for (uint32_t at = 0; at < place->exit_count; at++) place->exits[at] = &places[read_below(file, place_count)];
  }
  item_count = read_below(file, INT32_MAX);
  struct item *items = calloc(item_count + 1, sizeof *items);
  if (!items) fail("out of memory");
  for (struct item *item = items; item < items + item_count; item++) {
    append(&places[read_below(file, place_count)].chest, item);
    item->value = read_below(file, INT32_MAX);
  }
  fclose(file);
}

static long length_of(struct holder *holder) {
  long length = 0;
  for (struct item *item = holder->head; item && length <= item_count; item = item->next) length++;
  return length;
}

static void audit(void) {
  int64_t items = 0, unexplained = 0;
  for (struct place *place = places; place < places + place_count; place++) {
    items += length_of(&place->chest);
    unexplained -= place->paid;
  }
  for (struct robot *robot = robots; robot < robots + robot_count; robot++) {
    items += length_of(&robot->backpack);
    unexplained += robot->money - STARTING_MONEY;
  }
  if (items != item_count || unexplained != 0) fail("it lost an item or some money");
}

int main(int argc, char **argv) {
  if (argc != 5 || (robot_count = atol(argv[2])) < 1 || robot_count > MOST_ROBOTS) fail("arguments: world robots moves seed");
  moves = atol(argv[3]);
  read_world(argv[1]);

  /* Even one robot has a created thread: glibc's mutex is not atomic in a process that has never made one. */
  for (struct robot *robot = robots; robot < robots + robot_count; robot++) {
    *robot = (struct robot){.backpack.lock = PTHREAD_MUTEX_INITIALIZER, .place = places, .money = STARTING_MONEY,
                            .random = {robot - robots, atol(argv[4]), 0, 1}};
    for (int drawn = 0; drawn < WARM_UP_DRAWS; drawn++) draw(robot, 1);
    if (pthread_create(&robot->thread, NULL, play, robot) != 0) fail("could not start a thread");
  }
  for (struct robot *robot = robots; robot < robots + robot_count; robot++) pthread_join(robot->thread, NULL);
  audit();

  printf("{\"robots\":[");
  for (struct robot *robot = robots; robot < robots + robot_count; robot++) {
    printf("%s{\"money\":%lld,\"startMs\":%f,\"endMs\":%f}", robot == robots ? "" : ",", (long long)robot->money,
           robot->start_ns / 1e6, robot->end_ns / 1e6);
  }
  printf("]}\n");
  return 0;
}
