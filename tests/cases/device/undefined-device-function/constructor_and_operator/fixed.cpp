#include "fixed.hpp"
Fixed::Fixed(int v) : raw(v) {}
int Fixed::operator*(int k) const { return raw * k; }
