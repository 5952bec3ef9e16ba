// AC: a BFS from the goal into a hash map.
#include <iostream>
#include <queue>
#include <string>
#include <unordered_map>

int main() {
    std::unordered_map<std::string, int> distance{{"12345678x", 0}};
    std::queue<std::string> open({"12345678x"});
    for (; !open.empty(); open.pop()) {
        int blank = static_cast<int>(open.front().find('x'));
        for (int to : {blank - 3, blank + 3, blank % 3 ? blank - 1 : -1, blank % 3 < 2 ? blank + 1 : -1}) {
            if (to < 0 || to > 8) continue;
            std::string next = open.front();
            std::swap(next[blank], next[to]);
            if (distance.emplace(next, distance.at(open.front()) + 1).second) open.push(next);
        }
    }
    std::string board;
    for (char cell; std::cin >> cell;) {
        if ((board += cell).size() < 9) continue;
        std::cout << (distance.count(board) ? distance.at(board) : -1) << '\n';
        board.clear();
    }
}
