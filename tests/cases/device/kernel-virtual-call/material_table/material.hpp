#pragma once

namespace render {
class Material {
 public:
  virtual ~Material() = default;
  virtual float albedo(float) const { return 0.f; }
  int id() const { return id_; }

 protected:
  int id_ = 0;
};

class Diffuse : public Material {
 public:
  float albedo(float cosine) const override { return 0.8f * cosine; }
};

class Velvet : public Diffuse {
 public:
  float albedo(float cosine) const { return 1.f - cosine; }
};

struct Sky {
  float albedo(float) const { return 0.1f; }
};

struct Hit {
  const Diffuse* surface;
  float cosine;
};
}  // namespace render
