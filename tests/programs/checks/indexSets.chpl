// Each case misuses a range, a domain or an array.
config const which = "";
var Odd: [1..9 by 2] int, Grid: [1..3, 1..4] int, None: [1..0] int, big = 200;
var Ages = ["ann" => 30, "bo" => 40];
select which {
  when "stride" do writeln(Odd[3..7]);
  when "grid" do writeln(Grid[2.., 0..2]);
  when "row" do writeln(Grid[4, ..]);
  when "reindex" do writeln(Odd.reindex(0..5));
  when "first" do writeln(None.first);
  when "keys" do Ages = ["ann" => 1, "cy" => 2];
  when "step" do writeln(1: int(8)..9: int(8) by big);
  when "unaligned" do writeln((..8 by 3).high);
  when "noFirst" do writeln(..8 # big);
  when "noSlice" do writeln((0.. by 2)[1.. by 2]);
  when "size" do writeln((0..max(uint)).size);
  when "interior" do writeln((1..3).interior(big));
}
