// The two ranks that `belfry doctor` tries.
var answer: int;
on Locales[1] do answer = here.id;
assert(answer == 1, "the second locale's answer is wrong");
