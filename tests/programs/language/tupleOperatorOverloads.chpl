// The `*` of a tuple type is none of these, so their signatures do not wait for each other.
operator *(v: real, t: 2*real) do return v + t(0) + 2;
operator *(t: 2*real, v: real) do return v - t(0);
operator *(v: real, t: 3*real) do return v + t(0) + 3;
operator *(t: 3*real, v: real) do return v - t(0);
operator *(v: real, t: 4*real) do return v + t(0) + 4;
operator *(t: 4*real, v: real) do return v - t(0);
operator *(v: real, t: 5*real) do return v + t(0) + 5;
operator *(t: 5*real, v: real) do return v - t(0);
operator *(v: real, t: 6*real) do return v + t(0) + 6;
operator *(t: 6*real, v: real) do return v - t(0);
operator *(v: real, t: 7*real) do return v + t(0) + 7;
operator *(t: 7*real, v: real) do return v - t(0);

proc inner(x) { var grid: 2*(3*real); return x * grid(0); }
proc outer(x) do return inner(x);
writeln(outer(1.5), " ", (1.0, 2.0) * 5.0);
