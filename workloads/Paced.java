import java.util.concurrent.locks.LockSupport;

/**
 * A service under a steady load: {@code java Paced SECONDS MB_A_SECOND LIVE_MB RECENT}. It keeps RECENT lists of small
 * objects for a moment, which each young collection has to copy.
 */
public final class Paced {
    private static final int KB = 1024;
    private static volatile Object sink;

    private static Object list() {
        Object[] head = null;
        for (int i = 0; i < 40; i++) {
            head = new Object[] {head};
        }
        return head;
    }

    public static void main(String[] args) {
        long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000_000L;
        long nanosForEachMb = 1_000_000_000L / Long.parseLong(args[1]);
        byte[][] live = new byte[Integer.parseInt(args[2]) * KB][KB];
        Object[] recent = new Object[Integer.parseInt(args[3])];
        int next = 0;
        for (long due = System.nanoTime(); due < end; due += nanosForEachMb) {
            for (int i = 0; i < KB / 2; i++) {
                recent[next++ % recent.length] = list();
                sink = new byte[KB];
            }
            LockSupport.parkNanos(due - System.nanoTime());
        }
        sink = live;
    }
}
