// The index of a loop over a range is constant.
for i in 1..3 do i = 0;
