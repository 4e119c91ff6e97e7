inline float Vec3::dot(const Vec3& other) const { return x * other.x + y * other.y + z * other.z; }
