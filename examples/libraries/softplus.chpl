use Math;

export proc forward(x: [] real(32)) do return log1p(exp(x));
export proc backward(x: [] real(32), gradient: [] real(32)) do return gradient / (1 + exp(-x));
