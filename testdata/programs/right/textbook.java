// AC: the textbook BFS, with strings in a HashMap. Its public class is not named as its file is.
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Scanner;

public class EightPuzzle {
    static int solve(String start) {
        HashMap<String, Integer> distance = new HashMap<>();
        ArrayDeque<String> queue = new ArrayDeque<>();
        distance.put(start, 0);
        for (String state = start; state != null; state = queue.poll()) {
            int moves = distance.get(state), blank = state.indexOf('x');
            if (state.equals("12345678x")) return moves;
            for (int to = 0; to < 9; to++) {
                if (Math.abs(to / 3 - blank / 3) + Math.abs(to % 3 - blank % 3) != 1) continue;
                char[] cells = state.toCharArray();
                cells[blank] = cells[to];
                cells[to] = 'x';
                String next = new String(cells);
                if (distance.putIfAbsent(next, moves + 1) == null) queue.add(next);
            }
        }
        return -1;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNext()) {
            StringBuilder start = new StringBuilder();
            while (start.length() < 9) start.append(in.next());
            System.out.println(solve(start.toString()));
        }
    }
}
