// Each of these stops the program at the user's line.
use CTypes, List;

config const which = "";

var numbers = new list(1..2), fixed: c_array(int, 2);
const text = "añb", accent: byteIndex = 2;

select which {
  when "index" do writeln(numbers[2]);
  when "pop" do for 1..3 do numbers.popBack();
  when "fixed" do fixed[numbers.size] = 1;
  when "character" do writeln(text[3]);
  when "boundary" do writeln(text[accent..]);
}
