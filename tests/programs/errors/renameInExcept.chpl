use Math except sin as sine;
