// Plays Conway's Game of Life from Gosper's gun, which fires a glider every 30 generations.

config const rows = 24, columns = 48, generations = 60;

const gun = ["........................#...........",
             "......................#.#...........",
             "............##......##............##",
             "...........#...#....##............##",
             "##........#.....#...##..............",
             "##........#...#.##....#.#...........",
             "..........#.....#.......#...........",
             "...........#...#....................",
             "............##......................"];

// The cells around the board stay dead.
const Board = {1..rows, 1..columns}, Bordered = Board.expand(1);
var Shown: [Bordered] int(8);
for (line, i) in zip(gun, 2..) do
  for (cell, j) in zip(line, 2..) do Shown[i, j] = (cell == "#"): int(8);

on here.gpus[0] {
  var Now, Next: [Bordered] int(8) = Shown;
  for 1..generations {
    forall (i, j) in Board {
      var around = -Now[i, j];
      for param di in -1..1 do
        for param dj in -1..1 do around += Now[i + di, j + dj];
      Next[i, j] = (around == 3 || around == 2 && Now[i, j] == 1): int(8);
    }
    Now <=> Next;
  }
  writeln("After ", generations, " generations, ", + reduce (Now: int), " cells are alive:");
  Shown = Now;
}

for i in 1..rows {
  for j in 1..columns do write(if Shown[i, j] == 1 then "#" else ".");
  writeln();
}
