// The search: IDA* with pattern databases.
//
// The tiles are split into groups of five. A group's database holds the moves that its own tiles
// need when all other tiles are ignored, so the sum over the groups never overestimates. A pattern
// is the cells of a group's tiles, in four bits each.

const int GROUP_SIZE = 5;
const int GROUPS = (CELLS - 1 + GROUP_SIZE - 1) / GROUP_SIZE;

// The result of `neighbour` for each cell and move. Looking it up is quicker than working it out.
int neighbours[CELLS][4];

// Returns each pattern's distance from the one in which the tiles are in the cells `homes`.
vector<signed char> buildDatabase(const vector<int>& homes) {
    int tiles = int(homes.size()), goal = 0;
    for (int i = 0; i < tiles; i++) goal |= homes[i] << 4 * i;
    // For each cell, the cells next to it, as a bit mask.
    int adjacent[CELLS] = {};
    for (int cell = 0; cell < CELLS; cell++)
        for (int target : neighbours[cell])
            if (target >= 0) adjacent[cell] |= 1 << target;
    vector<signed char> database(1 << 4 * tiles, -1);
    signed char* distances = database.data();
    distances[goal] = 0;
    vector<int> queue(1, goal);
    for (size_t head = 0; head < queue.size(); head++) {
        int pattern = queue[head], takenCells = 0;
        for (int i = 0; i < tiles; i++) takenCells |= 1 << (pattern >> 4 * i & 15);
        for (int i = 0; i < tiles; i++) {
            int cell = pattern >> 4 * i & 15;
            for (int targets = adjacent[cell] & ~takenCells; targets != 0; targets &= targets - 1) {
                int target = __builtin_ctz(targets);
                int next = pattern ^ (cell ^ target) << 4 * i;
                if (distances[next] >= 0) continue;
                distances[next] = (signed char)(distances[pattern] + 1);
                queue.push_back(next);
            }
        }
    }
    return database;
}

struct Search {
    // The tiles are numbered from 0 in the order of the goal, which gives each its group.
    int tileIn[CELLS];
    int patterns[GROUPS];
    const signed char* databases[GROUPS];
    vector<int> path;

    // Tries the paths of up to `movesLeft` more moves, in alphabetical order.
    bool descend(int blank, int previous, int estimate, int movesLeft) {
        if (estimate == 0) return true;
        for (int move = DOWN; move <= UP; move++) {
            int cell = neighbours[blank][move];
            if (cell < 0 || cell == previous) continue;
            int tile = tileIn[cell], group = tile / GROUP_SIZE;
            int before = patterns[group], after = before ^ (cell ^ blank) << 4 * (tile % GROUP_SIZE);
            int nextEstimate = estimate - databases[group][before] + databases[group][after];
            if (nextEstimate >= movesLeft) continue;
            tileIn[blank] = tile;
            patterns[group] = after;
            if (descend(cell, blank, nextEstimate, movesLeft - 1)) {
                path.insert(path.begin(), move);
                return true;
            }
            tileIn[cell] = tile;
            patterns[group] = before;
        }
        return false;
    }
};

// Finds the alphabetically first shortest path of a solvable puzzle. Returns false if it has more
// than `mostMoves` moves.
bool findPath(const Puzzle& puzzle, int mostMoves, vector<int>& path) {
    static map<vector<int>, vector<signed char>> databases;
    for (int cell = 0; cell < CELLS; cell++)
        for (int move = DOWN; move <= UP; move++) neighbours[cell][move] = neighbour(cell, move);
    Search search = Search();
    vector<int> homes[GROUPS];
    for (int home = 0, tile = 0; home < CELLS; home++) {
        if (puzzle.goal[home] == 0) continue;
        int cell = cellOf(puzzle.goal[home], puzzle.board);
        search.tileIn[cell] = tile;
        search.patterns[tile / GROUP_SIZE] |= cell << 4 * (tile % GROUP_SIZE);
        homes[tile / GROUP_SIZE].push_back(home);
        tile++;
    }
    int estimate = 0;
    for (int group = 0; group < GROUPS; group++) {
        vector<signed char>& database = databases[homes[group]];
        if (database.empty()) database = buildDatabase(homes[group]);
        search.databases[group] = database.data();
        estimate += database[search.patterns[group]];
    }
    // Every move changes the estimate by one, so a path's length has the parity of the estimate.
    for (int moves = estimate; moves <= mostMoves; moves += 2) {
        if (search.descend(cellOf(0, puzzle.board), -1, estimate, moves)) {
            path = search.path;
            return true;
        }
    }
    return false;
}
