// AC:
class Deep {
    static int descend(int depth) {
        return depth == 0 ? 3 : descend(depth - 1) & 3;
    }

    public static void main(String[] args) {
        System.out.println(descend(1_000_000));
    }
}
