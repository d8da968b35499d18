// Two locales: whole arrays, rows, columns and strided slices copied between them.
var Field: [1..4, 1..4] int;
forall (i, j) in Field.domain do Field[i, j] = 10 * i + j;

on Locales[numLocales - 1] {
  var Tile = Field[2..3, 2..4];
  ref window = Field[2..3, 2..4];
  writeln("the copy is on ", Tile[2, 2].locale.id, ", the view on ", window[2, 2].locale.id);

  Tile += 100 * here.id;
  window = Tile;

  const Column: [0..3] int = Field[.., 1];
  Field[4, ..] = -Column;
  Field[1, 1..4 by 2] = here.id;
  writeln(+ reduce Field);
}

writeln(Field);
