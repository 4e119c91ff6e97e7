#pragma once
#include <sycl/sycl.hpp>

namespace rt {
struct Vec3 {
  Vec3() = default;
  Vec3(float x, float y, float z) : x(x), y(y), z(z) {}
  explicit Vec3(float all);
  float dot(const Vec3& other) const;
  float x, y, z;
};

Vec3 operator-(const Vec3& a, const Vec3& b);
Vec3 parse(const char* text);

#include "vec3.inl"
}  // namespace rt
