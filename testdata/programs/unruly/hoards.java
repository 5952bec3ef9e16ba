// MLE: the heap
package course.week3;

class Hoarder {
    public static void main(String[] args) {
        byte[][] blocks = new byte[600][1 << 20];
        System.out.println(blocks.length / 200);
    }
}
