/* A user of the Boehm collector that "cancels" a collection, or "listens" to them itself. Its own work is most of it.
 */
#include <gc/gc.h>
#include <string.h>
#include <time.h>

static int cancel(void) {
  return 1;
}

int main(int argc, char** argv) {
  GC_INIT();
  if (argc > 1 && strcmp(argv[1], "cancels") == 0) {
    GC_try_to_collect(cancel);
  } else {
    GC_set_on_collection_event(NULL);
  }
  while (clock() < CLOCKS_PER_SEC / 4) {
  }
  for (int i = 0; i < 3; ++i) GC_gcollect();
  return 0;
}
