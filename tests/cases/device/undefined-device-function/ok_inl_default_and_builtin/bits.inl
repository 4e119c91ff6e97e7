inline int Bits::count(unsigned x) const { return __builtin_popcount(x); }
