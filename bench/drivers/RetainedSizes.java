import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;

/** Prints the objects of a dump that retain most, by VisualVM's heap library: {@code java RetainedSizes FILE}. */
public final class RetainedSizes {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        for (Object each : heap.getBiggestObjectsByRetainedSize(20)) {
            Instance instance = (Instance) each;
            System.out.println(instance.getJavaClass().getName() + " " + instance.getRetainedSize());
        }
    }
}
