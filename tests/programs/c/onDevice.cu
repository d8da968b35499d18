extern "C" __host__ __device__ void split(long value, long *tens, long *ones) {
  *tens = value / 10;
  *ones = value % 10;
}
