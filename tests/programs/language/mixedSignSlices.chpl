// A slice holds the indices that are in both ranges, whatever their types.
const small = 2: uint..11: uint, huge = max(uint) - 3..max(uint);

writeln(small[-2..10], " ", (-2..10)[small]);
writeln(small[-5..-2].size, " ", (-5..-2)[small].size);
writeln((-5..5)[huge].size, " ", huge[-5..5].size);
writeln((2..11)[4..max(uint)], " ", (..10: uint)[-4.. by 3]);
