/** Asks for a collection while a thread is in a counted loop of many seconds, which has no poll under Serial GC. */
public final class LongLoop {
    static volatile long sink;

    static long spin(int rounds) {
        long x = 1;
        for (int i = 0; i < rounds; i++) {
            x = (x * 31 + i) % (1_000_003L + i) % (100_003L + i) % (10_007L + i);
        }
        return x;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 30_000; i++) {
            sink += spin(500);
        }
        System.out.println("ready");
        System.in.read();
        new Thread(() -> sink += spin(2_000_000_000), "late").start();
        Thread.sleep(200);
        System.gc();
    }
}
