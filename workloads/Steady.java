/**
 * Allocates at an even pace, as a service does.
 *
 * <p>usage: Steady SECONDS MB_PER_SECOND [SPIN_MILLIS]. With the third argument, a thread runs counted loops of about
 * that length. Under Serial or Parallel GC they have no safepoint poll, so each stop waits for it.
 */
public final class Steady {
    static volatile long sink;
    static final Object[] recent = new Object[4000];

    static long spin(int rounds) {
        long x = 1;
        for (int i = 0; i < rounds; i++) {
            x = x * 31 + (x >> 7) + i;
        }
        return x;
    }

    static void startSpinner(long millis) throws InterruptedException {
        for (int i = 0; i < 30_000; i++) {
            sink += spin(500);
        }
        Thread.sleep(400); // lets the optimising compiler finish
        long began = System.nanoTime();
        sink += spin(10_000_000);
        int rounds = (int) Math.min(2e9, 1e13 * millis / (System.nanoTime() - began));
        Thread spinner = new Thread(() -> {
            while (true) {
                sink += spin(rounds);
            }
        }, "spinner-with-a-long-name-\u00e9");
        spinner.setDaemon(true);
        spinner.start();
    }

    public static void main(String[] args) throws InterruptedException {
        if (args.length > 2) {
            startSpinner(Long.parseLong(args[2]));
        }
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        int kilobytesEach10Millis = Integer.parseInt(args[1]) * 10;
        for (int made = 0; System.nanoTime() < end; Thread.sleep(10)) {
            for (int i = 0; i < kilobytesEach10Millis; i++) {
                recent[made++ % recent.length] = new byte[1000];
            }
        }
    }
}
