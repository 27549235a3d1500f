/* A user of the Boehm collector that "cancels" a collection, or "listens" to them itself. Its own work is most of it.
 */
#include <gc/gc.h>
#include <string.h>
#include <time.h>

/* The first call comes before the collection has begun. */
static int cancel(void) {
  static int calls = 0;
  return ++calls > 1;
}

int main(int argc, char** argv) {
  GC_INIT();
  if (argc > 1 && strcmp(argv[1], "cancels") == 0) {
    /* Blocks that are left to sweep make it ask before it stops the world. */
    void** kept = GC_MALLOC_UNCOLLECTABLE(100 * sizeof(void*));
    for (int i = 0; i < 1000; ++i) kept[i / 10] = GC_MALLOC(64);
    GC_gcollect();
    GC_try_to_collect(cancel);
  } else {
    GC_set_on_collection_event(NULL);
  }
  while (clock() < CLOCKS_PER_SEC / 4) {
  }
  for (int i = 0; i < 3; ++i) GC_gcollect();
  return 0;
}
