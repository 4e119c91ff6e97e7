#include "vec3.hpp"
#include <cstdlib>

namespace rt {
Vec3::Vec3(float all) : x(all), y(all), z(all) {}
Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec3 parse(const char* text) { return Vec3(std::strtof(text, nullptr)); }
}  // namespace rt
