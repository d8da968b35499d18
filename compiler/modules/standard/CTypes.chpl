// C's types, as on 64-bit Linux.

type c_char = int(8), c_schar = int(8), c_uchar = uint(8);
type c_short = int(16), c_ushort = uint(16);
type c_int = int(32), c_uint = uint(32);
type c_long = int(64), c_ulong = uint(64), c_longlong = int(64), c_ulonglong = uint(64);
type c_ssize_t = int(64), c_size_t = uint(64), c_ptrdiff = int(64);
type c_intptr = int(64), c_uintptr = uint(64);
type c_float = real(32), c_double = real(64);

// The name of Chapel 1.28
type c_void_ptr = chpl_address;
