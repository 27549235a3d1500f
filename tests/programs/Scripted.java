import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Field;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Prints "ready", and then obeys one command a line until its input ends. It prints "ready" again after each. */
public final class Scripted {
    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ", 2);
            if (words[0].equals("churn")) {
                Churn.main(words[1].split(" "));
            } else if (words[0].equals("gc")) {
                System.gc();
            } else if (words[0].equals("sleep")) {
                Thread.sleep(Long.parseLong(words[1]));
            } else if (words[0].equals("spin")) {
                spinAs(words[1]);
            } else if (words[0].equals("start")) {
                new ProcessBuilder(words[1].split(" ")).inheritIO().start().waitFor();
            } else if (words[0].equals("exhaust")) {
                Exhaust.main(words[1].split(" "));
            } else if (words[0].equals("exit")) {
                System.exit(Integer.parseInt(words[1]));
            } else if (words[0].equals("crash")) {
                // After so many collections.
                for (int i = words.length > 1 ? Integer.parseInt(words[1]) : 0; i > 0; i--) {
                    System.gc();
                }
                crash();
            } else {
                throw new IllegalArgumentException(line);
            }
            System.out.println("ready");
        }
    }

    /** Leaves a thread of that name which has used 300 ms of CPU. */
    private static void spinAs(String name) throws InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        ThreadMXBean clocks = ManagementFactory.getThreadMXBean();
        Thread thread = new Thread(() -> {
            while (clocks.getCurrentThreadCpuTime() < 300_000_000L) {
                Thread.interrupted();
            }
            done.countDown();
            while (true) {
                LockSupport.park();
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        done.await();
    }

    private static void crash() throws ReflectiveOperationException {
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe.getMethod("freeMemory", long.class).invoke(instance.get(null), 8L);
    }
}
