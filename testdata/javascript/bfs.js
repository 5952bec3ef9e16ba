// A breadth-first search, layer by layer.
const start = require("fs").readFileSync(0, "utf8").replace(/\s/g, "");

function neighbours(board) {
  const blank = board.indexOf("x");
  const cells = [];
  if (blank >= 3) cells.push(blank - 3);
  if (blank < 6) cells.push(blank + 3);
  if (blank % 3 > 0) cells.push(blank - 1);
  if (blank % 3 < 2) cells.push(blank + 1);
  return cells.map((cell) => {
    const tiles = [...board];
    [tiles[blank], tiles[cell]] = [tiles[cell], "x"];
    return tiles.join("");
  });
}

function fewestMoves() {
  const seen = new Set([start]);
  for (let moves = 0, layer = [start]; layer.length > 0; moves++) {
    if (layer.includes("12345678x")) return moves;
    const next = [];
    for (const board of layer.flatMap(neighbours)) {
      if (!seen.has(board)) {
        seen.add(board);
        next.push(board);
      }
    }
    layer = next;
  }
  return -1;
}

console.log(fewestMoves());
